package sketch

// A firmware that takes distances, and is sent places, runs off the table while it acknowledges every move. So the first
// travel of a session begins with steps that show which it takes:
//
//	sent, mm along the line     1   2   13   14    1   14
//	a place moves the head by   1   1   11    1   13   13
//	a distance moves it by      1   2   13   14    1   14
//
// A reply that names the head's place shows it at once. Otherwise the times do: the first three steps give a short and a
// long one, and the trial ends at the first later step that does not take as long as its distance would.

import (
	"context"
	"errors"
	"time"

	"lodestone/physical"
	"lodestone/plugins/motion"
)

const (
	shortestTrialMM = 8
	longestTrialMM  = 14
	leastTimeGap    = 15 * time.Millisecond // between the short step and the long one; less could be the port's jitter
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
	for _, mm := range []float64{1, 2, endMM - 1, endMM, 1, endMM} {
		moves, began := b.moves([]motion.Point{b.head, motion.Point(from.Add(line.Scale(mm / line.Length())))}, false), time.Now()
		if err := b.follow(ctx, moves); err != nil {
			return err
		}
		if took = append(took, time.Since(began)); len(took) == 2 && b.reportsArrival() {
			return nil
		} else if len(took) > 3 {
			short, long := min(took[0], took[1]), took[2] // the first may have woken the motors
			if wasLong := took[len(took)-1] > (short+long)/2; long-short < leastTimeGap || wasLong != (mm == endMM) {
				return nil
			}
		}
	}
	return errTakesDistances
}
