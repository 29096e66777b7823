package bench

import (
	_ "embed"
	"slices"
	"strings"

	"lodestone/physical"
)

//go:embed games.txt
var playedGames string

// Nudging returns the share of a game's moves for which another piece is moved aside and put back.
func Nudging(m *physical.Machine) (float64, error) {
	var moves, nudging float64
	for line := range strings.Lines(playedGames) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		game, err := ParseLine(line)
		if err != nil {
			return 0, err
		}
		layout := m.StartLayout()
		for _, step := range game.Since(0) {
			plan, err := SafePlan(m, layout, step.Position().Placement())
			if err != nil {
				return 0, err
			}
			after := layout.AfterPlan(plan)
			if slices.ContainsFunc(plan.Drags, func(d physical.Drag) bool { return after.Pieces[d.Index] == layout.Pieces[d.Index] }) {
				nudging++
			}
			layout, moves = after, moves+1
		}
	}
	return nudging / moves, nil
}
