package assign

import (
	"cmp"
	"math"
	"slices"

	"lodestone/physical"
)

// BinGoals returns places on the bins' lines for a piece at a point, the nearest first: straight across from it, and every half
// square to each side of that, which is where the gaps between other pieces lead.
func BinGoals(m *physical.Machine, from physical.Point) []Goal {
	var goals []Goal
	for _, bin := range m.Bins {
		nearest, span := bin.Nearest(from), bin.To.Sub(bin.From)
		step := span.Scale(m.SquareMM / 2 / math.Max(span.Length(), 1e-9))
		for _, steps := range []float64{0, 1, -1, 2, -2, 3, -3, 5, -5} {
			goal := Goal{At: bin.Nearest(nearest.Add(step.Scale(steps))), Slot: InBin, Moves: true}
			if !slices.Contains(goals, goal) {
				goals = append(goals, goal)
			}
		}
	}
	slices.SortStableFunc(goals, func(a, b Goal) int { return cmp.Compare(from.Distance(a.At), from.Distance(b.At)) })
	return goals
}

// Handovers returns what only a person can do: take pieces off the table, and bring others back.
func (t *Task) Handovers() (remove, bring []physical.Handover) {
	for _, i := range t.Movers() {
		p, goal := t.From.Pieces[i], t.Goals[i]
		handover := physical.Handover{Index: i, Piece: p.Piece, From: p.At, To: goal.At}
		if goal.Slot == InHand {
			remove = append(remove, handover)
		} else if !t.fetchable(i) {
			handover.From = physical.OffTable
			bring = append(bring, handover)
		}
	}
	return remove, bring
}
