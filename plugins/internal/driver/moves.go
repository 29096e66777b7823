package driver

import (
	"context"
	"fmt"
	"time"

	"lodestone/physical"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

// What every hardware backend allows a controller.
const (
	// A call may take Slowdown times as long as expected, and MarginSeconds more.
	Slowdown      = 4
	MarginSeconds = 5

	// Homing searches at the controller's own rate. GRBL's is 8 mm/s as it comes.
	HomingSpeedMMS      = 5
	HomingMarginSeconds = 30
	longestHomingMM     = 2000

	// ArrivedMM allows for the rounding of a position to whole motor steps.
	ArrivedMM = 0.25
)

// ErrNoHoming refuses to home a machine that has no switches.
var ErrNoHoming = fmt.Errorf("%w: the machine file says backend.home = false", motion.ErrRefused)

// Home implements motion.Backend.
func (d *Driver) Home(ctx context.Context) (motion.Point, error) {
	if err := limits.Admit(ctx, d.ready); err != nil {
		return motion.Point{}, err
	}
	if !d.config.Home {
		return motion.Point{}, ErrNoHoming
	}
	if err := d.home(ctx); err != nil {
		return motion.Point{}, d.interrupt(ctx, err)
	}
	return d.head, nil
}

func (d *Driver) home(ctx context.Context) (err error) {
	span := physical.Point(d.config.Max).Sub(physical.Point(d.config.Min))
	seconds := HomingMarginSeconds + min(span.X+span.Y, longestHomingMM)/HomingSpeedMMS
	d.head, err = d.firmware.Home(ctx, Timeout(d.config, seconds))
	return err
}

// Travel implements motion.Backend.
func (d *Driver) Travel(ctx context.Context, to motion.Point) error {
	if err := limits.Admit(ctx, d.ready); err != nil {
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
	if err := limits.Admit(ctx, d.ready); err != nil {
		return err
	}
	move := d.writer.Travel(physical.Point(d.shift(d.head)), physical.Point(d.shift(to)))
	return d.run(ctx, Job{Move: append(move, d.writer.Barrier())}, to, seconds)
}

// Drag implements motion.Backend.
func (d *Driver) Drag(ctx context.Context, path []motion.Point) error {
	if err := limits.Admit(ctx, d.ready); err != nil {
		return err
	}
	grab, release := d.writer.PauseSeconds()
	seconds, err := d.limits.Drag(d.head, path, grab)
	if err != nil {
		return err
	}
	shifted := make([]physical.Point, len(path))
	for i, p := range path {
		shifted[i] = physical.Point(d.shift(p))
		if err := d.firmware.Admit(d.shift(p)); err != nil {
			return fmt.Errorf("%w: %w", motion.ErrRefused, err)
		}
	}
	job := Job{Grab: d.writer.Grab(), Move: d.writer.Carry(shifted), Release: d.writer.Release(), Released: func() {}}
	if limit := d.config.MaxOnSeconds; limit > 0 {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		coil := time.AfterFunc(limits.Duration(limit), func() {
			cancel(fmt.Errorf("the drag was still going after magnet.max_on_s, %g s; "+
				"run `lodestone doctor` to compare the controller's speeds with the machine file's", limit))
		})
		defer coil.Stop()
		job.Released = func() { coil.Stop() }
	}
	return d.run(ctx, job, path[len(path)-1], seconds+release)
}

func (d *Driver) shift(p motion.Point) motion.Point {
	return motion.Point{X: p.X + d.origin.X, Y: p.Y + d.origin.Y}
}

func (d *Driver) run(ctx context.Context, job Job, to motion.Point, seconds float64) error {
	job.Timeout = Timeout(d.config, Slowdown*seconds+MarginSeconds)
	d.magnetOn, d.unparked = job.Grab != nil, true
	at, err := d.firmware.Run(ctx, job)
	if err == nil && limits.Distance(at, d.shift(to)) > ArrivedMM {
		err = fmt.Errorf("the controller has the head at %v and not at %v; check its soft limits, and that nothing else commands it",
			physical.Point(at).Sub(physical.Point(d.origin)), physical.Point(to))
	}
	if err != nil {
		return d.interrupt(ctx, err)
	}
	d.head, d.magnetOn, d.unparked = to, false, to != motion.Point{}
	return nil
}
