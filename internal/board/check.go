package board

// A board with sensors never drags blind. Before each drag it must read as the record says, with no hand at work. During
// it nothing may land in the way, and after it the piece must be felt where it was sent.

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/sense"
	"lodestone/physical"
)

const (
	quietTime    = 300 * time.Millisecond // since a hand last changed anything, before the gantry starts
	mismatchTime = 3 * time.Second        // that the gantry waits for a board to read right, before it says so
	readingTime  = time.Second            // that a slow scanner may take to show a drag
	startingTime = 10 * time.Second       // that the sensors may take over their first reading
)

// whenReady returns a step that needs the pieces to be where the record says, once the sensors agree.
func (b *Board) whenReady(step func()) (_ func(), again time.Time) {
	s, now := &b.sensing, time.Now()
	switch {
	case !b.hasSensors(), b.simulatorMayRun():
		return step, again
	case now.Before(b.exchange.until):
		return nil, b.exchange.until
	case now.Before(s.look.until) && b.course != nil && b.course.underPiece:
		return nil, s.look.until
	}
	right, quietAt := b.reads(b.belief), s.touchedAt.Add(quietTime)
	switch {
	case right && !now.Before(quietAt):
		s.blockedAt = time.Time{}
		return step, again
	case s.blockedAt.IsZero():
		s.blockedAt = now
	}
	giveUpAt := s.blockedAt.Add(mismatchTime)
	if errors.Is(s.Err, sense.ErrNoReading) {
		giveUpAt = s.blockedAt.Add(startingTime)
	}
	switch {
	case !right && (!now.Before(giveUpAt) || b.feelsSetUp() && !b.personDrags() && !b.madeByHandInstead() && !now.Before(quietAt)):
		return func() { b.update(func() { b.mismatch(nil) }) }, again
	case now.Before(quietAt):
		return nil, quietAt
	case !b.personDrags() && b.madeByHandInstead():
		return b.takeAsMade, again
	}
	return nil, giveUpAt
}

// simulatorMayRun reports whether a simulated gantry has its job to show. The person may be ahead of it.
func (b *Board) simulatorMayRun() bool {
	return b.personDrags() && (b.course != nil || b.queue[0].drags == 0 && b.sensing.Err == nil && b.tidiedSince() == nil)
}

// mismatch stops until the board reads right. The backend stays open, since nothing is wrong with it.
func (b *Board) mismatch(unfinished *journal.Doubt) {
	if b.fault.Stands() && unfinished == nil { // a halt came first
		return
	}
	b.setDoubt(unfinished)
	b.course, b.sensing.blockedAt = nil, time.Time{}
	b.raise(Mismatch, b.sensing.Err)
	b.fault.Wrong, b.fault.SetUp = b.differences(b.answered(b.fault)), b.feelsSetUp()
}

// awaitHandsOff is whenReady for the middle of a step. It reports whether a drag may be made again, which it may not
// once a hand has put a piece down beside it: its plan does not allow for that.
func (b *Board) awaitHandsOff(d physical.Drag) bool {
	inTheWay := func(at physical.Point) bool {
		_, gapMM := nearestOn(d.Path, at)
		return gapMM < b.touchingMM() && !at.Same(d.From) && b.cell(at).Filled() && b.historyAt(at).landings > 0
	}
	for giveUpAt := time.Now().Add(mismatchTime); time.Now().Before(giveUpAt); {
		b.mu.Lock()
		right, quietAt, changed := b.reads(b.belief) && !slices.ContainsFunc(b.places, inTheWay), b.sensing.touchedAt.Add(quietTime), b.changed
		b.mu.Unlock()
		switch {
		case b.moving.Err() != nil, b.haltMark.IsSet():
			return false
		case !right:
			sleep(changed, giveUpAt)
		case time.Now().Before(quietAt):
			sleep(changed, quietAt)
		default:
			return true
		}
	}
	return false
}

var errInTheWay = errors.New("a piece was put in the way of a drag")

// dragWatch follows a drag by the sensors, which feel the live magnet and its piece as they would any other.
type dragWatch struct {
	path     []physical.Point
	stop     context.CancelCauseFunc
	filled   []physical.Point // near the path, since the drag began
	passedMM float64          // along the path, to where the magnet may last have been felt
}

