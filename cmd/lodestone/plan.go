package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"lodestone/internal/game/words"
	"lodestone/internal/view/picture"
	"lodestone/pathing"
	"lodestone/physical"
)

type planCommand struct {
	Target []string `arg:"" optional:"" help:"Moves, of which the last is drawn. Or a FEN or startpos to rearrange to, after any moves. With none, the table and its dimensions."`
	machineFlag
	plannerFlag
	From   string `default:"startpos" help:"The position to start from." placeholder:"FEN"`
	Output string `short:"o" help:"Write the SVG to a file, and not to standard output." placeholder:"FILE"`
}

func (c *planCommand) Run(env *environment) error {
	config, planner, err := c.planner(env, c.machineFlag)
	if err != nil {
		return err
	}
	if len(c.Target) == 0 {
		return c.write(picture.Table(config.Machine), "the table and its dimensions")
	}
	placements, title, err := c.placements()
	if err != nil {
		return err
	}
	layout, plan := config.Machine.StartLayout(), physical.Plan{}
	for _, want := range placements {
		layout = layout.AfterPlan(plan)
		if plan, err = pathing.PlanWithHelp(config.Machine, planner, layout, want); err != nil {
			return err
		}
	}
	return c.write(picture.Plan(config.Machine, layout, plan, title), fmt.Sprintf("%s, %.2f seconds", words.Count(len(plan.Drags), "drag"), plan.Seconds))
}

func (c *planCommand) write(svg, summary string) error {
	if c.Output == "" {
		_, err := fmt.Print(svg)
		return err
	}
	if err := os.WriteFile(c.Output, []byte(svg), 0o644); err != nil {
		return err
	}
	fmt.Printf("Wrote %s: %s.\n", c.Output, summary)
	return nil
}

// placements returns all that the board goes through, so that stored pieces and the head are where they would be.
func (c *planCommand) placements() (placements []physical.Placement, title string, err error) {
	position, err := readPosition(c.From)
	if err != nil {
		return nil, "", fmt.Errorf("--from: %w", err)
	}
	placements = append(placements, position.Placement())
	words := strings.Fields(strings.Join(c.Target, " "))
	for i, word := range words {
		if word == "startpos" || strings.Count(word, "/") > 1 {
			position, err = readPosition(strings.Join(words[i:], " "))
			return append(placements, position.Placement()), "Rearrangement", err
		}
		move, err := position.ParseMove(word)
		if err != nil {
			return nil, "", err
		}
		title, position = position.MoveNumber()+" "+position.SAN(move), position.After(move)
		placements = append(placements, position.Placement())
	}
	if title == "" {
		return nil, "", errors.New("expected a move, a FEN or startpos")
	}
	return placements, title, nil
}
