package sketch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/motion"
)

const startSeconds = 8 // for a firmware that homes before it greets

// connect reads the settings, and leaves the controller at rest with the magnet off.
func (b *backend) connect(ctx context.Context, config motion.Config, mustStart bool) (err error) {
	if b.controller != nil {
		return driver.ErrOpen
	}
	if b.dialect, err = newDialect(config); err != nil {
		return err
	}
	if mustStart {
		if err := cmp.Or(b.dialect.validateStart(config.Home), link.CheckFree(config.Port)); err != nil {
			return err
		}
	}
	b.config, b.dial = config, link.Redialer(ctx, config.Port, config.Baud)
	// With no other way to tell the firmware where the head is, it has to start afresh.
	restart := mustStart && !config.Home && !b.dialect.zero.exists() && b.dialect.greeting != nil
	if err := b.join(ctx, restart); err != nil {
		return err
	}
	if err := b.awaitStart(ctx, restart); err != nil {
		return err
	}
	return b.takeOver(ctx)
}

func (b *backend) join(ctx context.Context, reopen bool) (err error) {
	b.hangUp()
	c := &controller{dialect: b.dialect, lines: make(chan string, backlogLines)}
	if c.port, err = b.board.join(ctx, b.config.Port, b.dial, reopen, c.hear); err == nil {
		b.controller = c
	}
	return err
}

func (b *backend) hangUp() {
	if b.controller != nil {
		b.controller.port.leave()
	}
	b.controller, b.ready = nil, false
}

// awaitStart keeps quiet until the greeting, or until a boot loader would be done.
func (b *backend) awaitStart(ctx context.Context, mustGreet bool) error {
	wait := time.Until(b.controller.port.booted)
	if mustGreet {
		wait += b.timeout(startSeconds)
	}
	for timer := time.After(wait); ; {
		line, err := b.controller.next(ctx, timer)
		switch {
		case err != nil:
			return err
		case b.dialect.greeting.matches(line):
			b.greeting, b.controller.atRest = line, true
			return nil
		case line == "" && mustGreet:
			return fmt.Errorf("the controller did not say %q when its port was opened, so it may not have the head at (0, 0); "+
				"check backend.options.greeting, or give zero or home", b.dialect.greeting.text)
		case line == "":
			return nil
		}
	}
}

// takeOver tries twice: the first commands may reach a firmware that is starting, or that holds half a line.
func (b *backend) takeOver(ctx context.Context) error {
	err := b.haltOnce(ctx)
	if err != nil && ctx.Err() == nil {
		err = b.haltOnce(ctx)
	}
	switch said := b.controller.port.lastLine(); {
	case !errors.Is(err, link.ErrQuiet):
		return err
	case said == "":
		return fmt.Errorf("%w; check backend.port and backend.baud, and that it is powered", err)
	default:
		return fmt.Errorf("the controller said %.60q, and not what backend.options expects in answer to its stop, "+
			"magnet and wait commands; check those, and backend.baud", said)
	}
}

func (b *backend) haltOnce(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, b.timeout(driver.HaltSeconds), link.ErrQuiet)
	defer cancel()
	defer b.controller.port.holdPolls()()
	err := b.controller.halt(ctx, min(maxMoveSeconds*time.Second, b.timeout(maxMoveSeconds)))
	if err == nil {
		b.magnetOn = false
	}
	return err
}

// halt stops the head and switches the magnet off. Nothing can cancel it.
func (b *backend) halt(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), b.timeout(driver.StopSeconds), link.ErrQuiet)
	defer cancel()
	if b.controller != nil && b.haltOnce(ctx) == nil {
		return nil
	}
	// The port may be back, and opening it restarts an Arduino that has hung.
	if err := b.join(ctx, true); err != nil {
		return err
	}
	if err := b.awaitStart(ctx, false); err != nil {
		return err
	}
	return b.takeOver(ctx)
}

// interrupt ends a call that went wrong.
func (b *backend) interrupt(ctx context.Context, cause error) error {
	magnet.Drop(ctx)
	b.ready = false
	if errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("stopped on request: %w", cause)
	}
	if b.halt(ctx) != nil && b.magnetOn {
		return motion.WithMagnetOn(cause)
	}
	return cause
}

func (b *backend) timeout(seconds float64) time.Duration { return driver.Timeout(b.config, seconds) }
