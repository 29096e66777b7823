package doctor

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"lodestone/internal/machine/config"
	"lodestone/internal/tool/bench"
	"lodestone/pathing"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// Geometry plans sample games and resets, and names the key to change if a piece gets stuck. It moves nothing, and
// takes about a second.
func Geometry(c *config.Config) []motion.Finding {
	m := c.Machine
	findings := []motion.Finding{planSamples(m)}
	if fix := lagMarginFix(m); fix != "" && findings[0].Fix != fix {
		const message = "the magnet cannot lead a piece on to the outermost squares, slots or bins from every side, so one may get stuck"
		findings = append(findings, warning(message, fix))
	}
	return append(findings, storage(m)...)
}

func planSamples(m *physical.Machine) motion.Finding {
	summary, stuck := bench.Sample(m)
	if stuck != nil {
		return problem(stuck.Error(), remedy(m, stuck.From, stuck.Want))
	}
	return fine("planned %d sample games: %.1f s a move, and %.0f s a reset", bench.SampleGames, summary.MoveSeconds, summary.ResetSeconds)
}

// remedy lifts one limit of the machine at a time, the likeliest first, and names the one that lets a plan be made.
func remedy(m *physical.Machine, from physical.Layout, want physical.Placement) string {
	for _, change := range []struct {
		applies bool
		lift    func(*physical.Machine)
		fix     string
	}{
		{true, func(m *physical.Machine) { m.Magnet.MaxOnSeconds = 0 }, "raise magnet.max_on_s if the coil can bear it, or shorten magnet.grab_ms"},
		{lagMarginFix(m) != "", func(m *physical.Machine) { m.Gantry.Min, m.Gantry.Max = travelForLag(m) }, lagMarginFix(m)},
		{m.Magnet.KeepOutMM > 0, func(m *physical.Machine) { m.Magnet.KeepOutMM = 0 }, "lower magnet.keep_out_mm, which takes a narrower or a weaker magnet"},
		{len(m.Bins) > 0, func(m *physical.Machine) { m.Bins = nil }, "move the bin (from_mm and to_mm): it is hard to reach, or in the way of other pieces"},
		{m.Magnet.LagMM > 0, func(m *physical.Machine) { m.Magnet.LagMM = 0 }, "lower magnet.lag_mm, which takes a stronger magnet or less friction"},
		{m.ClearanceMM > 0, func(m *physical.Machine) { m.ClearanceMM = 0 }, "lower pieces.clearance_mm"},
	} {
		if !change.applies {
			continue
		}
		lifted := *m
		change.lift(&lifted)
		if _, err := bench.SafePlan(&lifted, from, want); err == nil {
			return change.fix
		}
	}
	return "leave more room to pass: a wider travel (gantry.min_mm and gantry.max_mm), or narrower bases (pieces.base_mm)"
}

// travelForLag returns the machine's travel, widened until it is the lag beyond every place where a piece is put down.
func travelForLag(m *physical.Machine) (low, high physical.Point) {
	places := append(slices.Clone(m.Slots), m.Centre(0), m.Centre(physical.Squares-1))
	for _, bin := range m.Bins {
		places = append(places, bin.From.Add(bin.To).Scale(0.5))
	}
	low, high, lagMM := m.Gantry.Min, m.Gantry.Max, m.Magnet.LagMM
	for _, p := range places {
		low = physical.Point{X: min(low.X, p.X-lagMM), Y: min(low.Y, p.Y-lagMM)}
		high = physical.Point{X: max(high.X, p.X+lagMM), Y: max(high.Y, p.Y+lagMM)}
	}
	return low, high
}

// lagMarginFix says how to make room for the lag, or nothing if there is room.
func lagMarginFix(m *physical.Machine) string {
	low, high := travelForLag(m)
	g := m.Gantry
	up := func(mm float64) float64 { return math.Ceil(mm*100-1e-6) / 100 }
	down := func(mm float64) float64 { return math.Floor(mm*100+1e-6) / 100 }
	var keys []string
	if !g.Reaches(low) {
		keys = append(keys, fmt.Sprintf("gantry.min_mm to [%g, %g]", down(low.X), down(low.Y)))
	}
	if !g.Reaches(high) {
		keys = append(keys, fmt.Sprintf("gantry.max_mm to [%g, %g]", up(high.X), up(high.Y)))
	}
	if keys == nil {
		return ""
	}
	marginMM := m.Magnet.LagMM - max(g.Min.X-low.X, g.Min.Y-low.Y, high.X-g.Max.X, high.Y-g.Max.Y)
	return fmt.Sprintf("set %s, if the head can go that far; if not, magnet.lag_mm must come down to %g",
		strings.Join(keys, " and "), down(marginMM))
}

// storage says when a person will be asked to take captured pieces away.
func storage(m *physical.Machine) []motion.Finding {
	layout, _, err := pathing.Arrange(m, m.StartLayout(), bench.Kings)
	if err != nil {
		return nil
	}
	lacking := len(slices.DeleteFunc(layout.Pieces, physical.Placed.OnTable))
	switch {
	case lacking == 0:
		return nil
	case len(m.Bins) > 0:
		return []motion.Finding{{Message: "captured pieces that find no slot go in a bin, and you will be asked to bring them back"}}
	}
	message := fmt.Sprintf("in a long game up to %d of the captured pieces find no slot, and you will be asked to take them away", lacking)
	return []motion.Finding{warning(message, "add [[storage]] or a [[bin]] to the machine file")}
}
