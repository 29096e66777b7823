package board

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/physical"
)

// NoFault is the number to give Resume when none was seen.
const NoFault = -1

// Resume takes it that the instruction of a numbered fault has been followed; 0 names the one that stands now. With
// no fault it does nothing, and with another it returns that. Otherwise it returns once the backend is connected and
// homed, and the board then catches up.
func (b *Board) Resume(ctx context.Context, number int) error {
	b.mu.Lock()
	fault, state := b.fault, b.state()
	b.probe.interrupt()
	b.mu.Unlock()
	switch {
	case state == Stopping:
		return ErrStopping
	case !fault.Stands():
		return nil
	case number != 0 && number != fault.Number, fault.Kind == UnknownLayout, fault.Kind == Closed:
		return fault
	}
	if err := b.acknowledge(fault.Number); err != nil {
		return err
	}
	return b.CarryOn(ctx)
}

func (b *Board) acknowledge(number int) error {
	defer b.betweenSteps()()
	b.mu.Lock()
	fault, want := b.fault, b.wanted()
	b.mu.Unlock()
	if fault.Number != number {
		return fault.orNil()
	} else if fault.SetUp && !fault.Halted {
		return b.recordArranged(want, nil)
	}
	defer b.update(b.simulateGuess)
	return b.settle(fault, b.answered(fault))
}

// answered returns the belief once a person has done what a fault asks.
func (b *Board) answered(fault Fault) belief.Belief {
	var unfinished belief.Handed
	if fault.Doubt != nil {
		unfinished = belief.Handed{*fault.Doubt}
	} else if fault.Look != nil {
		unfinished = belief.Handed{{From: fault.Look[0], To: physical.OffTable}}
	}
	return b.given(belief.Paused{}, unfinished, belief.Handed(fault.question.Handovers), belief.Checked(fault.question.Places))
}

// settle ends a fault that has been answered. A halt that comes meanwhile stands. The caller holds the step lock.
func (b *Board) settle(fault Fault, answered belief.Belief) (err error) {
	b.mu.Lock()
	state := b.journalState(answered, Fault{})
	b.mu.Unlock()
	if err := b.journal.Replace(state); err != nil {
		return err
	}
	if fault.HeadLost {
		err = b.backend.HeadPlaced()
	}
	b.update(func() {
		for _, asked := range fault.question.Results() { // the answer explains what landed there
			b.historyAt(asked.At).landings = 0
		}
		b.belief, b.attendedAt = answered, time.Now()
		f := b.fault
		b.fault = Fault{Number: f.Number, Kind: f.Kind, Cause: f.Cause, Since: f.Since, RaisedAt: f.RaisedAt, Halted: f.Halted, MagnetOn: f.MagnetOn, HeadLost: err != nil}
		if err == nil && b.fault.Number != fault.Number {
			err = b.fault
		}
		if err == nil && fault.Halted {
			err = b.haltMark.Clear()
		}
		if err == nil {
			b.clearFault()
		}
	})
	return err
}

// clearFault lets the board move again. The magnet is confirmed off as the backend opens, and is in doubt until then.
func (b *Board) clearFault() {
	b.fault, b.sensing.blockedAt = Fault{MagnetOn: b.fault.MagnetOn}, time.Time{}
	if b.moving.Err() != nil && !b.closing {
		b.allowMotion()
	}
}

func (f Fault) orNil() error {
	if !f.Stands() {
		return nil
	}
	return f
}

// CarryOn takes up unfinished work, and returns once the backend is connected and homed. It acknowledges nothing.
func (b *Board) CarryOn(ctx context.Context) (err error) {
	if b.options.Passive {
		return nil
	}
	b.update(func() {
		if len(b.queue) == 0 && !b.fault.Stands() {
			b.push(Job{Want: b.wanted()})
		}
		b.takeUpUnfinished()
	})
	cancelled := b.await(ctx, func() bool {
		state := b.state()
		if state == Halted || state == Faulted || state == Waiting && b.fault.Cause != "" {
			err = b.fault
		}
		return state != Stopping && (state != Moving || b.link == Connected)
	})
	return errors.Join(cancelled, err)
}
