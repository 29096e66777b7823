package marlin

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

type replyKind int

const (
	replyOther replyKind = iota
	replyOK
	replyBusy
	replyResend
	replyStart
	replyUnknownCommand
	replyKilled
)

// reply is one line from the controller.
type reply struct {
	line   string
	kind   replyKind
	number int   // of the line to send again
	fault  error // if the line means that motion has gone wrong
}

// echoes reports whether this is the answer to M118 with a token. A build without M118 complains, which is as good.
func (r reply) echoes(token string) bool {
	return strings.Contains(r.line, token) || strings.Contains(r.line, `"M118"`)
}

const number = `(-?\d{1,9}(?:\.\d{1,9})?)`

var (
	resendPattern   = regexp.MustCompile(`^(?:Resend:|rs) *N?(\d{1,9})$`)
	positionPattern = regexp.MustCompile(`^X: *` + number + ` *Y: *` + number + `(?: |Z|$)`)
	fencePattern    = regexp.MustCompile(`Min: *X:? *` + number + ` +Y:? *` + number + `.*Max: *X:? *` + number + ` +Y:? *` + number)
	fenceOnPattern  = regexp.MustCompile(`(?i)M211 S1|Soft endstops: *on`)
	coreXYPattern   = regexp.MustCompile(`Count A: *-?\d+ *B:`)
	jerkPattern     = regexp.MustCompile(`M205 [^;]*X\d`)
	namePattern     = regexp.MustCompile(`FIRMWARE_NAME:(\S+(?: [\w.-]*\d[\w.-]*)?)`)
)

func parse(line string) reply {
	has := func(text string) bool { return strings.Contains(line, text) }
	if match := resendPattern.FindStringSubmatch(line); match != nil {
		n, _ := strconv.Atoi(match[1])
		return reply{kind: replyResend, number: n}
	}
	switch {
	case line == "ok", strings.HasPrefix(line, "ok "):
		return reply{kind: replyOK}
	case strings.HasSuffix(line, "start") && !has(" "): // perhaps after the noise of a restart
		return reply{kind: replyStart, fault: driver.ErrRestarted}
	case has("busy: paused"):
		return reply{fault: errors.New("the controller is paused; press its button, and leave it to Lodestone")}
	case has("busy:"):
		return reply{kind: replyBusy}
	case has("Unknown command"):
		return reply{kind: replyUnknownCommand, fault: fmt.Errorf(
			"the controller said %.80q; check magnet.on and magnet.off, and that the firmware is built with those commands", line)}
	case has("Last Line"): // a request to resend follows
	case has("endstops hit"):
		return reply{fault: errors.New("the head hit an endstop; check the travel in the machine file, and the calibration")}
	case strings.HasPrefix(line, "echo:Home") && has("irst"):
		return reply{fault: errors.New("the controller will not move before homing; set backend.home = true")}
	case has("Homing Failed"):
		return reply{kind: replyKilled, fault: errors.New(
			"homing found no endstop, and Marlin has shut itself down; check the switches with M119, and reset the controller")}
	case has("Printer halted"):
		return reply{kind: replyKilled, fault: fmt.Errorf("the controller said %.80q; put that right, and restart the controller", line)}
	case strings.HasPrefix(line, "Error:"), strings.HasPrefix(line, "!!"), has("Printer stopped"):
		return reply{fault: fmt.Errorf("the controller said %.80q; put that right, and restart the controller", line)}
	}
	return reply{}
}

// readPosition reads the reply to M114.
func readPosition(line string) (motion.Point, bool) {
	match := positionPattern.FindStringSubmatch(line)
	if match == nil {
		return motion.Point{}, false
	}
	return point(match[1], match[2]), true
}

func point(x, y string) (p motion.Point) {
	p.X, _ = strconv.ParseFloat(x, 64)
	p.Y, _ = strconv.ParseFloat(y, 64)
	return p
}

// fence is the software endstops.
type fence struct{ min, max motion.Point }

// readFence reads the reply to M211, and returns nil if they are off.
func readFence(said []string) *fence {
	text := strings.Join(said, " ")
	match := fencePattern.FindStringSubmatch(text)
	if match == nil || !fenceOnPattern.MatchString(text) {
		return nil
	}
	return &fence{point(match[1], match[2]), point(match[3], match[4])}
}

func (f *fence) holds(p motion.Point) bool {
	const roundingMM = 0.01
	return max(f.min.X-p.X, f.min.Y-p.Y, p.X-f.max.X, p.Y-f.max.Y) <= roundingMM
}

// firmwareName reads the reply to M115.
func firmwareName(said []string) string {
	if match := namePattern.FindStringSubmatch(strings.Join(said, "\n")); match != nil {
		return match[1]
	}
	return "a Marlin controller"
}
