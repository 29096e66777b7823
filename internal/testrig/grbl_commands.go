package testrig

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"lodestone/physical"
)

// execute returns GRBL's error code, or -1 if the line has been answered.
func (g *grbl) execute(line string) int {
	b, strict := readBlock(line)
	known := []string{"G0", "G1", "G4", "G21", "G54", "G90", "G94", "M2", "M3", "M4", "M5", "M8", "M9"}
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
	to, moves := b.target(g.planned().Sub(g.origin()))
	if !rapid && feed == 0 && (moves || b.has("G1")) {
		return 22
	}
	g.rapid, g.feed = rapid, feed
	switch {
	case moves && g.beyondLimits(to.Add(g.options.WorkOffset)):
		g.trip(2)
	case moves:
		g.queue(move{to.Add(g.origin()), g.speed(), rapid})
	case b.has("G4"):
		g.waiting = g.wait(math.Ceil(b.values['P']/0.05-1e-9) * 0.05)
	case b.has("M2", "M3", "M4", "M5", "M8", "M9"):
		g.waiting = func() bool {
			if !g.busy() {
				g.switchOutputs(b)
			}
			return !g.busy()
		}
	}
	return 0
}

func (g *grbl) beyondLimits(p physical.Point) bool {
	return g.settings[20] == 1 && (max(p.X, p.Y) > 0 || p.X < -g.settings[130] || p.Y < -g.settings[131])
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
		case "M2":
			g.spindle, g.coolant = "M5", "M9"
			g.say("[MSG:Pgm End]")
		}
	}
	if power, ok := b.values['S']; ok {
		g.power = power
	}
	dark := g.settings[32] == 1 && (g.rapid || g.spindle == "M4") // laser mode
	g.switchMagnet(g.coolant == "M8" || g.spindle != "M5" && g.power > 0 && !dark)
}

func (g *grbl) system(line string) int {
	switch {
	case line == "$G":
		g.say("[GC:%s G54 G17 G21 G90 G94 %s %s T0 F%g S%g]", map[bool]string{true: "G0", false: "G1"}[g.rapid], g.spindle, g.coolant, g.feed, g.power)
	case len(g.moves) > 0:
		return 8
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
	case line == "$H" && g.options.HomesZ:
		g.say("ALARM:9")
		g.alarmed, g.waiting = true, func() bool { return false }
		g.reset()
		return -1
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
