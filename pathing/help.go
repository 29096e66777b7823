package pathing

import (
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/physical"
)

// PlanWithHelp is Plan with a person at hand, who takes away the pieces for which there is neither a slot nor a bin,
// and brings back those that are wanted and off the table. The gantry does all the rest. A real piece is asked for
// rather than have a pawn stand in. With nothing to ask, the result is the planner's own.
func PlanWithHelp(m *physical.Machine, planner Planner, from physical.Layout, want physical.Placement) (physical.Plan, error) {
	if !mayNeedHelp(m, from, want) {
		return planner.Plan(from, want)
	}
	task, err := assign.New(m, from, want)
	if err != nil {
		return physical.Plan{}, err
	}
	remove, bring := task.Handovers()
	if len(remove)+len(bring) == 0 {
		return planner.Plan(from, want)
	}
	for _, square := range task.StandIns {
		want[square] = physical.NewPiece(want[square].Colour(), physical.Pawn)
	}
	for _, handover := range bring {
		square, _ := m.SquareUnder(handover.To)
		want[square] = physical.NoPiece
	}
	plan, err := planner.Plan(from.Handed(remove...), want)
	if err != nil {
		return physical.Plan{}, err
	}
	plan.Remove, plan.Return, plan.StandIns = remove, bring, task.StandIns
	return plan, nil
}

// mayNeedHelp spares most moves the work of choosing their slots twice.
func mayNeedHelp(m *physical.Machine, from physical.Layout, want physical.Placement) bool {
	surplus := len(from.Pieces)
	for _, piece := range want {
		if piece != physical.NoPiece {
			surplus--
		}
	}
	roomForAll := len(m.Bins) > 0 || len(m.SlotColours) == 0 && surplus <= len(m.Slots)
	inDoubt := len(from.Doubts.Obstacles)+len(from.Doubts.Unknown) > 0
	return !roomForAll || inDoubt || slices.ContainsFunc(from.Pieces, func(p physical.Placed) bool { return !p.OnTable() })
}
