package marlin

// Lines are numbered and checksummed, so Marlin runs each once and in order. An "ok" is therefore only a hint that
// there is room for more, and a false one does no harm. What proves that an exchange is done is the echo of its last
// line, which holds that line's number.
//
// A move is sent alone. M410 empties the planner but not the queue of commands, and a move that was waiting there
// would cut across the board. Marlin acknowledges a move as soon as it is planned, so its look-ahead still fills.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
)

const (
	// Marlin queues four lines, and without EMERGENCY_PARSER reads M410 only if there is room for it. Two lines leave
	// room for another host's probe as well.
	maxLines       = 2
	maxUrgentLines = 3
	maxBytes       = 110 // of its 128
	maxResends     = 20
	maxSaid        = 1000

	settleTime = 60 * time.Millisecond // in which the lines behind a bad one ask for it again
	busyTime   = 5 * time.Second       // that each "busy" grants, up to busyFactor times the time-out
	busyFactor = 3
)

var errNoisy = errors.New("the controller keeps asking for lines again; keep its cable away from the motors and the coil, and check backend.baud")

// exchange is a run of lines, and its progress.
type exchange struct {
	lines    []string
	timeout  time.Duration
	optional bool                  // a line may be unknown to the firmware
	due      map[int]time.Duration // how long after the first move a line may be sent
	// urgent counts the lines up to the last that switches the magnet off. Once sent, they run even if the host dies.
	urgent   int
	released func() // called once the line after those is acknowledged

	first       int // the number of the first line
	acked, sent int
	resends     int
	firstMove   time.Time
	pausedUntil time.Time
	echoed      bool
	said        []string
}

// run returns, once every line has been carried out, the rest of what the controller said meanwhile.
func (c *controller) run(ctx context.Context, e exchange) ([]string, error) {
	for _, line := range c.link.Backlog() {
		if r := c.observe(line); r.fault != nil {
			return nil, r.fault
		}
	}
	e.first, c.number = c.number+1, c.number+len(e.lines)+1
	token := doneToken(c.number)
	e.lines = append(e.lines, "M118 "+token)
	defer func() { c.unacked, c.miscounted = slices.Clone(e.lines[e.acked:e.sent]), e.resends > 0 }()
	deadline, latest := time.Now().Add(e.timeout), time.Now().Add(busyFactor*e.timeout)
	for {
		if err := c.send(ctx, &e); err != nil {
			return nil, err
		}
		r, err := c.read(ctx, e.wakeAt(deadline))
		switch {
		case errors.Is(err, link.ErrQuiet) && e.echoed, r.kind == replyOK && e.echoed:
			c.activity = resting
			return e.said, nil
		case errors.Is(err, link.ErrQuiet) && time.Now().Before(deadline):
		case errors.Is(err, link.ErrQuiet):
			return nil, fmt.Errorf("%w, or: %w", err, driver.Overdue(e.timeout))
		case err != nil:
			return nil, err
		case r.echoes(token):
			e.echoed, e.sent, deadline = true, len(e.lines), time.Now().Add(time.Second)
		case r.kind == replyBusy && time.Now().Before(latest) && time.Until(deadline) < busyTime:
			deadline = time.Now().Add(busyTime)
		default:
			if err := e.take(r); err != nil {
				return nil, err
			}
		}
	}
}

func doneToken(number int) string { return fmt.Sprintf("lodestone %d done", number) }

// send writes as many lines as there is room for, unless the call has been stopped.
func (c *controller) send(ctx context.Context, e *exchange) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if time.Now().Before(e.pausedUntil) {
		return nil
	}
	e.pausedUntil = time.Time{}
	var text strings.Builder
	for ; e.sent < len(e.lines) && e.hasRoom(); e.sent++ {
		line := e.lines[e.sent]
		if due := e.firstMove.Add(e.due[e.sent]); time.Now().Before(due) {
			e.pausedUntil = due
			break
		}
		if isMove(line) && e.firstMove.IsZero() {
			e.firstMove = time.Now()
		}
		if line == homeCommand {
			c.activity = homing
		} else if startsMotion(line) {
			c.activity = moving
		}
		text.WriteString(numbered(e.first+e.sent, line))
	}
	return c.link.Write(text.String())
}

// read returns the controller's next line.
func (c *controller) read(ctx context.Context, deadline time.Time) (reply, error) {
	line, err := c.link.Read(ctx, deadline)
	return c.observe(line), err
}

func (c *controller) observe(line string) reply {
	r := parse(line)
	r.line = line
	switch r.kind {
	case replyStart:
		c.activity = resting
	case replyKilled:
		c.activity = killed
	}
	return r
}

func (e *exchange) wakeAt(deadline time.Time) time.Time {
	if !e.pausedUntil.IsZero() && e.pausedUntil.Before(deadline) {
		return e.pausedUntil
	}
	return deadline
}

func (e *exchange) take(r reply) error {
	switch {
	case r.kind == replyOK:
		if e.acked = min(e.acked+1, e.sent); e.released != nil && e.acked > e.urgent && e.resends == 0 {
			e.released()
		}
	case r.kind == replyResend:
		return e.rewind(r.number)
	case r.kind == replyUnknownCommand && e.optional:
	case r.fault != nil:
		return r.fault
	case len(e.said) < maxSaid:
		e.said = append(e.said, r.line)
	}
	return nil
}

// rewind goes back to a line. The "ok" that usually follows the request is lost in the clamp to what has been sent.
func (e *exchange) rewind(number int) error {
	index := number - e.first
	if index < 0 || index > len(e.lines) {
		return driver.ErrRestarted
	}
	if e.resends++; e.resends > maxResends {
		return errNoisy
	}
	e.acked, e.sent, e.pausedUntil = index, index, time.Now().Add(settleTime)
	return nil
}

// hasRoom reports whether the next line may be sent. After a resend the count is unsure, so lines go one at a time.
func (e *exchange) hasRoom() bool {
	if e.sent == e.acked {
		return true
	}
	bytes, lines := 0, maxLines
	for i := e.acked; i <= e.sent; i++ {
		bytes += len(numbered(e.first+i, e.lines[i]))
	}
	if e.sent < e.urgent {
		lines = maxUrgentLines
	}
	return e.resends == 0 && e.sent-e.acked < lines && bytes <= maxBytes && !isMove(e.lines[e.sent]) && !isMove(e.lines[e.sent-1])
}

func isMove(line string) bool {
	return strings.HasPrefix(line, "G1 X") || strings.HasPrefix(line, "G0 X")
}

// startsMotion also holds for the user's commands, such as those that lift a magnet on Z.
func startsMotion(line string) bool {
	words := gcode.Words(line)
	return len(words) > 1 && words[0].Letter == 'G' && words[0].Value <= 3 &&
		slices.ContainsFunc(words[1:], func(w gcode.Word) bool { return w.Letter != 'F' })
}

func numbered(number int, line string) string {
	line = fmt.Sprintf("N%d %s", number, line)
	var sum byte
	for i := range len(line) {
		sum ^= line[i]
	}
	return fmt.Sprintf("%s*%d\n", line, sum)
}
