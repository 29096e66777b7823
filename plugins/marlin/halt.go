package marlin

// Marlin has no clean stop. M410 drops the planned moves at once, and then runs no command for a second. It does not
// empty the queue of commands, and M112, which does, leaves the magnet on. So the order matters:
//
//  1. The magnet's off command goes first, if the queue is free to run it. A fan output follows the planned moves, so
//     it goes off only as M410 drops them, but does so within that second.
//  2. M410 goes without a line number, as only then does a build with no EMERGENCY_PARSER act on it ahead of the queue.
//  3. A move that was waiting for room is planned when the second is over. Another M410, sent during it, drops that
//     move before it starts.
//  4. The whole release follows, numbered and checksummed, and its echo is the proof.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/internal/sys/sleep"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
)

const (
	// ackTime is how long a stop is put off for an "ok". It is less than any gantry takes to brake.
	ackTime = 30 * time.Millisecond
	// followTime lets M410 begin. The emergency parser would take two for one, and would put M112 first.
	followTime = 250 * time.Millisecond
	// shutDownTime is how long the motors may step after "Printer halted".
	shutDownTime = 700 * time.Millisecond
	// secondStop is spelt so that a build with no emergency parser leaves it to the queue, right behind the waiting move.
	secondStop = "M 410"
)

// activity is the most that the controller may be doing.
type activity int

const (
	unknown activity = iota // it may be running an earlier host's lines
	resting                 // no move is planned or queued
	moving
	homing
	killed // it runs nothing more until it is reset
)

var errKilled = errors.New("Marlin has shut itself down; press the controller's reset button") //nolint:staticcheck // a name

// Halt stops the head and switches the magnet off.
func (c *controller) Halt(ctx context.Context) error {
	for _, line := range c.link.Backlog() {
		c.noteWhileHalting(c.observe(line))
	}
	var err error
	switch c.activity {
	case killed:
		return errKilled
	case homing:
		return c.kill(ctx)
	case unknown:
		err = c.dropMoves(ctx, true)
	case moving:
		err = c.dropMoves(ctx, c.switchOffFirst(ctx))
	case resting:
		err = c.synchronise(ctx, c.answerTime())
	}
	if err != nil {
		return err
	}
	return c.switchOff(ctx)
}

// kill stops homing, in which the magnet is off. It takes both commands: M410 may end one of the cycle's moves and
// let the rest run, and M112 lets the move in progress run on while it shuts down.
func (c *controller) kill(ctx context.Context) error {
	if err := c.link.Write("\nM410\n"); err != nil {
		return err
	}
	if err := c.followStop(ctx, "M112"); err != nil {
		return err
	}
	for deadline := time.Now().Add(c.answerTime()); c.activity != killed; {
		if _, err := c.read(ctx, deadline); err != nil {
			return err
		}
	}
	return sleep.For(ctx, shutDownTime)
}

// switchOffFirst lets the lines that take no time get through, and reports whether a move may be waiting for room.
func (c *controller) switchOffFirst(ctx context.Context) (moveWaits bool) {
	off := c.config.MagnetOff
	if len(c.unacked) <= 1 && !slices.ContainsFunc(c.unacked, takesTime) && len(off) == 1 && isSwitch(off[0]) {
		c.unacked = append(c.unacked, off[0])
		_ = c.link.Write(off[0] + "\n") // M410 will fail likewise
	}
	for deadline := time.Now().Add(ackTime); len(c.unacked) > 0 && !takesTime(c.unacked[0]); {
		r, err := c.read(ctx, deadline)
		if err != nil {
			break
		}
		c.noteWhileHalting(r)
	}
	return c.miscounted || slices.ContainsFunc(c.unacked, isMove)
}

func (c *controller) noteWhileHalting(r reply) {
	switch {
	case r.kind == replyOK && len(c.unacked) > 0:
		c.unacked = c.unacked[1:]
	case r.kind == replyResend:
		c.miscounted = true
	}
}

// takesTime reports whether a line may hold up the queue though the planner has room.
func takesTime(line string) bool { return !isMove(line) && !isSwitch(line) }

func isSwitch(line string) bool {
	words := gcode.Words(line)
	return len(words) > 0 && words[0].Letter == 'M' && slices.Contains([]float64{42, 106, 107}, words[0].Value)
}

func (c *controller) dropMoves(ctx context.Context, moveWaits bool) error {
	for range maxResends {
		if err := c.link.Write("\nM410\n"); err != nil {
			return err
		}
		if moveWaits {
			if err := c.followStop(ctx, secondStop); err != nil {
				return err
			}
		}
		if err := c.trySynchronise(ctx, c.answerTime()); !errors.Is(err, errDropped) {
			return err
		}
	}
	return errNoisy
}

func (c *controller) followStop(ctx context.Context, line string) error {
	if err := sleep.For(ctx, followTime); err != nil {
		return err
	}
	return c.link.Write(line + "\n")
}

// errDropped means that the controller has emptied its receive buffer, as it does after a bad line or a restart.
var errDropped = errors.New("the controller dropped a line")

// synchronise waits until the controller is at rest with nothing queued, and agrees the line number with it.
func (c *controller) synchronise(ctx context.Context, timeout time.Duration) error {
	for range maxResends {
		if err := c.trySynchronise(ctx, timeout); !errors.Is(err, errDropped) {
			return err
		}
	}
	return errNoisy
}

// trySynchronise numbers no line but M110, which runs once more from the queue and would rewind the count.
func (c *controller) trySynchronise(ctx context.Context, timeout time.Duration) error {
	c.number++
	token := doneToken(c.number)
	if err := c.link.Write("\nM400\n" + numbered(c.number, fmt.Sprint("M110 N", c.number)) + "M118 " + token + "\n"); err != nil {
		return err
	}
	for deadline, echoed := time.Now().Add(timeout), false; ; {
		r, err := c.read(ctx, deadline)
		switch {
		case echoed && (r.kind == replyOK || errors.Is(err, link.ErrQuiet)):
			c.activity, c.miscounted = resting, false
			return nil
		case err != nil:
			return err
		case r.kind == replyKilled:
			return errKilled
		case r.kind == replyResend, r.kind == replyStart:
			return errDropped
		case r.echoes(token):
			echoed, deadline = true, time.Now().Add(time.Second)
		}
	}
}

func (c *controller) switchOff(ctx context.Context) error {
	_, seconds := c.writer.PauseSeconds()
	_, err := c.run(ctx, exchange{lines: c.writer.Release(), timeout: driver.Timeout(c.config, answerSeconds+seconds)})
	return err
}

// Release lets the motors go. It leaves Z held, which may carry the magnet.
func (c *controller) Release(ctx context.Context) error {
	_, err := c.ask(ctx, "M84 X Y")
	return err
}
