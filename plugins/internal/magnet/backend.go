package magnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/sys/sleep"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

// Hardware is what a built-in backend for a controller can do.
type Hardware interface {
	motion.Backend
	motion.Checker
	motion.Switcher
}

// Wrap returns a backend that works the Config's HostMagnet around the inner one's drags. The inner one, which must
// be Hardware, is then given no magnet commands and no waits. With no HostMagnet every call passes straight through.
func Wrap(inner motion.Backend) motion.Backend {
	return &backend{inner: inner.(Hardware), open: openOutput}
}

type backend struct {
	inner Hardware
	open  func(motion.Config) (output, error)

	config      motion.Config
	magnet      *magnet // nil if it is the controller's
	used        bool    // it has been switched on
	travelled   bool
	interrupted bool // in a drag, perhaps unknown to the inner backend
}

// takeOver switches the magnet off, whatever an earlier host left, and returns the Config for the inner backend.
func (b *backend) takeOver(config motion.Config) (motion.Config, error) {
	if b.magnet != nil {
		return config, fmt.Errorf("%w: the magnet is already open", motion.ErrRefused)
	}
	out, err := b.open(config)
	if err != nil || out == nil {
		return config, err
	}
	b.config, b.magnet = config, &magnet{output: out, mayBeOn: true}
	config.MagnetOn, config.MagnetOff = nil, nil
	config.GrabSeconds, config.ReleaseSeconds, config.MaxOnSeconds = 0, 0, 0
	return config, b.magnet.off()
}

// outcome takes the inner backend's word for the magnet only if the magnet is its own.
func (b *backend) outcome(err error) error {
	if b.magnet == nil {
		return err
	}
	return without(motion.ErrMagnetOn, err)
}

func (b *backend) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	config, err := b.takeOver(config)
	if err == nil && b.magnet != nil {
		err = wait(ctx, b.config.ReleaseSeconds) // for a servo to come down before the head moves
	}
	if err != nil {
		return motion.Info{}, err
	}
	info, err := b.inner.Open(ctx, config)
	return info, b.outcome(err)
}

func (b *backend) Check(ctx context.Context, config motion.Config) ([]motion.Finding, error) {
	config, err := b.takeOver(config)
	if err != nil {
		return nil, err
	}
	findings, err := b.inner.Check(ctx, config)
	if b.magnet != nil && err == nil {
		findings = append(findings, motion.Finding{Message: fmt.Sprintf("the magnet is switched off with %v", b.magnet.output)})
	}
	return findings, b.outcome(err)
}

// SwitchOff stops the controller even if the magnet cannot be reached.
func (b *backend) SwitchOff(ctx context.Context, config motion.Config) error {
	config, magnetErr := b.takeOver(config)
	err := b.outcome(b.inner.SwitchOff(ctx, config))
	switch {
	case magnetErr != nil:
		return motion.WithMagnetOn(errors.Join(magnetErr, err))
	case err != nil && b.magnet != nil:
		return motion.WithMagnetOff(err)
	}
	return err
}

func (b *backend) Home(ctx context.Context) (motion.Point, error) {
	head, err := b.inner.Home(ctx)
	return head, b.outcome(err)
}

func (b *backend) Travel(ctx context.Context, to motion.Point) error {
	err := b.inner.Travel(ctx, to)
	b.travelled = b.travelled || err == nil
	return b.outcome(err)
}

func (b *backend) Drag(ctx context.Context, path []motion.Point) error {
	if b.magnet == nil {
		return b.inner.Drag(ctx, path)
	}
	if err := b.admit(ctx, path); err != nil {
		return err
	}
	err := b.carry(ctx, path)
	offErr := b.magnet.off()
	if offErr != nil || err != nil && !errors.Is(err, motion.ErrRefused) {
		b.interrupted = true
	}
	if offErr != nil {
		return motion.WithMagnetOn(errors.Join(without(motion.ErrRefused, err), offErr))
	}
	// Even a stop waits: the next call may move the head.
	time.Sleep(limits.Duration(b.config.ReleaseSeconds))
	return err
}

// admit refuses what it can before the magnet comes on.
func (b *backend) admit(ctx context.Context, path []motion.Point) error {
	machine, err := limits.New(b.config)
	if err != nil {
		return err
	}
	var start motion.Point // the kit has checked that the head is there
	if len(path) > 0 {
		start = path[0]
	}
	if _, err := machine.Drag(start, path, b.config.GrabSeconds); err != nil || b.travelled {
		return err
	}
	return b.Travel(ctx, start) // a backend that could only guess where the head was goes there now, and not with the magnet on
}

// carry is the part of a drag with the magnet on. A stop, a fault or the time limit switches it off at once, without
// waiting for the controller.
func (b *backend) carry(ctx context.Context, path []motion.Point) error {
	if limit := b.config.MaxOnSeconds; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limits.Duration(limit), fmt.Errorf("the drag was still going after magnet.max_on_s, %g s; "+
			"run `lodestone doctor` to compare the controller's speeds with the machine file's", limit))
		defer cancel()
	}
	drop := func() { _ = b.magnet.off() } // Drag tries again, and reports
	defer context.AfterFunc(ctx, drop)()
	b.used = true
	if err := b.magnet.on(ctx); err != nil {
		return err
	}
	if err := wait(ctx, b.config.GrabSeconds); err != nil {
		return err
	}
	if err := b.outcome(b.inner.Drag(context.WithValue(ctx, dropKey{}, drop), path)); err != nil {
		return err
	}
	return context.Cause(ctx) // the piece may have been let go on the way
}

// Close parks only if all is well: with the magnet on, parking would drag a piece across the board.
func (b *backend) Close(ctx context.Context) error {
	if b.magnet == nil {
		return b.inner.Close(ctx)
	}
	defer b.magnet.output.close()
	offErr := b.magnet.off()
	ctx, stay := context.WithCancel(ctx)
	defer stay()
	if offErr != nil || b.interrupted {
		stay()
	}
	err := b.outcome(b.inner.Close(ctx))
	if offErr != nil && b.used {
		return motion.WithMagnetOn(offErr)
	}
	return cmp.Or(offErr, err)
}

func wait(ctx context.Context, seconds float64) error {
	if err := sleep.For(ctx, limits.Duration(seconds)); err != nil {
		return fmt.Errorf("stopped: %w", err)
	}
	return nil
}
