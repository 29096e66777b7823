package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/physical"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

const (
	// A call may take slowdown times as long as expected, and marginSeconds more.
	slowdown      = 4
	marginSeconds = 5

	// Homing searches at the controller's own rate. GRBL's is 8 mm/s as it comes.
	homingSpeedMMS      = 5
	homingMarginSeconds = 30
	longestHomingMM     = 2000

	// arrivedMM allows for the rounding of a position to whole motor steps.
	arrivedMM = 0.25

	// Together these bound the time from a fault to the end of the call.
	haltLimit   = 6 * time.Second
	redialLimit = 8 * time.Second
)

// Home implements motion.Backend.
func (d *Driver) Home(ctx context.Context) (motion.Point, error) {
	if err := d.admit(ctx); err != nil {
		return motion.Point{}, err
	}
	if !d.config.Home {
		return motion.Point{}, fmt.Errorf("%w: the machine file says backend.home = false", motion.ErrRefused)
	}
	if err := d.home(ctx); err != nil {
		return motion.Point{}, d.interrupt(ctx, err)
	}
	return d.head, nil
}

func (d *Driver) home(ctx context.Context) (err error) {
	span := physical.Point(d.config.Max).Sub(physical.Point(d.config.Min))
	seconds := homingMarginSeconds + min(span.X+span.Y, longestHomingMM)/homingSpeedMMS
	d.head, err = d.firmware.Home(ctx, Patience(d.config, seconds))
	return err
}

// Travel implements motion.Backend.
func (d *Driver) Travel(ctx context.Context, to motion.Point) error {
	if err := d.admit(ctx); err != nil {
		return err
	}
	seconds, err := d.limits.Travel(d.head, to)
	if err != nil {
		return err
	}
	if err := d.firmware.Admit(d.shift(to)); err != nil {
		return fmt.Errorf("%w: %w", motion.ErrRefused, err)
	}
	return d.travel(ctx, to, seconds)
}

func (d *Driver) travel(ctx context.Context, to motion.Point, seconds float64) error {
	if err := d.admit(ctx); err != nil {
		return err
	}
	d.writer.SetHead(d.shift(d.head))
	return d.run(ctx, Job{Move: append(d.writer.Travel(d.shift(to)), d.writer.Barrier())}, to, seconds)
}

// Drag implements motion.Backend.
func (d *Driver) Drag(ctx context.Context, path []motion.Point) error {
	if err := d.admit(ctx); err != nil {
		return err
	}
	grab, release := d.writer.PauseSeconds()
	seconds, err := d.limits.Drag(d.head, path, grab)
	if err != nil {
		return err
	}
	shifted := make([]motion.Point, len(path))
	for i, p := range path {
		shifted[i] = d.shift(p)
		if err := d.firmware.Admit(shifted[i]); err != nil {
			return fmt.Errorf("%w: %w", motion.ErrRefused, err)
		}
	}
	job := Job{Grab: d.writer.Grab(), Move: d.writer.Carry(shifted), Release: d.writer.Release(), Released: func() {}}
	if limit := d.config.MaxOnSeconds; limit > 0 {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		coil := time.AfterFunc(Seconds(limit), func() {
			cancel(fmt.Errorf("the drag was still going after magnet.max_on_s, %g s; "+
				"run `lodestone doctor` to compare the controller's speeds with the machine file's", limit))
		})
		defer coil.Stop()
		job.Released = func() { coil.Stop() }
	}
	return d.run(ctx, job, path[len(path)-1], seconds+release)
}

func (d *Driver) admit(ctx context.Context) error {
	if !d.ready {
		return fmt.Errorf("%w: the controller is not open, or an earlier call was interrupted", motion.ErrRefused)
	}
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("%w: stopped before it began: %w", motion.ErrRefused, err)
	}
	return nil
}

func (d *Driver) shift(p motion.Point) motion.Point {
	return motion.Point{X: p.X + d.origin.X, Y: p.Y + d.origin.Y}
}

func (d *Driver) run(ctx context.Context, job Job, to motion.Point, seconds float64) error {
	job.Timeout = Patience(d.config, slowdown*seconds+marginSeconds)
	at, err := d.firmware.Run(ctx, job)
	if err == nil && limits.Distance(at, d.shift(to)) > arrivedMM {
		err = fmt.Errorf("the controller has the head at %v and not at %v; check its soft limits, and that nothing else commands it",
			physical.Point(at).Sub(physical.Point(d.origin)), physical.Point(to))
	}
	if err != nil {
		return d.interrupt(ctx, err)
	}
	d.head = to
	return nil
}

// interrupt ends a call that went wrong, and says whether the magnet is off. Nothing can cancel it.
func (d *Driver) interrupt(ctx context.Context, cause error) error {
	d.ready = false
	if errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("stopped on request: %w", cause)
	}
	ctx = context.WithoutCancel(ctx)
	haltCtx, cancel := context.WithTimeout(ctx, haltLimit)
	defer cancel()
	if d.firmware.Halt(haltCtx) != nil {
		// The port may be back, and opening it restarts an Arduino that has hung.
		redialCtx, cancel := context.WithTimeout(ctx, redialLimit)
		defer cancel()
		if _, err := d.redial(redialCtx); err != nil {
			return fmt.Errorf("%w. The magnet may still be on: cut its power", cause)
		}
	}
	return fmt.Errorf("%w. The magnet is off", cause)
}
