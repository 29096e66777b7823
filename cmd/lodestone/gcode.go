package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"lodestone/internal/board"
	"lodestone/internal/calibration"
	"lodestone/internal/gantry"
	"lodestone/internal/gcode"
	"lodestone/internal/rules"
	"lodestone/internal/safety"
	"lodestone/pathing"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

type gcodeCommand struct {
	machineFlag
	plannerFlag
}

// gcodeProgram is the G-code printed so far, and where it has left the pieces.
type gcodeProgram struct {
	machine *physical.Machine
	planner pathing.Planner
	writer  *gcode.Writer
	out     *bufio.Writer
	layout  physical.Layout
	game    *rules.Game
}

func (c *gcodeCommand) Run(env *environment) error {
	config, planner, err := c.planner(env, c.machineFlag)
	if err != nil {
		return err
	}
	p := gcodeProgram{
		machine: config.Machine, planner: planner, layout: config.Machine.StartLayout(), game: rules.NewGame(rules.Start()),
		writer: gcode.NewWriter(gcode.GRBL, gantry.Settings(config, calibration.None(config.Machine))),
		out:    bufio.NewWriter(os.Stdout),
	}
	preamble := p.writer.Preamble()
	return eachLine(os.Stdin, rules.LongestGameBytes, func(line string) error {
		arguments, ok := strings.CutPrefix(line, "position")
		if !ok {
			return fmt.Errorf("expected a position command, not %.40q", line)
		}
		lines, err := p.reach(arguments)
		if err != nil {
			return err
		}
		for _, line := range append(preamble, lines...) {
			fmt.Fprintln(p.out, line)
		}
		preamble = nil
		return p.out.Flush()
	})
}

// reach returns the G-code that gets to a position. As on a real board, a few more moves are played one by one.
func (p *gcodeProgram) reach(arguments string) ([]string, error) {
	game, err := rules.ParseGame(arguments, p.game)
	if err != nil {
		return nil, err
	}
	steps := []*rules.Game{game}
	if added := game.Ply() - p.game.Ply(); added > 0 && added <= board.MostPliesPlayed && game.Extends(p.game) {
		steps = game.Since(p.game.Ply())
	}
	layout := p.layout
	var drags []physical.Drag
	var standIns []physical.Square
	for _, step := range steps {
		plan, err := p.planner.Plan(layout, step.Position().Placement())
		if err != nil {
			return nil, err
		}
		if err := safety.Check(p.machine, layout, plan.Drags); err != nil {
			return nil, err
		}
		layout, drags, standIns = layout.After(plan.Drags...), append(drags, plan.Drags...), plan.StandIns
	}
	var lines []string
	for _, drag := range drags {
		path := make([]motion.Point, len(drag.Path))
		for i, point := range drag.Path {
			path[i] = motion.Point(point)
		}
		lines = append(append(lines, p.writer.Travel(path[0])...), p.writer.Drag(path)...)
	}
	mark := []string{fmt.Sprintf("; reached drags %d seconds %.3f", len(drags), p.machine.Seconds(p.layout.Head, drags))}
	for _, square := range standIns {
		mark = append(mark, "stand-in", square.String())
	}
	p.layout, p.game = layout, game
	return append(lines, strings.Join(mark, " ")), nil
}
