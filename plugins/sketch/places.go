package sketch

// A firmware that takes distances, and is sent places, runs off the table while it acknowledges every move. So the first
// travel of a session begins with steps that show which it takes:
//
//	sent, mm along the line     1   13   14   15
//	a place moves the head by   1   12    1    1
//	a distance moves it by      1   13   14   15
//
// A reply that names the head's place shows it at once. Otherwise the time does, as the last steps take as long as the second.

import (
	"context"
	"errors"
	"time"

	"lodestone/physical"
	"lodestone/plugins/motion"
)

const (
	shortestTrialMM = 8
	longestTrialMM  = 15
	leastTimeGap    = 25 * time.Millisecond // between the short step and the long one; less could be the port's jitter
)

const distancesHint = "if the firmware moves by the numbers that it is sent, write {dx} and {dy} for {x} and {y} in backend.options.go"

var errTakesDistances = errors.New("a step of 1 mm took as long as one of a centimetre, so the head has gone too far: " + distancesHint)

// mayTakeDistances reports whether the machine file describes a firmware of its own as one that takes places.
func mayTakeDistances(config motion.Config, d *dialect) bool {
	_, own := config.Options["go"]
	return own && !d.relative()
}

// tryPlaces takes the head the first steps towards a point, unless that is too near to tell by.
func (b *backend) tryPlaces(ctx context.Context, to motion.Point) error {
	from := physical.Point(b.head)
	line := physical.Point(to).Sub(from)
	if line.Length() < shortestTrialMM {
		return nil
	}
	defer func() { b.untried = false }()
	endMM := min(line.Length(), longestTrialMM)
	var took []time.Duration
	for _, mm := range []float64{1, endMM - 2, endMM - 1, endMM} {
		moves, began := b.moves([]motion.Point{b.head, motion.Point(from.Add(line.Scale(mm / line.Length())))}, false), time.Now()
		if err := b.follow(ctx, moves); err != nil {
			return err
		}
		if took = append(took, time.Since(began)); len(took) > 2 && (b.reportsArrival() || !lastIsLong(took)) {
			return nil
		}
	}
	return errTakesDistances
}

// lastIsLong reports whether the last step took about as long as the second, and so clearly longer than the first.
func lastIsLong(took []time.Duration) bool {
	gap := took[1] - took[0]
	return gap >= leastTimeGap && (took[len(took)-1]-took[1]).Abs() < gap/2
}
