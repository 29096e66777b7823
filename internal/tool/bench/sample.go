package bench

import (
	"fmt"

	"lodestone/internal/board/safety"
	"lodestone/pathing"
	"lodestone/physical"
)

// SampleGames is how many games Sample plans.
const SampleGames = 2

// Kings is the placement with the most pieces off the board.
var Kings = physical.Placement{4: 'K', 60: 'k'}

// Summary is how a machine plays.
type Summary struct {
	MoveSeconds, ResetSeconds float64
}

// StuckError is a stage that cannot be planned.
type StuckError struct {
	Stage
	From physical.Layout
	Err  error
}

func (e *StuckError) Error() string {
	return fmt.Sprintf("a sample %v cannot be planned: %v", e.Kind, e.Err)
}

// Sample plans some games with their resets, and then takes all but the kings off the board and back.
func Sample(m *physical.Machine) (Summary, *StuckError) {
	var stages []Stage
	for _, game := range Generate(1, SampleGames) {
		stages = append(stages, Stages(game)...)
	}
	var count, seconds [Setup + 1]float64
	layout := m.StartLayout()
	for _, stage := range append(stages, Stage{Setup, Kings}, Stage{Setup, physical.StartPlacement()}) {
		plan, err := SafePlan(m, layout, stage.Want)
		if err != nil {
			return Summary{}, &StuckError{stage, layout, err}
		}
		layout = layout.AfterPlan(plan)
		count[stage.Kind]++
		seconds[stage.Kind] += plan.Seconds
	}
	return Summary{seconds[Move] / count[Move], seconds[Reset] / count[Reset]}, nil
}

// SafePlan returns the fast planner's plan, if it passes the safety check.
func SafePlan(m *physical.Machine, from physical.Layout, want physical.Placement) (physical.Plan, error) {
	planner, err := pathing.NewPlanner("fast", m)
	if err != nil {
		return physical.Plan{}, err
	}
	plan, err := pathing.PlanWithHelp(m, planner, from, want)
	if err != nil {
		return plan, err
	}
	return plan, safety.Check(m, from.Handed(plan.Remove...), plan.Drags)
}
