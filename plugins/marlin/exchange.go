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

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
)

const (
	mostLines   = 3   // of the four that Marlin queues, which leaves room for M410
	mostBytes   = 110 // of its 128
	mostResends = 20
	mostSaid    = 1000

	settleTime = 60 * time.Millisecond // in which the lines behind a bad one ask for it again
	busyTime   = 5 * time.Second       // that each "busy" grants, up to busyFactor times the time-out
	busyFactor = 3
)

// exchange is a run of lines, and its progress.
type exchange struct {
	lines         []string
	timeout       time.Duration
	halting       bool // replies to earlier lines may still come, and none of them matters
	optional      bool // a line may be unknown to the firmware
	released      func()
	releasedAfter int // lines

	first       int // the number of the first line
	acked, sent int
	resends     int
	pausedUntil time.Time
	echoed      bool
	said        []string
}

// run returns, once every line has been carried out, the rest of what the controller said meanwhile.
func (c *controller) run(ctx context.Context, e exchange) ([]string, error) {
	for _, line := range c.link.Backlog() {
		if r := parse(line); r.fault != nil && !e.halting {
			return nil, r.fault
		}
	}
	e.first, c.number = c.number+1, c.number+len(e.lines)+1
	token := fmt.Sprintf("lodestone %d done", c.number)
	e.lines = append(e.lines, "M118 "+token)
	deadline, latest := time.Now().Add(e.timeout), time.Now().Add(busyFactor*e.timeout)
	for {
		if err := c.link.Write(e.fill()); err != nil {
			return nil, err
		}
		line, err := c.link.Read(ctx, e.wakeAt(deadline))
		r := parse(line)
		switch {
		case errors.Is(err, link.ErrQuiet) && e.echoed, r.kind == replyOK && e.echoed:
			return e.said, nil
		case errors.Is(err, link.ErrQuiet) && time.Now().Before(deadline):
		case errors.Is(err, link.ErrQuiet):
			return nil, fmt.Errorf("%w, or: %w", err, driver.Overdue(e.timeout))
		case err != nil:
			return nil, err
		case strings.Contains(line, token), strings.Contains(line, `"M118"`): // a build without M118 complains, as good as an echo
			e.echoed, e.sent, deadline = true, len(e.lines), time.Now().Add(time.Second)
		case r.kind == replyBusy && time.Now().Before(latest) && time.Until(deadline) < busyTime:
			deadline = time.Now().Add(busyTime)
		default:
			if err := e.take(r, line); err != nil {
				return nil, err
			}
		}
	}
}

func (e *exchange) wakeAt(deadline time.Time) time.Time {
	if !e.pausedUntil.IsZero() && e.pausedUntil.Before(deadline) {
		return e.pausedUntil
	}
	return deadline
}

func (e *exchange) take(r reply, line string) error {
	switch {
	case r.kind == replyOK:
		if e.acked = min(e.acked+1, e.sent); e.released != nil && e.acked >= e.releasedAfter && e.resends == 0 {
			e.released()
		}
	case r.kind == replyResend:
		return e.rewind(r.number)
	case r.kind == replyStart && e.halting:
		return e.rewind(e.first)
	case r.kind == replyUnknownCommand && e.optional:
	case r.fault != nil && (!e.halting || r.kind == replyUnknownCommand && e.names(line)):
		return r.fault
	case len(e.said) < mostSaid:
		e.said = append(e.said, line)
	}
	return nil
}

func (e *exchange) names(line string) bool {
	return slices.ContainsFunc(e.lines[1:], func(own string) bool { return strings.Contains(line, own) })
}

// rewind goes back to a line. The "ok" that usually follows the request is lost in the clamp to what has been sent.
func (e *exchange) rewind(number int) error {
	index := number - e.first
	if index < 0 || index > len(e.lines) {
		if !e.halting {
			return driver.Restarted()
		}
		index = 0
	}
	if e.resends++; e.resends > mostResends {
		return errors.New("the controller keeps asking for lines again; keep its cable away from the motors and the coil, and check backend.baud")
	}
	e.acked, e.sent, e.pausedUntil = index, index, time.Now().Add(settleTime)
	return nil
}

// fill returns as many unsent lines as there is room for. After a resend the count is unsure, so that is one.
func (e *exchange) fill() string {
	if time.Now().Before(e.pausedUntil) {
		return ""
	}
	e.pausedUntil = time.Time{}
	var text strings.Builder
	for ; e.sent < len(e.lines); e.sent++ {
		bytes := 0
		for i := e.acked; i <= e.sent; i++ {
			bytes += len(numbered(e.first+i, e.lines[i]))
		}
		full := e.resends > 0 || e.sent-e.acked >= mostLines || bytes > mostBytes
		if e.sent > e.acked && (full || isMove(e.lines[e.sent]) || isMove(e.lines[e.sent-1])) {
			break
		}
		text.WriteString(numbered(e.first+e.sent, e.lines[e.sent]))
	}
	return text.String()
}

func isMove(line string) bool {
	return strings.HasPrefix(line, "G1 X") || strings.HasPrefix(line, "G0 X")
}

func numbered(number int, line string) string {
	line = fmt.Sprintf("N%d %s", number, line)
	var sum byte
	for i := range len(line) {
		sum ^= line[i]
	}
	return fmt.Sprintf("%s*%d\n", line, sum)
}
