package testrig

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"strings"

	"lodestone/physical"
)

const (
	grblBufferBytes = 128
	grblLineBytes   = 79
	grblLookAhead   = 15
)

// grbl follows GRBL 1.1h.
type grbl struct {
	*Rig
	settings map[int]float64

	rx      []byte
	waiting func() bool // finishes the line in hand, once it can
	alarmed bool
	dead    bool // until a reset
	door    bool
	reports int

	rapid            bool
	feed, power      float64
	spindle, coolant string
}

func newGRBL(r *Rig) *grbl {
	g := r.options.Machine.Gantry
	settings := map[int]float64{
		1: 255, 130: 620, 131: 420, 10: 1, 11: g.JunctionDeviationMM, 13: 0, 20: 0, 22: 0, 32: 0,
		110: g.SpeedMMS * 60, 111: g.SpeedMMS * 60, 120: g.AccelerationMMS2, 121: g.AccelerationMMS2,
	}
	if r.options.Homing {
		settings[22] = 1
	}
	maps.Copy(settings, r.options.Settings)
	return &grbl{Rig: r, settings: settings}
}

func (g *grbl) powerOn() {
	g.zero, g.waiting, g.alarmed = g.at, nil, g.settings[22] == 1
	g.dropMoves()
	g.reset()
}

func (g *grbl) reset() {
	if len(g.moves) > 0 && (!g.held || g.braking > 0) {
		g.alarmed = true
		g.say("ALARM:3")
	}
	if g.waiting != nil {
		g.say("ok") // an aborted line is still acknowledged
	}
	g.dropMoves()
	*g = grbl{Rig: g.Rig, settings: g.settings, alarmed: g.alarmed, rapid: true, spindle: "M5", coolant: "M9"}
	g.switchMagnet(false)
	g.say("")
	g.say("%s", cmp.Or(g.options.Banner, "Grbl 1.1h ['$' for help]"))
	if g.alarmed {
		g.say("[MSG:'$H'|'$X' to unlock]")
	}
}

func (g *grbl) receive(b byte) {
	switch {
	case b == 0x18:
		g.reset()
	case b == 0x84 && !g.dead:
		g.door = true
		g.hold()
		g.say("[MSG:Check Door]")
	case g.dead, b >= 0x80:
	case b == '?':
		g.report()
	case b == '!':
		if !g.alarmed {
			g.hold()
		}
	case b == '~':
		g.held, g.door = false, false
	case len(g.rx) == grblBufferBytes:
		g.accident("the receive buffer overflowed")
	case b == '\r':
		g.rx = append(g.rx, '\n')
	default:
		g.rx = append(g.rx, b)
	}
}

func (g *grbl) report() {
	state := "Idle"
	switch {
	case g.alarmed:
		state = "Alarm"
	case g.door && g.braking > 0:
		state = "Door:2"
	case g.door:
		state = "Door:0"
	case g.braking > 0:
		state = "Hold:1"
	case g.held:
		state = "Hold:0"
	case len(g.moves) > 0:
		state = "Run"
	}
	field := func(name string, p physical.Point) string {
		if g.settings[13] == 1 {
			p = p.Scale(1 / 25.4)
		}
		return fmt.Sprintf("|%s:%.4f,%.4f,0.000", name, p.X, p.Y)
	}
	fields := field("MPos", g.at.Sub(g.zero)) + "|FS:0,0"
	if int(g.settings[10])&1 == 0 {
		fields = field("WPos", g.at.Sub(g.origin())) + "|FS:0,0"
	}
	if g.reports++; g.reports%10 == 1 {
		fields += field("WCO", g.options.WorkOffset)
	}
	g.say("<%s%s>", state, fields)
}

// origin is where the (0, 0) of G-code is on the carriage.
func (g *grbl) origin() physical.Point { return g.zero.Add(g.options.WorkOffset) }

// trip raises an alarm that answers nothing until a reset.
func (g *grbl) trip(alarm int) {
	g.dropMoves()
	g.switchMagnet(false)
	g.dead, g.alarmed, g.waiting = true, true, func() bool { return false }
	g.say("ALARM:%d\r\n[MSG:Reset to continue]", alarm)
}

func (g *grbl) next() bool {
	if g.dead {
		return false
	}
	if g.waiting != nil {
		if !g.waiting() {
			return false
		}
		g.waiting = nil
		g.say("ok")
		return true
	}
	line, rest, whole := bytes.Cut(g.rx, []byte("\n"))
	if !whole {
		return false
	}
	if g.rx = rest; g.held {
		g.waiting = func() bool { return !g.held }
		return true
	}
	switch g.take(string(line)) {
	case Error:
		g.say("error:20")
	case Alarm:
		g.trip(1)
	case Restart:
		g.powerOn()
	case Abort:
		g.dropMoves()
		g.say("ok")
		g.reset()
	default:
		if code := g.execute(strings.TrimSpace(string(line))); code > 0 {
			g.say("error:%d", code)
		} else if code == 0 && g.waiting == nil {
			g.say("ok")
		}
	}
	return true
}
