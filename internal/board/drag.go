package board

// The second half of a job, for each drag: travel, journal, drag, feel, journal.

import (
	"context"
	"errors"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// drag makes the next drag of the course. The journal has it on disk before the magnet comes on.
func (b *Board) drag() {
	c := b.course
	d := c.plan.Drags[c.next]
	if !c.underPiece {
		c.seconds = b.paced.Seconds(b.belief.Guess.Head, []physical.Drag{d})
		c.underPiece = b.travel(d.Path[0])
		if !c.underPiece || b.hasSensors() { // a hand may have come meanwhile
			return
		}
	}
	c.underPiece = false
	begun := journal.Doubt{Index: b.belief.Guess.PieceAt(d.From), To: d.To, Path: d.Path}
	if d.Look {
		begun.Index = journal.Look
	} else if d.Binned {
		begun.To = physical.OffTable
	}
	if err := b.journal.Begin(begun); err != nil {
		b.fail(JournalFailed, err)
		return
	}
	result, err := b.pull(d, begun)
	if errors.Is(err, motion.ErrRefused) {
		b.withdraw(err)
		return
	}
	slips := 0
	if err == nil && result == stayedBehind {
		slips++
		result, err = b.pullAgain(d, begun)
	}
	switch {
	case result == blocked:
		b.failInDrag(Mismatch, err, &begun)
	case err != nil:
		b.failInDrag(BackendFailed, err, &begun)
	case result == stayedBehind, result == lost:
		b.slip(begun, result, b.countDrag(slips+1))
	default:
		if speedMMS := b.countDrag(slips); speedMMS > 0 {
			b.update(func() { b.report(c.job, Event{Kind: Slowed, SpeedMMS: speedMMS}) })
		}
		b.endDrag(c, d, begun, result)
	}
}

// countDrag returns the new drag speed if slips have lowered it, or else 0.
func (b *Board) countDrag(slips int) (speedMMS float64) {
	slower := b.backend.CountDrag(slips)
	if slower == nil {
		return 0
	}
	b.update(func() { b.paced, b.outpaced = slower, true })
	return slower.Gantry.DragSpeedMMS
}

// withdraw is for a drag that the backend refused, so that nothing moved.
func (b *Board) withdraw(refusal error) {
	b.update(func() { b.sensing.drag = nil })
	if err := b.journal.Withdraw(); err != nil {
		b.fail(JournalFailed, err)
	} else {
		b.failCall(refusal)
	}
}

// pull takes the magnet along a drag's path, and feels for what came of it.
func (b *Board) pull(d physical.Drag, begun journal.Doubt) (outcome, error) {
	ctx, stop := context.WithCancelCause(b.moving)
	defer stop(nil)
	b.update(func() {
		b.motion = &Motion{Path: d.Path, Magnet: true, Began: time.Now(), Seconds: b.paced.DragSeconds(d.Path)}
		if !d.Look {
			b.motion.Piece = &begun.Index
		}
		if b.hasSensors() && !b.personDrags() { // the drag puts the readings out of date
			b.sensing.drag, b.sensing.readings, b.sensing.look = &dragWatch{path: d.Path, stop: stop}, nil, emptyLook{}
		}
	})
	if err := b.gantry.Drag(ctx, d.Path); errors.Is(context.Cause(ctx), errInTheWay) && err != nil {
		return blocked, err
	} else if err != nil {
		return lost, err
	}
	b.update(func() { b.belief.Guess.Head, b.motion = d.Path[len(d.Path)-1], nil })
	return b.checkDrag(d, begun), nil
}

// pullAgain tries once more for a piece that stayed behind. It may have come some way and still be felt, so it stays
// in doubt meanwhile, and the magnet keeps to the same path.
func (b *Board) pullAgain(d physical.Drag, begun journal.Doubt) (outcome, error) {
	b.update(func() { b.sensing.drag = nil })
	if err := b.moveHead(d.Path[0]); err != nil {
		return lost, err
	}
	if !b.awaitHandsOff(d) {
		return stayedBehind, nil
	}
	return b.pull(d, begun)
}

// endDrag records a drag that is done, and goes on to the next.
func (b *Board) endDrag(c *course, d physical.Drag, begun journal.Doubt, result outcome) {
	record := func() error { return b.journal.End(begun.To) }
	b.update(func() {
		if d.Look {
			b.believeLook(d, result == arrived)
			record = b.record
		} else {
			b.belief = b.given(belief.Dragged{From: d.From, To: begun.To})
		}
		if c.job.pointsAt != nil && b.hasSensors() {
			b.belief.Guess = b.belief.Guess.Loosened(begun.Index)
		}
		b.sensing.drag = nil
		*b.historyAt(d.To) = history{draggedAt: time.Now()}
	})
	if err := record(); err != nil {
		b.fail(JournalFailed, err)
		return
	}
	b.update(func() {
		b.refilled = append(b.refilled, d.To)
		c.next++
		c.job.drags++
		c.job.seconds += c.seconds
		if result == nothingThere { // so there is nothing to take back
			c.next++
		}
		if d.Aside && result != nothingThere {
			c.aside[d.Index] = true
		} else {
			delete(c.aside, d.Index)
		}
		b.putAway = slices.DeleteFunc(slices.Clone(b.putAway), func(h physical.Handover) bool { return h.Index == d.Index })
		if c.next == len(c.plan.Drags) {
			b.endCourse(c)
		}
	})
}

// endCourse finishes a job that has nothing left to look at or ask for. Any other is planned again.
func (b *Board) endCourse(c *course) {
	b.course = nil
	done := !c.looks && len(c.plan.Return)+len(b.kindChecks(c.job)) == 0 && !b.personDrags()
	if done && (!b.hasSensors() || c.job.HandNext || b.reads(b.belief)) {
		b.finish(c.job)
	}
}

// travel moves the empty head, and reports whether it arrived.
func (b *Board) travel(to physical.Point) bool {
	err := b.moveHead(to)
	if err != nil {
		b.failCall(err)
	}
	return err == nil
}

func (b *Board) moveHead(to physical.Point) error {
	from := b.belief.Guess.Head
	b.update(func() {
		b.motion = &Motion{Path: []physical.Point{from, to}, Began: time.Now(), Seconds: b.machine.Gantry.TravelSeconds(from, to)}
	})
	if err := b.gantry.Travel(b.moving, to); err != nil {
		return err
	}
	b.update(func() { b.belief.Guess.Head, b.motion = to, nil })
	return nil
}
