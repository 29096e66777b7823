package testrig

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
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
	braking bool
	reports int

	rapid            bool
	feed, power      float64
	spindle, coolant string
}

func newGRBL(r *Rig) *grbl {
	g := r.options.Machine.Gantry
	settings := map[int]float64{
		1: 255, 10: 1, 11: g.JunctionDeviationMM, 13: 0, 20: 0, 22: 0, 32: 0,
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
	if len(g.moves) > 0 && (!g.held || g.braking) {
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
	case g.dead, b >= 0x80:
	case b == '?':
		g.report()
	case b == '!':
		if !g.alarmed && !g.held {
			g.held, g.braking = true, len(g.moves) > 0
		}
	case b == '~':
		g.held = false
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
	case g.braking:
		state, g.braking = "Hold:1", false
	case g.held:
		state = "Hold:0"
	case len(g.moves) > 0:
		state = "Run"
	}
	at, offset := g.at.Sub(g.zero), ""
	if g.reports++; g.reports%10 == 1 {
		offset = "|WCO:0.000,0.000,0.000"
	}
	if g.settings[13] == 1 {
		at = at.Scale(1 / 25.4)
	}
	g.say("<%s|%s:%.3f,%.3f,0.000|FS:0,0%s>", state, []string{"WPos", "MPos"}[int(g.settings[10])&1], at.X, at.Y, offset)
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
		g.dropMoves()
		g.switchMagnet(false)
		g.dead, g.alarmed = true, true
		g.say("ALARM:1\r\n[MSG:Reset to continue]")
	case Restart:
		g.powerOn()
	case Abort:
		g.dropMoves()
		g.say("ok")
		g.reset()
	default:
		if code := g.execute(strings.TrimSpace(string(line))); code != 0 {
			g.say("error:%d", code)
		} else if g.waiting == nil {
			g.say("ok")
		}
	}
	return true
}

// execute returns GRBL's error code.
func (g *grbl) execute(line string) int {
	b, strict := readBlock(line)
	known := []string{"G0", "G1", "G4", "G21", "G54", "G90", "G94", "M3", "M4", "M5", "M8", "M9"}
	switch {
	case len(strings.ReplaceAll(line, " ", "")) > grblLineBytes:
		return 11
	case line == "":
		return 0
	case line[0] == '$':
		return g.system(line)
	case g.alarmed:
		return 9
	case !strict:
		return 2
	case slices.ContainsFunc(b.codes, func(code string) bool { return !slices.Contains(known, code) }):
		return 20
	}
	rapid, feed := b.has("G0") || g.rapid && !b.has("G1"), cmp.Or(b.values['F'], g.feed)
	to, moves := b.target(g.planned().Sub(g.zero))
	if !rapid && feed == 0 && (moves || b.has("G1")) {
		return 22
	}
	g.rapid, g.feed = rapid, feed
	switch {
	case moves:
		g.queue(move{to.Add(g.zero), g.speed(), rapid})
	case b.has("G4"):
		g.waiting = g.wait(math.Ceil(b.values['P']/0.05-1e-9) * 0.05)
	case b.has("M3", "M4", "M5", "M8", "M9"):
		g.waiting = func() bool {
			if !g.busy() {
				g.switchOutputs(b)
			}
			return !g.busy()
		}
	}
	return 0
}

func (g *grbl) speed() float64 {
	if g.rapid {
		return g.settings[110] / 60
	}
	return g.feed / 60
}

func (g *grbl) queue(m move) {
	g.waiting = func() bool {
		if len(g.moves) >= grblLookAhead {
			return false
		}
		g.moves = append(g.moves, m)
		return true
	}
}

func (g *grbl) switchOutputs(b block) {
	for _, code := range b.codes {
		switch code {
		case "M3", "M4", "M5":
			g.spindle = code
		case "M8", "M9":
			g.coolant = code
		}
	}
	if power, ok := b.values['S']; ok {
		g.power = power
	}
	g.switchMagnet(g.coolant == "M8" || g.spindle != "M5" && g.power > 0)
}

func (g *grbl) system(line string) int {
	switch {
	case line == "$G":
		g.say("[GC:%s G54 G17 G21 G90 G94 %s %s T0 F%g S%g]", map[bool]string{true: "G0", false: "G1"}[g.rapid], g.spindle, g.coolant, g.feed, g.power)
	case line == "$X":
		if g.alarmed {
			g.say("[MSG:Caution: Unlocked]")
		}
		g.alarmed = false
	case line == "$$":
		for _, number := range slices.Sorted(maps.Keys(g.settings)) {
			g.say("$%d=%g", number, g.settings[number])
		}
	case line == "$H" && g.settings[22] == 0:
		return 5
	case line == "$H":
		g.moves = []move{{speedMMS: g.speed(), rapid: true}}
		g.waiting = func() bool {
			if !g.busy() {
				g.zero, g.alarmed = physical.Point{}, false
			}
			return !g.busy()
		}
	case strings.Contains(line, "="), line == "$I":
		g.accident("%s wrote the EEPROM", line)
	default:
		return 3
	}
	return 0
}
