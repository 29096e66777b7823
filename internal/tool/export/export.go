// Package export turns a list of positions into G-code, with the planner, the safety check and the writer that drive a
// real board. It touches no saved state.
package export

import (
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/board/safety"
	"lodestone/internal/chess/rules"
	"lodestone/internal/machine/gcode"
	"lodestone/pathing"
	"lodestone/physical"
)

// Program knows where the G-code so far has left the pieces.
type Program struct {
	machine        *physical.Machine
	planner        pathing.Planner
	writer         *gcode.Writer
	maxPliesPlayed int

	begun  bool
	head   physical.Point
	layout physical.Layout
	game   *rules.Game
}

// New returns a program that starts from the start position, with the head at (0, 0). As on a real board, a position
// that adds no more than so many plies to the last is reached by playing them one by one.
func New(m *physical.Machine, planner pathing.Planner, writer *gcode.Writer, maxPliesPlayed int) *Program {
	return &Program{
		machine: m, planner: planner, writer: writer, maxPliesPlayed: maxPliesPlayed,
		layout: m.StartLayout(), game: rules.NewGame(rules.Start()),
	}
}

// Reach returns the lines that get to a position, given as the arguments of a position command. The last starts with
// "; reached", and what a person must do is a comment at its turn. An error changes nothing.
func (p *Program) Reach(arguments string) (lines []string, err error) {
	game, err := rules.ParseGame(arguments, p.game)
	if err != nil {
		return nil, err
	}
	plans, layout, err := p.plan(game)
	if err != nil {
		return nil, err
	}
	if !p.begun {
		lines = p.writer.Preamble()
	}
	drags, seconds := 0, 0.0
	for _, plan := range plans {
		lines = append(lines, p.write(plan)...)
		drags, seconds = drags+len(plan.Drags), seconds+plan.Seconds
	}
	mark := []string{fmt.Sprintf("; reached drags %d seconds %.3f", drags, seconds)}
	for _, square := range plans[len(plans)-1].StandIns {
		mark = append(mark, "stand-in", square.String())
	}
	p.begun, p.layout, p.game = true, layout, game
	return append(lines, strings.Join(mark, " ")), nil
}

func (p *Program) plan(game *rules.Game) (plans []physical.Plan, layout physical.Layout, err error) {
	steps := []*rules.Game{game}
	if added := game.Ply() - p.game.Ply(); added > 0 && added <= p.maxPliesPlayed && game.Extends(p.game) {
		steps = game.Since(p.game.Ply())
	}
	layout = p.layout
	for _, step := range steps {
		plan, err := pathing.PlanWithHelp(p.machine, p.planner, layout, step.Position().Placement())
		if err == nil {
			err = safety.Check(p.machine, layout.Handed(plan.Remove...), plan.Drags)
		}
		if err != nil {
			return nil, layout, err
		}
		plans, layout = append(plans, plan), layout.AfterPlan(plan)
	}
	return plans, layout, nil
}

func (p *Program) write(plan physical.Plan) (lines []string) {
	ask := func(handovers []physical.Handover) {
		for _, h := range handovers {
			lines = append(lines, "; by hand: "+p.machine.DescribeHandover(h))
		}
	}
	ask(plan.Remove)
	for _, drag := range plan.Drags {
		lines = slices.Concat(lines, p.writer.Travel(p.head, drag.Path[0]), p.writer.Drag(drag.Path))
		p.head = drag.Path[len(drag.Path)-1]
	}
	ask(plan.Return)
	return lines
}
