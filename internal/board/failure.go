package board

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/plugins/motion"
)

// fail stops all motion after an error.
func (b *Board) fail(kind FaultKind, err error) { b.failInDrag(kind, err, nil) }

// failInDrag deals with the magnet before anyone is asked to reach for a piece.
func (b *Board) failInDrag(kind FaultKind, err error, unfinished *journal.Doubt) {
	b.options.Log.Error("motion stopped", "error", err)
	magnetOn := b.backend.MagnetMayBeOn()
	b.update(func() {
		b.stopping++
		b.course, b.motion, b.sensing.drag, b.belief = nil, nil, nil, b.given(belief.Paused{})
		b.setDoubt(unfinished)
		b.fault.MagnetOn = magnetOn
		if b.fault.Halted && kind == BackendFailed && !magnetOn {
			kind = Halt // the halt is what made the call fail
		}
		b.raise(kind, err)
	})
	b.closeGantry(b.moving)
	b.secureMagnet()
	if kind != JournalFailed {
		_ = b.record() // notes that the user was asked; any doubt is on disk already
	}
	b.update(func() { b.stopping-- })
}

// failCall is fail for a call that left no piece in doubt. One that a halt forestalled leaves the backend sound.
func (b *Board) failCall(err error) {
	if errors.Is(err, motion.ErrRefused) && b.moving.Err() != nil {
		b.update(func() { b.motion = nil })
		return
	}
	b.fail(BackendFailed, err)
}

func (b *Board) closeGantry(ctx context.Context) {
	if b.gantry == nil {
		return
	}
	if err := b.gantry.Close(ctx); err != nil {
		b.options.Log.Warn("closing the backend", "error", err)
	}
	b.gantry = nil
	b.update(func() { b.link = Disconnected })
}

// secureMagnet tries to switch off a magnet that may be on, and notes what is known of it and the head. No gantry is open.
func (b *Board) secureMagnet() {
	if b.backend.MagnetMayBeOn() {
		if err := b.backend.SwitchOff(context.Background()); err != nil && b.backend.MagnetMayBeOn() {
			b.options.Log.Error("the magnet may be on", "error", err)
		}
	}
	b.securedAt = time.Now()
	magnetOn, headLost := b.backend.MagnetMayBeOn(), b.backend.HeadLost()
	b.update(func() {
		b.fault.MagnetOn, b.fault.HeadLost, b.sensing.stoppedAt = magnetOn, headLost, time.Now()
		b.probe.due = time.Now().Add(probePeriod)
	})
}

// probePeriod is the rest between two tries at a controller that does not answer.
const probePeriod = 2 * time.Second

// probe is the search for a controller that is missing, or whose magnet may be on. It moves nothing.
type probe struct {
	wanted bool // it is not known whether the controller is there
	due    time.Time
	cancel context.CancelFunc // of the try in hand
}

func (p *probe) interrupt() {
	if p.cancel != nil {
		p.cancel()
	}
}

// nextProbe is nextStep for a board with no gantry open.
func (b *Board) nextProbe() (step func(), again time.Time) {
	needed := b.fault.MagnetOn || b.fault.Kind == NoController || b.probe.wanted
	switch {
	case !needed || b.gantry != nil || b.closing || b.state() == Moving:
		return nil, again
	case time.Now().Before(b.probe.due):
		return nil, b.probe.due
	}
	ctx, cancel := context.WithCancel(context.Background())
	if !b.fault.MagnetOn { // nothing is more urgent than that
		b.probe.cancel = cancel
	}
	return func() {
		defer cancel()
		b.probeController(ctx)
	}, again
}

func (b *Board) probeController(ctx context.Context) {
	err := b.backend.SwitchOff(ctx)
	magnetOn := b.backend.MagnetMayBeOn()
	b.update(func() {
		if b.fault.MagnetOn {
			b.sensing.stoppedAt = time.Now()
		}
		b.fault.MagnetOn = magnetOn
		b.probe = probe{wanted: b.probe.wanted && ctx.Err() != nil, due: time.Now().Add(probePeriod)}
		switch kind := b.fault.Kind; {
		case ctx.Err() != nil:
		case err == nil && kind == NoController && b.fault.needsCheck():
			b.fault.Kind, b.fault.Cause = BackendFailed, "the controller is back"
		case err == nil && kind == NoController && b.dormant():
			b.raise(Unfinished, nil)
		case err == nil && (kind == NoController || kind == Crashed && !b.fault.needsCheck() && len(b.queue) == 0):
			b.clearFault()
		case err != nil && kind == BackendFailed && !b.fault.needsCheck():
			b.fault.Kind = NoController
		case err != nil && (kind == "" || kind == Unfinished):
			b.raise(NoController, err)
		}
	})
}
