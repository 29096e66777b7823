package grbl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
)

const (
	feedHold  = "!"
	softReset = "\x18"

	brakePoll  = 20 * time.Millisecond
	reportTime = 300 * time.Millisecond // a controller that is homing, or has hit a limit, answers no ?
	resetTime  = 2 * time.Second        // an alarm holds the banner back by half a second
)

// Connect sends no line before it has reset the controller, which may hold half of one from an earlier host.
func (c *controller) Connect(ctx context.Context) (string, error) {
	err := c.skipTo(ctx, c.link.BootTime, replyBanner)
	if err != nil && !errors.Is(err, link.ErrQuiet) {
		return "", err
	}
	const connectSeconds = 8 // FluidNC joins its network before it answers
	for deadline := time.Now().Add(driver.Patience(c.config, connectSeconds)); ; {
		err = c.Halt(ctx)
		if strings.HasPrefix(c.banner, "Grbl 0.") {
			return "", fmt.Errorf("the controller runs %s; flash it with GRBL 1.1", c.banner)
		}
		switch {
		case err == nil && c.banner == "":
			return "a GRBL controller", nil
		case !errors.Is(err, link.ErrQuiet):
			return c.banner, err
		case time.Now().After(deadline):
			return "", c.link.Unanswered("GRBL 1.1")
		}
	}
}

// Halt brakes, which keeps the position but leaves the magnet on, and then resets, which drops every queued line and
// switches the spindle and coolant outputs off. Any other way of working the magnet needs its commands as well.
func (c *controller) Halt(ctx context.Context) (err error) {
	const tries = 2 // the banner of a reset that was already under way can spoil the first
	for range tries {
		if err = c.reset(ctx); err != nil || offAtReset(c.config.MagnetOff) {
			return err
		}
		if err = c.switchOff(ctx); err == nil {
			return nil
		}
	}
	return err
}

func (c *controller) reset(ctx context.Context) error {
	// Whatever came of braking, the reset must go out.
	if err := errors.Join(c.brake(ctx), c.link.Write(softReset)); err != nil {
		return err
	}
	// FluidNC's banner can be reworded or left out, so an answer to ? has to do.
	if err := c.skipTo(ctx, resetTime, replyBanner); err != nil && !errors.Is(err, link.ErrQuiet) {
		return err
	}
	const tries = 3 // a further banner means that the ? may have been dropped
	for range tries {
		if err := c.link.Write("?"); err != nil {
			return err
		}
		err := c.skipTo(ctx, reportTime, replyStatus)
		if err == nil && c.status.state != "Run" && !strings.HasPrefix(c.status.state, "Hold") { // which no reset leaves
			return nil
		}
		if err != nil && !errors.Is(err, link.ErrQuiet) {
			return err
		}
	}
	return link.ErrQuiet
}

// brake holds the feed, and waits until the head is at rest or the controller has had time enough.
func (c *controller) brake(ctx context.Context) error {
	const slowdown, longestSeconds = 4, 2
	seconds := min(slowdown*c.config.SpeedMMS/c.config.AccelerationMMS2, longestSeconds)
	deadline := time.Now().Add(reportTime + driver.Seconds(seconds))
	idle := false
	for request := feedHold + "?"; time.Now().Before(deadline); request = "?" {
		if err := c.link.Write(request); err != nil {
			return err
		}
		err := c.skipTo(ctx, reportTime, replyStatus)
		if err == nil {
			// One Idle may date from before the hold, when a move was about to start.
			if !c.status.moving() && (idle || c.status.state != "Idle") {
				return nil
			}
			idle = c.status.state == "Idle"
			if err = c.skipTo(ctx, brakePoll); errors.Is(err, link.ErrQuiet) {
				continue
			}
		}
		if errors.Is(err, link.ErrQuiet) {
			return nil
		}
		return err
	}
	return nil
}

// switchOff unlocks the controller if need be, sets the modes that a reset has lost, and switches the magnet off.
func (c *controller) switchOff(ctx context.Context) error {
	if c.status.state == "Alarm" { // which refuses all G-code, the magnet's too
		if err := c.send(ctx, "$X"); err != nil {
			return err
		}
	}
	_, release := c.writer.PauseSeconds()
	commands := plain(slices.Concat(c.writer.Preamble(), c.config.MagnetOff, []string{c.writer.Barrier()}))
	timeout := driver.Patience(c.config, 2*answerSeconds+release)
	return c.stream(ctx, append(commands, query(c.config.MagnetOff)), timeout, c.answerTime())
}

// skipTo reads past everything, faults included, up to a reply of a wanted kind.
func (c *controller) skipTo(ctx context.Context, limit time.Duration, wanted ...replyKind) error {
	for deadline := time.Now().Add(limit); ; {
		if r, err := c.next(ctx, deadline); err != nil || slices.Contains(wanted, r.kind) {
			return err
		}
	}
}
