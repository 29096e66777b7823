package testrig

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"lodestone/physical"
)

const (
	marlinBufferBytes = 128
	marlinCommands    = 4
	marlinLookAhead   = 15
)

// marlin follows Marlin 2 as built without the emergency parser.
type marlin struct {
	*Rig
	rx       []byte
	commands []string    // the first is in hand
	waiting  func() bool // finishes it, once it can
	last     int         // line number
	feed     float64
	killed   bool
}

func (m *marlin) powerOn() {
	m.dropMoves()
	m.switchMagnet(false)
	*m = marlin{Rig: m.Rig, feed: 1500}
	m.zero = m.at
	m.say("start\r\nMarlin 2.1.2\r\necho: Free Memory: 5000  PlannerBufferBytes: 1200")
}

func (m *marlin) receive(b byte) {
	if len(m.rx) < marlinBufferBytes {
		m.rx = append(m.rx, b)
	} else if !m.killed {
		m.accident("the receive buffer overflowed")
	}
}

func (m *marlin) next() bool {
	if m.killed {
		return false
	}
	if line, rest, whole := bytes.Cut(m.rx, []byte("\n")); whole && len(m.commands) < marlinCommands {
		m.rx = rest
		m.accept(strings.TrimSpace(string(line)))
		return true
	}
	if len(m.commands) == 0 {
		return false
	}
	if m.waiting == nil {
		m.waiting = m.execute(m.commands[0])
		return true
	}
	if !m.waiting() {
		return false
	}
	m.commands, m.waiting = m.commands[1:], nil
	m.say("ok")
	return true
}

var numberedPattern = regexp.MustCompile(`^(N(\d+) ?([^*]*))(?:\*(\d+))?$`)

func (m *marlin) accept(line string) {
	command := line
	match := numberedPattern.FindStringSubmatch(line)
	if match != nil {
		command = match[3]
	}
	if line == "" {
		return
	}
	fault := m.take(command)
	if match != nil && !m.checkNumbering(match, fault) {
		return
	}
	switch fault {
	case Error:
		command = "M9999"
	case Alarm: // which leaves the magnet as it is
		m.dropMoves()
		m.killed = true
		m.say("Error:Printer halted. kill() called!")
	case Restart:
		m.powerOn()
		return
	case Abort:
		m.dropMoves()
		m.say("echo:endstops hit:  X:0.00")
	}
	if line == "M410" {
		m.dropMoves()
	}
	m.commands = append(m.commands, command)
}

func (m *marlin) checkNumbering(match []string, fault Fault) bool {
	var sum byte
	for _, b := range []byte(match[1]) {
		sum ^= b
	}
	number, _ := strconv.Atoi(match[2])
	var complaint string
	switch {
	case number != m.last+1 && !strings.HasPrefix(match[3], "M110"):
		complaint = "Line Number is not Last Line Number+1"
	case match[4] == "":
		complaint = "No Checksum with line number"
	case match[4] != strconv.Itoa(int(sum)), fault == Resend, fault == BareResend:
		complaint = "checksum mismatch"
	default:
		m.last = number
		return true
	}
	m.rx = nil
	if m.say("Error:%s, Last Line: %d\r\nResend: %d", complaint, m.last, m.last+1); fault != BareResend {
		m.say("ok")
	}
	return false
}

// execute starts a command, and returns the test of whether it is done.
func (m *marlin) execute(command string) func() bool {
	b, _ := readBlock(command)
	g, rested := m.options.Machine.Gantry, func() bool { return !m.busy() }
	switch code, arguments, _ := strings.Cut(command, " "); code {
	case "G0", "G1":
		return m.queue(b)
	case "G4":
		return m.wait(b.values['P'] / 1000)
	case "M400":
		return rested
	case "G28":
		m.moves, m.zero = append(m.moves, move{speedMMS: g.SpeedMMS, rapid: true}), physical.Point{}
		return rested
	case "M410":
		m.dropMoves()
	case "M42", "M106", "M107": // ahead of the queued moves
		m.switchMagnet(code != "M107" && b.values['S'] > 0)
	case "M114":
		at := m.planned().Sub(m.zero)
		m.say("X:%.2f Y:%.2f Z:0.00 E:0.00 Count X:%.0f Y:%.0f Z:0", at.X, at.Y, at.X*80, at.Y*80)
	case "M115":
		m.say("FIRMWARE_NAME:Marlin 2.1.2 (Dec 25 2026) PROTOCOL_VERSION:1.0\r\nCap:EMERGENCY_PARSER:0")
	case "M118":
		m.say("%s", arguments)
	case "M211":
		m.say("  M211 S1 ; ON\r\n  Min:  X%.2f Y%.2f Z0.00   Max:  X%.2f Y%.2f Z200.00", g.Min.X, g.Min.Y, g.Max.X, g.Max.Y)
	case "M503":
		m.say("echo:  M203 X%[1]g Y%[1]g Z5.00\r\necho:  M201 X%[2]g Y%[2]g Z100.00\r\necho:  M204 P3000.00 R3000.00 T3000.00\r\n"+
			"echo:; Advanced (B<min_segment_time_us> J<junc_dev>):\r\necho:  M205 B20000.00 S0.00 T0.00 J%[3]g",
			g.SpeedMMS, g.AccelerationMMS2, g.JunctionDeviationMM)
	case "M500":
		m.accident("M500 wrote the EEPROM")
	case "G21", "G90", "M84", "M110":
	default:
		m.say("echo:Unknown command: %q", command)
	}
	return func() bool { return true }
}

func (m *marlin) queue(b block) func() bool {
	if feed := b.values['F']; feed > 0 {
		m.feed = feed
	}
	to, moves := b.target(m.planned().Sub(m.zero))
	return func() bool {
		if len(m.moves) >= marlinLookAhead {
			return false
		}
		if moves {
			m.moves = append(m.moves, move{to.Add(m.zero), m.feed / 60, b.has("G0")})
		}
		return true
	}
}
