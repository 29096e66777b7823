package board

import (
	"context"
	"errors"

	"lodestone/internal/journal"
	"lodestone/pathing"
	"lodestone/physical"
)

// Halt stops the gantry at once, and returns when the magnet is off. Nothing moves again until Resume, even after a
// restart.
func (o *Owner) Halt() error {
	o.update(func() {
		o.halted = true
		o.cancel()
	})
	defer o.takeTurn()()
	o.update(func() {
		o.course = nil
		o.tellAll()
	})
	return o.record()
}

// Resume takes it that the instruction in the status has been followed. It returns once the backend is connected
// and homed, and the board then catches up with the game.
func (s *Session) Resume(ctx context.Context) (err error) {
	o := s.owner
	if err := s.clearTrouble(); err != nil {
		return err
	}
	if cancelled := o.await(ctx, func() bool {
		err = o.fault()
		return err != nil || o.link == Connected || o.atRest()
	}); cancelled != nil {
		return cancelled
	}
	return err
}

func (s *Session) clearTrouble() error {
	o := s.owner
	defer o.takeTurn()()
	o.mu.Lock()
	was, layout, want, fault := o.trouble, o.layout, o.want, o.fault()
	o.mu.Unlock()
	if was.unknown != nil || was.closed {
		return fault
	}
	if was.doubt != nil {
		layout = layout.With(was.doubt.Index, was.doubt.To)
	}
	if err := o.journal.Replace(journal.State{Pieces: layout.Pieces, Want: want}); err != nil {
		return err
	}
	if was.headLost {
		if err := o.backend.HeadPlaced(); err != nil {
			return err
		}
	}
	o.update(func() {
		o.layout, o.trouble = layout, trouble{halted: o.halted && !was.halted} // a halt that came meanwhile stands
		if o.moving.Err() != nil && !o.halted && !o.closing {
			o.moving, o.cancel = context.WithCancel(context.Background())
		}
		if len(o.queue) == 0 {
			placement, _ := o.machine.Survey(layout)
			if want != nil {
				placement = *want
			}
			o.push(s, &job{want: placement})
		}
		o.tellAll()
	})
	return nil
}

// Assume records that a person has set a position up, with the spares at home and the other pieces on the slots that
// the status then shows. It ends any doubt about the pieces, but not a halt.
func (o *Owner) Assume(want physical.Placement) error {
	layout, standIns, err := pathing.Arrange(o.machine, o.machine.StartLayout(), want)
	if err != nil {
		return err
	}
	defer o.takeTurn()()
	o.mu.Lock()
	was := o.trouble
	o.mu.Unlock()
	if was.closed {
		return errClosed
	}
	state := journal.State{Pieces: layout.Pieces, Want: &want, Halted: was.halted, Asked: was.headLost}
	if err := o.journal.Replace(state); err != nil {
		return err
	}
	o.update(func() {
		o.layout.Pieces, o.want, o.standIns, o.errands = layout.Pieces, &want, standIns, nil
		o.queue, o.course, o.stuck, o.anticipation = nil, nil, nil, anticipation{}
		o.table = table{epoch: o.epoch + 1}
		o.trouble = trouble{halted: o.halted, headLost: o.headLost}
		if o.headLost && !o.halted {
			o.cause = errors.New("the pieces are recorded")
		}
		o.tellAll()
	})
	return nil
}
