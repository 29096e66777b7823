package board

import (
	"errors"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/pathing"
	"lodestone/physical"
)

// Assume records that a person has set a position up, with the spares at home and the other pieces on the slots that
// the status then shows. It ends any doubt about the squares, but not a halt.
func (b *Board) Assume(want physical.Placement) error {
	if err := b.refuseInMotion(); err != nil {
		return err
	}
	defer b.betweenSteps()()
	if err := b.refuseInMotion(); err != nil {
		return err
	}
	if err := b.recordArranged(want, nil); err != nil {
		return err
	}
	b.update(func() {
		b.sensing.assumedAt = time.Now()
		b.simulateGuess()
	})
	return nil
}

func (b *Board) refuseInMotion() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.probe.interrupt()
	switch state := b.state(); {
	case b.fault.Kind == Closed:
		return b.fault
	case state == Stopping:
		return ErrStopping
	case state == Moving:
		return ErrMoving
	}
	return nil
}

// recordArranged forgets all that was asked for, unless it is itself a job with others behind it. Of a fault it keeps
// only what is not about the pieces. The caller holds the step lock.
func (b *Board) recordArranged(want physical.Placement, j *job) error {
	layout, _, err := pathing.Arrange(b.machine, b.machine.StartLayout(), want)
	if err != nil {
		return err
	}
	var unsettled journal.Question
	b.mu.Lock()
	if j != nil {
		unsettled = b.unsettledByTidying(want)
	}
	arranged := b.given(belief.Arranged{Layout: layout, AsTold: j == nil}, belief.Reached{Placement: want})
	state := b.journalState(arranged, Fault{Halted: b.fault.Halted, HeadLost: b.fault.HeadLost, question: unsettled})
	state.Aim = journal.Aim{Want: &want}
	b.mu.Unlock()
	if err := b.journal.Replace(state); err != nil {
		return err
	}
	b.update(func() {
		if j == nil {
			b.queue, b.want = nil, &want
		}
		b.belief, b.reached, b.queue, b.attendedAt = arranged, want, b.queue.without(j), time.Now()
		b.course, b.stuck, b.putAway, b.refilled, b.expected = nil, nil, nil, nil, expectation{}
		b.sensing.look = emptyLook{}
		clear(b.sensing.places)
		was := b.fault
		b.fault = Fault{Halted: was.Halted, MagnetOn: was.MagnetOn, HeadLost: was.HeadLost}
		switch {
		case was.Kind == NoController:
			b.raise(NoController, errors.New(was.Cause))
		case was.Halted:
			b.raise(Halt, nil)
		case was.HeadLost || was.MagnetOn:
			b.raise(Crashed, nil)
		default:
			b.clearFault()
		}
		if unsettled.Asks() {
			b.ask(unsettled)
		}
	})
	return nil
}
