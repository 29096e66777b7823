package testrig

import (
	"cmp"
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
		g.queue(to.Add(g.origin()))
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

// speed returns the speed of a move. On a CoreXY gantry the rate limit holds for each motor, and GRBL itself measures
// the feed along the motors' path.
func (g *grbl) speed(step physical.Point) float64 {
	feed, motorMM := g.feed, max(math.Abs(step.X), math.Abs(step.Y))
	if g.options.Machine.Gantry.CoreXY {
		motorMM = math.Abs(step.X) + math.Abs(step.Y)
		if g.options.Flavour == "" {
			feed /= math.Sqrt2
		}
	}
	limit := g.settings[110]
	if motorMM > 0 {
		limit *= step.Length() / motorMM
	}
	if g.rapid {
		return limit / 60
	}
	return min(feed, limit) / 60
}

func (g *grbl) queue(to physical.Point) {
	const roundingMM = 0.06
	m := move{to: to, speedMMS: g.speed(to.Sub(g.planned())), rapid: g.rapid}
	if low, high, ok := g.ends(); ok && max(low.X-to.X, low.Y-to.Y, to.X-high.X, to.Y-high.Y) > roundingMM {
		g.accident("the carriage was sent past the end of an axis, to %v", to)
	}
	if g.magnetOn {
		g.hardest.SpeedMMS = max(g.hardest.SpeedMMS, m.speedMMS)
		g.hardest.AccelerationMMS2 = max(g.hardest.AccelerationMMS2, g.settings[120], g.settings[121])
	}
	g.released = false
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
			if !g.options.NoFloodPin {
				g.coolant = code
			}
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
