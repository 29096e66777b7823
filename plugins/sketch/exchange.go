package sketch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

const (
	backlogLines = 64
	busyPeriod   = 20 * time.Millisecond  // between two questions to a firmware that is still moving
	quietTime    = 100 * time.Millisecond // after which no reply is still on its way, even at 9600 baud
)

// controller is the conversation over one connection.
//
// A home-made firmware numbers no lines, so a reply is known only by its text and its turn. One command is therefore
// sent at a time, and the next only after its reply. A reply out of turn is a fault: had it been taken for the end of
// a move, the next move would have cut a corner.
type controller struct {
	*dialect
	port  *user
	lines chan string // those that the dialect knows
	owed  *pattern    // the reply that was awaited when a call was cancelled
	// atRest says that the firmware has greeted, and been sent no command since.
	atRest bool
}

func (c *controller) hear(line string) {
	if c.knows(line) {
		select {
		case c.lines <- line:
		default: // so many unasked lines are a fault already
		}
	}
}

// next returns the next line, or "" when the timer, which may be nil, fires.
func (c *controller) next(ctx context.Context, timer <-chan time.Time) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	select {
	case line := <-c.lines:
		return line, nil
	case <-timer:
		return "", nil
	case <-c.port.alive.Done():
		return "", context.Cause(c.port.alive)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// unexpected returns the fault that a line out of turn stands for.
func (c *controller) unexpected(line string) error {
	switch {
	case c.greeting.matches(line):
		return driver.ErrRestarted
	case c.failure.matches(line):
		return fmt.Errorf("the controller said %.100q", line)
	}
	return fmt.Errorf("the controller said %.100q out of turn; check the replies in backend.options, "+
		"and that no other program has the port open", line)
}

// pause waits, and watches for faults.
func (c *controller) pause(ctx context.Context, d time.Duration) error {
	line, err := c.next(ctx, time.After(d))
	if line != "" {
		return c.unexpected(line)
	}
	return err
}

// send runs commands in turn, and skips those that the firmware lacks. It returns the last place that was reported.
func (c *controller) send(ctx context.Context, commands ...command) (place *motion.Point, err error) {
	for _, command := range commands {
		if !command.exists() {
			continue
		}
		line, err := c.exchange(ctx, command)
		if err != nil {
			return nil, err
		}
		if command.reply.hasPlace() {
			place = new(c.toMM(command.reply.place(line)))
		}
	}
	return place, nil
}

func (c *controller) exchange(ctx context.Context, command command) (string, error) {
	for {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if len(c.lines) > 0 {
			return "", c.unexpected(<-c.lines)
		}
		c.atRest = false
		if err := c.port.write(command.text + c.lineEnd); err != nil || command.reply == nil {
			return "", err
		}
		line, err := c.next(ctx, nil)
		switch {
		case err != nil && ctx.Err() != nil:
			c.owed = command.reply
			return "", err
		case err != nil:
			return "", err
		case c.greeting.matches(line), c.failure.matches(line):
			return "", c.unexpected(line)
		case command == c.wait && c.busy.matches(line):
			if err := c.pause(ctx, busyPeriod); err != nil {
				return "", err
			}
		case command.reply.matches(line):
			return line, nil
		default:
			return "", c.unexpected(line)
		}
	}
}

// halt takes over a controller in any state, and returns nil once it is at rest with the magnet off.
//
// The stop and the magnet's commands go out together, with no wait for a reply. What comes back may answer something
// earlier, so it proves nothing. Once the controller has gone quiet the magnet is switched off again, in turn.
//
// A firmware that answers nothing but moves cannot be asked, and is given the time of its longest move.
func (c *controller) halt(ctx context.Context, longestMove time.Duration) error {
	confirm := append(slices.Clone(c.off), c.wait)
	var text strings.Builder
	var awaited []*pattern
	for _, command := range append([]command{c.stop}, confirm...) {
		if command.exists() {
			text.WriteString(command.text + c.lineEnd)
		}
		if command.reply != nil {
			awaited = append(awaited, command.reply)
		}
	}
	if c.owed != nil && !c.stop.exists() { // the move runs to its end
		awaited = append(awaited, c.owed)
	}
	c.owed = nil
	if err := c.port.write(text.String()); err != nil {
		return err
	}
	quiet := quietTime
	if len(awaited) == 0 && !c.atRest {
		quiet = longestMove
	}
	if err := c.skipReplies(ctx, awaited, quiet); err != nil {
		return err
	}
	_, err := c.send(ctx, confirm...)
	return err
}

// skipReplies reads until each of the replies has come, and then no more do.
func (c *controller) skipReplies(ctx context.Context, awaited []*pattern, quietFor time.Duration) error {
	for {
		var quiet <-chan time.Time
		if len(awaited) == 0 {
			quiet = time.After(quietFor)
		}
		line, err := c.next(ctx, quiet)
		if line == "" {
			return err
		}
		awaited = slices.DeleteFunc(awaited, func(p *pattern) bool {
			return p.matches(line) || p == c.wait.reply && c.busy.matches(line)
		})
	}
}
