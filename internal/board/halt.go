package board

import (
	"fmt"
	"time"
)

// MagnetWarningTime is how long after a halt a drag may go unconfirmed before people are warned of the magnet.
const MagnetWarningTime = 2 * time.Second

// Halt stops the gantry at once, and returns when it is known what the board needs. Nothing moves again until Resume,
// even after a restart. It returns the Fault if the magnet may still be on.
func (b *Board) Halt() error {
	var unmarked error
	began := time.Now()
	b.update(func() {
		b.cancel()
		b.probe.interrupt()
		b.stopping++
		b.fault.Halted = true
		b.raise(Halt, nil)
		unmarked = b.haltMark.SetDurably()
	})
	warning := time.AfterFunc(MagnetWarningTime, func() {
		b.update(func() { b.fault.MagnetOn = b.fault.MagnetOn || b.motion != nil && b.motion.Magnet })
	})
	defer b.betweenSteps()()
	warning.Stop()
	if b.gantry != nil && b.gantry.Stay() != nil {
		b.closeGantry(b.moving)
	}
	if b.gantry == nil && !b.securedAt.After(began) {
		b.secureMagnet()
	}
	unrecorded := b.record()
	var fault Fault
	b.update(func() {
		b.stopping--
		b.fault.MagnetOn = b.fault.MagnetOn && b.gantry == nil // an open one has confirmed its last drag
		b.course, fault = nil, b.fault
	})
	switch {
	case fault.MagnetOn:
		return fault
	case unmarked != nil && (unrecorded != nil || fault.Kind == UnknownLayout):
		return fmt.Errorf("the halt cannot be saved, so it will not outlast this process: %w", unmarked)
	}
	return nil
}
