package grbl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
)

const (
	pollEvery     = 200 * time.Millisecond
	answerSeconds = 3 // for what a controller answers at once
)

// command is a line that earns one "ok".
type command struct {
	line  string
	modes *outputs // what the reply to $G must show before the "ok"
	done  func()
}

func plain(lines []string) []command {
	commands := make([]command, len(lines))
	for i, line := range lines {
		commands[i].line = line
	}
	return commands
}

// confirm asks whether the outputs are as the magnet's commands leave them.
func confirm(magnet []string) command {
	return command{line: "$G", modes: new(outputsAfter(magnet))}
}

// window counts the bytes that may still be in the controller's receive buffer, which overflows silently. Keeping
// it full feeds the look-ahead, and puts the command that switches the magnet off in the controller's hands early.
//
//	commands:  | acknowledged | sent: at most bufferBytes | unsent |
//	                          ^ acked                     ^ sent
type window struct {
	commands    []command
	acked, sent int
	freeBytes   int
	reported    *outputs // the reply to the oldest command, if that is $G
}

// fill returns as many unsent lines as there is room for.
func (w *window) fill() string {
	var text strings.Builder
	for ; w.sent < len(w.commands); w.sent++ {
		line := w.commands[w.sent].line + "\n" // CRLF would earn two "ok"s
		if len(line) > w.freeBytes {
			break
		}
		w.freeBytes -= len(line)
		text.WriteString(line)
	}
	return text.String()
}

// take matches a reply with the oldest command.
func (w *window) take(r reply) error {
	oldest := w.commands[w.acked]
	switch r.kind {
	case replyError:
		return refusal(oldest.line, r.text)
	case replyUnknown: // it may have been an error, and the lines behind an error still run
		return fmt.Errorf("the controller sent %.60q, which makes no sense; keep its cable away from the motors and the coil", r.text)
	case replyModes:
		if oldest.modes == nil {
			return nil // grblHAL and FluidNC can volunteer these
		}
		w.reported = new(outputsAfter([]string{r.text}))
	case replyOK:
		if oldest.modes != nil && w.reported == nil {
			return fmt.Errorf("the magnet's command is not confirmed: %w", driver.ErrMiscounted)
		}
		if oldest.modes != nil && !w.reported.agrees(*oldest.modes) {
			return errors.New("the controller took the magnet's command, but did not switch the output; " +
				"check that its firmware has a pin for it, and run `lodestone doctor`")
		}
		if oldest.done != nil {
			oldest.done()
		}
		w.acked, w.freeBytes, w.reported = w.acked+1, w.freeBytes+len(oldest.line)+1, nil
	}
	return nil
}

// bufferBytes is one less than the size of the firmware's receive buffer.
func (c *controller) bufferBytes() int {
	switch {
	case strings.HasPrefix(c.banner, "GrblHAL"):
		return 1023
	case strings.Contains(c.banner, "FluidNC"):
		return 255
	}
	return 127
}

func (c *controller) answerTime() time.Duration { return driver.Timeout(c.config, answerSeconds) }

// send streams lines that move nothing.
func (c *controller) send(ctx context.Context, lines ...string) error {
	return c.stream(ctx, plain(lines), c.answerTime(), c.answerTime())
}

// stream returns when every command has been acknowledged. Meanwhile it polls, to notice a controller that has
// fallen silent or been put on hold.
func (c *controller) stream(ctx context.Context, commands []command, timeout, silence time.Duration) error {
	w := window{commands: commands, freeBytes: c.bufferBytes()}
	heard := time.Now()
	deadline, poll := heard.Add(timeout), heard.Add(min(pollEvery, silence/4))
	for w.acked < len(commands) {
		if err := c.link.Write(w.fill()); err != nil {
			return err
		}
		r, err := c.next(ctx, poll)
		switch now := time.Now(); {
		case err == nil:
			heard, err = now, r.fault(commands[w.acked].line)
			if err == nil {
				err = w.take(r)
			}
		case !errors.Is(err, link.ErrQuiet):
		case now.After(deadline):
			err = driver.Overdue(timeout)
		case now.Sub(heard) > silence:
			err = silent()
		default:
			poll, err = now.Add(min(pollEvery, silence/4)), c.link.Write("?")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask fetches a status report while no line is outstanding.
func (c *controller) ask(ctx context.Context) error {
	const tries = 6 // a ? is lost if it arrives while a report is being written
	for range tries {
		if err := c.link.Write("?"); err != nil {
			return err
		}
		err := c.listen(ctx, time.Now().Add(c.answerTime()/tries), func(r reply) bool { return r.kind == replyStatus })
		if !errors.Is(err, link.ErrQuiet) {
			return err
		}
	}
	return silent()
}

// listen reads up to a wanted reply while no line is outstanding.
func (c *controller) listen(ctx context.Context, deadline time.Time, wanted func(reply) bool) error {
	for {
		r, err := c.next(ctx, deadline)
		if err != nil || wanted(r) {
			return err
		}
		if err := r.unasked(); err != nil {
			return err
		}
	}
}

// catchUp reads what has arrived between calls, and reports whether any of it was more than a status report.
func (c *controller) catchUp() (strange bool, err error) {
	for _, line := range c.link.Backlog() {
		r := parse(line)
		if err := r.unasked(); err != nil {
			return false, err
		}
		strange = strange || r.kind != replyStatus
	}
	return strange, nil
}

// next reads a reply, and notes what it says of the controller.
func (c *controller) next(ctx context.Context, deadline time.Time) (reply, error) {
	line, err := c.link.Read(ctx, deadline)
	if err != nil {
		return reply{}, err
	}
	r := parse(line)
	switch r.kind {
	case replyBanner:
		c.banner = r.text
	case replySetting:
		c.settings[r.setting] = r.value
	case replyStatus:
		c.status = r.status
		c.foundOn = c.foundOn || offAtReset(c.config.MagnetOff) && outputsAfter(c.config.MagnetOn).among(r.status.active)
		if r.status.offset != nil {
			c.offset = r.status.offset
		}
	}
	return r, nil
}

func silent() error {
	return fmt.Errorf("%w any more; check its cable and power, or raise backend.timeout_factor", link.ErrQuiet)
}
