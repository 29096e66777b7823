package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/motion"
)

// The host kills a plugin ten seconds after telling it to stop. The user's factor multiplies all three.
const (
	HaltSeconds = 4 // on the connection that is open
	StopSeconds = 9 // in all, with a second connection
)

var errUnconfirmed = errors.New("the controller does not confirm that it has stopped; check its cable and power")

// interrupt ends a call that went wrong.
func (d *Driver) interrupt(ctx context.Context, cause error) error {
	magnet.Drop(ctx)
	d.ready = false
	if errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("stopped on request: %w", cause)
	}
	wasOn, port := d.magnetOn, d.link
	switch err := d.halt(ctx); {
	case err != nil && d.magnetOn:
		return motion.WithMagnetOn(cause)
	case wasOn && gcode.UsesLetter(d.config.MagnetOff, 'Z') && (errors.Is(cause, ErrRestarted) || d.link != port):
		return motion.WithMagnetOn(fmt.Errorf("%w. After a restart it takes the magnet's height for Z0: lower it by hand", cause))
	}
	return cause
}

// halt stops the head and switches the magnet off. Nothing can cancel it.
func (d *Driver) halt(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), Timeout(d.config, StopSeconds), errUnconfirmed)
	defer cancel()
	haltCtx, cancel := context.WithTimeout(ctx, Timeout(d.config, HaltSeconds))
	defer cancel()
	if d.firmware == nil || d.firmware.Halt(haltCtx) != nil {
		// The port may be back, and opening it restarts an Arduino that has hung.
		if _, err := d.redial(ctx); err != nil {
			d.gaveUp = time.Now()
			return err
		}
	}
	d.magnetOn, d.gaveUp = false, time.Time{}
	return nil
}
