package grbl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/internal/link"
)

const (
	feedHold  = "!"
	softReset = "\x18"

	brakePoll  = 20 * time.Millisecond
	reportTime = 300 * time.Millisecond // a controller that is homing, or has hit a limit, answers no ?
	alarmTime  = 700 * time.Millisecond // an alarm holds the banner back by half a second
	resetTime  = 1500 * time.Millisecond
)

// Halt brakes, which keeps the position but leaves the magnet on, and then resets, which drops every queued line and
// switches the spindle and coolant outputs off. Any other way of working the magnet needs its commands as well.
func (c *controller) Halt(ctx context.Context) (err error) {
	if c.fluid.locked && c.confirmOff(ctx) == nil {
		return nil // it has run nothing, and a reset would unlock it
	}
	const tries = 2 // the banner of a reset that was already under way can spoil the first
	for range tries {
		if err = c.reset(ctx); err != nil {
			return err
		}
		if offAtReset(c.config.MagnetOff) {
			err = c.confirmOff(ctx)
		} else {
			err = c.switchOff(ctx)
		}
		if err == nil || errors.Is(err, driver.ErrHomeFirst) {
			break
		}
	}
	return err
}

// confirmOff asks for the state of the outputs, which even a locked controller gives.
func (c *controller) confirmOff(ctx context.Context) error {
	said, _, err := c.query(ctx, "$G")
	if err == nil && (len(said) == 0 || !outputsAfter(said).agrees(outputsAfter(c.config.MagnetOff))) {
		return errors.New("the controller does not confirm that the magnet's output is off; check that nothing else commands it")
	}
	return err
}

// reset resets twice. FluidNC keeps one line that it received during a hold, and runs it after the reset. So a hold
// follows the first reset at once, and the second drops what that line has begun.
func (c *controller) reset(ctx context.Context) error {
	for _, request := range []string{softReset + feedHold, softReset} {
		// Whatever came of braking, the reset must go out.
		if err := errors.Join(c.brake(ctx), c.link.Write(request)); err != nil {
			return err
		}
		c.homing = false
		if err := c.awaitBanner(ctx); err != nil {
			return err
		}
	}
	c.offset = nil  // G92 is gone
	const tries = 3 // a further banner means that the ? may have been dropped
	for range tries {
		if err := c.link.Write("?"); err != nil {
			return err
		}
		err := c.skipTo(ctx, c.atLeast(reportTime), replyStatus)
		if err == nil && c.status.name() != "Run" && c.status.name() != "Hold" { // which no reset leaves
			return nil
		}
		if unlessQuiet(err) != nil {
			return err
		}
	}
	return link.ErrQuiet
}

// awaitBanner waits out a reset. FluidNC's banner can be reworded or left out, so it need not come.
func (c *controller) awaitBanner(ctx context.Context) error {
	limit := resetTime
	if c.bannerless {
		limit = alarmTime
	}
	err := c.skipTo(ctx, c.atLeast(limit), replyBanner)
	c.bannerless = errors.Is(err, link.ErrQuiet)
	return unlessQuiet(err)
}

// atLeast returns a time that the user's factor can raise, but not lower.
func (c *controller) atLeast(limit time.Duration) time.Duration {
	return max(limit, driver.Timeout(c.config, limit.Seconds()))
}

// brake holds the feed, and waits until the head is at rest or the controller has had time enough.
func (c *controller) brake(ctx context.Context) error {
	if c.homing {
		return nil // a homing cycle ignores a hold
	}
	const slowdown, longestSeconds = 4, 2
	seconds := slowdown * c.config.SpeedMMS / cmp.Or(c.config.DragAccelerationMMS2, c.config.AccelerationMMS2)
	if !(seconds > 0 && seconds < longestSeconds) { // SwitchOff may be given no speeds
		seconds = longestSeconds
	}
	deadline := time.Now().Add(reportTime + c.atLeast(limits.Duration(seconds)))
	var reports []status
	for request := feedHold + "?"; time.Now().Before(deadline); request = "?" {
		if err := c.link.Write(request); err != nil {
			return err
		}
		if err := c.awaitReport(ctx, deadline); err != nil {
			return unlessQuiet(err)
		}
		reports = append(reports, c.status)
		if atRest(reports) {
			return nil
		}
		if err := unlessQuiet(c.skipTo(ctx, brakePoll)); err != nil {
			return err
		}
	}
	return nil
}

// awaitReport waits for as long as the controller keeps talking: on a slow line the hold is still behind the moves
// that it is acknowledging.
func (c *controller) awaitReport(ctx context.Context, deadline time.Time) error {
	for {
		r, err := c.next(ctx, time.Now().Add(min(reportTime, time.Until(deadline))))
		if err != nil || r.kind == replyStatus {
			return err
		}
	}
}

// atRest judges the reports that have come since a hold.
func atRest(reports []status) bool {
	last := reports[len(reports)-1]
	repeats := func(count int) bool {
		return len(reports) >= count && !slices.ContainsFunc(reports[len(reports)-count:], func(s status) bool {
			return s.state != last.state || s.at != last.at
		})
	}
	switch last.state {
	case "Idle": // one may date from before the hold, when a move was about to start
		return repeats(2)
	case "Hold:1": // which FluidNC reports for ever after a hold that came during a reset
		return repeats(3)
	}
	return !last.moving()
}

func unlessQuiet(err error) error {
	if errors.Is(err, link.ErrQuiet) {
		return nil
	}
	return err
}

// switchOff unlocks the controller if need be, sets the modes that a reset has lost, and switches the magnet off.
func (c *controller) switchOff(ctx context.Context) error {
	if c.status.name() == "Alarm" { // which refuses all G-code, the magnet's too
		if err := c.send(ctx, "$X"); err != nil {
			return err
		}
	}
	_, release := c.writer.PauseSeconds()
	commands := plain(slices.Concat(c.writer.Preamble(), c.config.MagnetOff, []string{c.writer.Barrier()}))
	timeout := driver.Timeout(c.config, 2*answerSeconds+release)
	return c.stream(ctx, append(commands, confirm(c.config.MagnetOff)), timeout, c.answerTime())
}

// skipTo reads past everything, faults included, up to a reply of a wanted kind.
func (c *controller) skipTo(ctx context.Context, limit time.Duration, wanted ...replyKind) error {
	for deadline := time.Now().Add(limit); ; {
		if r, err := c.next(ctx, deadline); err != nil || slices.Contains(wanted, r.kind) {
			return err
		}
	}
}
