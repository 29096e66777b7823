// Package sketch is the backend for a home-made firmware that takes plain text commands, which the machine file spells
// out. It is also the sensor that reads such a firmware's lines from the same port. See docs/sketch.md.
package sketch

import (
	"cmp"
	"context"
	"fmt"

	"lodestone/internal/sys/sleep"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

const replySeconds = 0.05 // to send a command and read its reply, at 9600 baud

// NewBackend returns a backend for one session. It is also a motion.Checker and a motion.Switcher.
func (b *Board) NewBackend() motion.Backend { return &backend{board: b} }

type backend struct {
	board      *Board
	config     motion.Config
	dialect    *dialect
	limits     limits.Limits
	dial       link.Opener
	controller *controller
	greeting   string

	ready    bool // open, and no call has been interrupted
	magnetOn bool // switched on, and not yet confirmed off
	head     motion.Point
	guessed  bool // homing did not say where it left the head
	untried  bool // the firmware may yet take places for distances
}

func (b *backend) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	machine, err := limits.New(config)
	if err == nil {
		err = b.connect(ctx, config, true)
	}
	if err != nil {
		return motion.Info{}, err
	}
	b.limits, b.untried = machine, mayTakeDistances(config, b.dialect)
	if err := sleep.For(ctx, limits.Duration(config.ReleaseSeconds)); err != nil { // for a servo to come down
		return motion.Info{}, fmt.Errorf("stopped on request: %w", err)
	}
	if config.Home {
		err = b.home(ctx)
	} else {
		err = b.call(ctx, driver.MarginSeconds, func(ctx context.Context) error { return b.confirm(ctx, b.dialect.zero) })
	}
	b.ready = err == nil
	return motion.Info{Controller: b.name(), Head: b.head}, err
}

func (b *backend) name() string {
	if b.greeting == "" {
		return "a sketch"
	}
	return fmt.Sprintf("a sketch (%.60q)", b.greeting)
}

func (b *backend) SwitchOff(ctx context.Context, config motion.Config) error {
	return b.connect(ctx, config, false)
}

func (b *backend) Home(ctx context.Context) (motion.Point, error) {
	if err := limits.Admit(ctx, b.ready); err != nil {
		return motion.Point{}, err
	}
	if !b.config.Home {
		return motion.Point{}, driver.ErrNoHoming
	}
	err := b.home(ctx)
	return b.head, err
}

func (b *backend) home(ctx context.Context) error {
	spanMM := b.config.Max.X - b.config.Min.X + b.config.Max.Y - b.config.Min.Y
	return b.call(ctx, driver.HomingMarginSeconds+spanMM/driver.HomingSpeedMMS, func(ctx context.Context) error {
		place, err := b.controller.send(ctx, b.dialect.home, b.dialect.wait)
		b.head, b.guessed = *cmp.Or(place, &b.dialect.offset), place == nil
		return err
	})
}

// call does some work within a time-out, and halts if it fails.
func (b *backend) call(ctx context.Context, seconds float64, work func(context.Context) error) error {
	timeout := b.timeout(seconds)
	limited, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the controller did not finish within %.1f s; "+
		"compare its replies and speeds with the machine file's, or raise backend.timeout_factor", timeout.Seconds()))
	defer cancel()
	defer b.controller.port.holdPolls()()
	if err := work(limited); err != nil {
		return b.interrupt(ctx, err)
	}
	return nil
}

func (b *backend) Close(ctx context.Context) error {
	defer b.hangUp()
	if b.magnetOn {
		if err := b.halt(ctx); err != nil {
			return motion.WithMagnetOn(err)
		}
	}
	if !b.ready || b.config.Home || ctx.Err() != nil {
		return nil
	}
	if err := b.travel(ctx, motion.Point{}); err != nil {
		return fmt.Errorf("the head is not parked: %w", err)
	}
	return nil
}
