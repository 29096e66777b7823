package main

import (
	"fmt"
	"os"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/follow"
	"lodestone/internal/machine/gcode"
	"lodestone/internal/tool/export"
)

type gcodeCommand struct {
	machineFlag
	plannerFlag
}

func (c *gcodeCommand) Run(env *environment) error {
	config, planner, err := c.planner(env, c.machineFlag)
	if err != nil {
		return err
	}
	settings := config.GCode()
	if len(settings.MagnetOn) == 0 || config.Backend.Name == "sketch" { // no G-code switches these
		settings.MagnetOn, settings.MagnetOff = []string{"; magnet on"}, []string{"; magnet off"}
	}
	writer := gcode.NewWriter(gcode.GRBL, settings)
	program := export.New(config.Machine, planner, writer, follow.MaxPliesPlayed)
	lastNote := ""
	return eachLine(os.Stdin, rules.LongestGameBytes, func(line string) error {
		arguments, ok := strings.CutPrefix(line, "position")
		if !ok {
			return fmt.Errorf("expected a position command, not %.40q", line)
		}
		lines, err := program.Reach(arguments)
		if err != nil {
			return err
		}
		if note := rules.Note(arguments); note != "" && note != lastNote { // a game repeats its FEN with every move
			lastNote = note
			fmt.Fprintln(os.Stderr, "Note:", note)
		}
		_, err = fmt.Println(strings.Join(lines, "\n"))
		return err
	})
}