// watchDrag stops a drag for a place that has filled ahead of it. On the path that could be the magnet itself, until
// the magnet is felt well behind it.
func (b *Board) watchDrag(before, now *sense.Reading) {
	w, m := b.sensing.drag, b.machine
	w.filled = slices.DeleteFunc(w.filled, func(at physical.Point) bool { return !b.cell(at).Filled() })
	earlier := w.filled
	for place, at := range b.places {
		if before.Place(place) == now.Place(place) || before.Place(place) == sense.Unknown {
			continue
		}
		alongMM, gapMM := nearestOn(w.path, at)
		unplanned := gapMM < b.touchingMM() && b.feelsExtra(b.belief.Guess, at)
		if unplanned {
			w.filled = append(w.filled, at)
		}
		ahead := func(other physical.Point) bool {
			otherMM, _ := nearestOn(w.path, other)
			arrived := !now.Place(place).Filled() && other.Distance(w.path[len(w.path)-1]) < m.SquareMM/2 // a scanner may tell that first
			return !arrived && otherMM > alongMM && other.Distance(at) > 1.5*m.SquareMM
		}
		if !b.magnetMayBeFelt(w.path, at) {
			if unplanned && alongMM > w.passedMM {
				w.stop(errInTheWay)
			}
		} else if w.passedMM = alongMM; slices.ContainsFunc(earlier, ahead) {
			w.stop(errInTheWay)
		}
	}
}

// touchingMM is how near the magnet's path a piece that a hand has put down may be hit.
func (b *Board) touchingMM() float64 {
	return slices.Max(b.machine.BaseMM[:]) + b.machine.HandErrorMM + b.machine.Magnet.LagMM
}

// magnetMayBeFelt reports whether a place's sensor could feel the magnet, or its piece, somewhere along a path.
func (b *Board) magnetMayBeFelt(path []physical.Point, place physical.Point) bool {
	_, gapMM := nearestOn(path, place)
	return gapMM <= max(b.machine.SquareMM/2, b.options.Config.Sensors.ReachMM)+b.machine.Magnet.LagMM
}

// nearestOn returns how far along a path it comes nearest to a point, and how near.
func nearestOn(path []physical.Point, p physical.Point) (alongMM, gapMM float64) {
	gapMM = math.Inf(1)
	for i, lengthMM := 1, 0.0; i < len(path); i, lengthMM = i+1, lengthMM+path[i-1].Distance(path[i]) {
		if nearest := p.NearestBetween(path[i-1], path[i]); nearest.Distance(p) < gapMM {
			alongMM, gapMM = lengthMM+path[i-1].Distance(nearest), nearest.Distance(p)
		}
	}
	return alongMM, gapMM
}

// outcome is what the sensors make of a drag.
type outcome int

const (
	arrived outcome = iota
	nothingThere
	stayedBehind
	lost
	blocked
)

// checkDrag waits until the coil's pull has died away, and feels for the piece at both ends of its drag.
func (b *Board) checkDrag(d physical.Drag, begun journal.Doubt) (result outcome) {
	if !b.hasSensors() || b.personDrags() || b.course.job.pointsAt != nil { // a hand may take the piece that is pointed at
		return arrived
	}
	if sensors := b.options.Config.Sensors; sensors.Simulated() {
		b.update(func() {
			b.simulate(d.From, false)
			b.simulate(d.To, true)
		})
	} else {
		time.Sleep(sensors.Settle - b.RealTime(b.machine.Magnet.ReleaseSeconds))
	}
	ctx, cancel := context.WithTimeout(b.moving, readingTime)
	defer cancel()
	_ = b.await(ctx, func() bool {
		if d.Look {
			result = b.judgeLook(d)
			return result == nothingThere
		}
		result = b.judgeDrag(d, begun)
		return result == arrived
	})
	return result
}

// judgeDrag leaves a difference elsewhere to the check before the next drag, unless it could be this piece.
func (b *Board) judgeDrag(d physical.Drag, begun journal.Doubt) outcome {
	after := b.given(belief.Dragged{From: d.From, To: begun.To})
	atEnd := func(at physical.Point) bool { return at.Same(d.From) || at.Same(d.To) }
	leftBehind := func(at physical.Point) bool { // on a slot, the belief would take it for a piece that was astray
		return b.feelsExtra(after.Guess, at) && (at.Same(d.From) || !b.sensed(d.To) && b.magnetMayBeFelt(d.Path, at))
	}
	switch {
	case b.sensing.Err == nil && !slices.ContainsFunc(b.differences(after), atEnd) && !slices.ContainsFunc(b.places, leftBehind):
		return arrived
	case b.reads(b.belief) && b.sensed(d.From):
		return stayedBehind
	}
	return lost
}

// slip stops for a piece that did not arrive. From the moment that anyone can know, their hands must be felt.
func (b *Board) slip(unfinished journal.Doubt, result outcome, slowedToMMS float64) {
	b.update(func() {
		b.sensing.drag = nil
		b.mismatch(&unfinished)
		b.fault.Slipped, b.fault.SlowedToMMS = result == stayedBehind, slowedToMMS
	})
	_ = b.record() // notes that the user was asked; the doubt is on disk already
}
