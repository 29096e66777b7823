package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"lodestone/internal/rules"
	"lodestone/pathing"
	"lodestone/physical"
)

type benchCommand struct {
	File string `arg:"" optional:"" help:"Your own games, a line of moves each, or FENs to set up. By default games are generated."`
	machineFlag
	Planner string `default:"" enum:",fast,squares" help:"Measure only this planner: fast, or squares." placeholder:"NAME"`
	Games   int    `help:"How many games to play. By default 20, or the whole file." placeholder:"N"`
	Seed    uint64 `default:"1" help:"The seed of generated games."`
}

// The kinds of plan that are counted apart.
const (
	benchMove = iota
	benchReset
	benchSetup
)

type tally [benchSetup + 1]struct{ plans, drags, seconds float64 }

func (c *benchCommand) Run(env *environment) error {
	config, err := c.load(env)
	if err != nil {
		return err
	}
	games, err := c.games()
	if err != nil {
		return err
	}
	names := []string{"fast", "squares"}
	if c.Planner != "" {
		names = []string{c.Planner}
	}
	fmt.Printf("Mean gantry time on %s, over %s\n", config.Source, countOf(len(games), "game"))
	progress := newProgress(len(games)*len(names), "planning")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "planner\tper\tseconds\tdrags\tcount")
	for _, name := range names {
		planner, err := pathing.NewPlanner(name, config.Machine)
		if err != nil {
			return err
		}
		var total tally
		layout := config.Machine.StartLayout()
		for i, game := range games {
			if layout, err = total.play(planner, layout, game); err != nil {
				_ = progress.Exit()
				return fmt.Errorf("game %d, with the %s planner: %w", i+1, name, err)
			}
			_ = progress.Add(1)
		}
		for kind, t := range total {
			if t.plans > 0 {
				fmt.Fprintf(table, "%s\t%s\t%.2f\t%.2f\t%.0f\n",
					name, []string{"move", "reset", "setup"}[kind], t.seconds/t.plans, t.drags/t.plans, t.plans)
			}
		}
	}
	return table.Flush()
}

// play sets a game up, plays it and, if it had any moves, resets the board.
func (t *tally) play(planner pathing.Planner, layout physical.Layout, game *rules.Game) (physical.Layout, error) {
	var failure error
	reach := func(kind int, want physical.Placement) {
		plan, err := planner.Plan(layout, want)
		if failure == nil {
			failure = err
		}
		if layout = layout.After(plan.Drags...); kind != benchSetup || len(plan.Drags) > 0 {
			t[kind].plans++
			t[kind].drags += float64(len(plan.Drags))
			t[kind].seconds += plan.Seconds
		}
	}
	reach(benchSetup, game.At(0).Position().Placement())
	for _, step := range game.Since(0) {
		reach(benchMove, step.Position().Placement())
	}
	if game.Ply() > 0 {
		reach(benchReset, physical.StartPlacement())
	}
	return layout, failure
}

func (c *benchCommand) games() (games []*rules.Game, err error) {
	const usualGames, usualPlies, mostGames = 20, 80, 10_000
	if c.Games < 0 || c.Games > mostGames {
		return nil, fmt.Errorf("--games must be from 1 to %d", mostGames)
	}
	if c.File == "" {
		random := rand.New(rand.NewPCG(c.Seed, 0))
		for range cmp.Or(c.Games, usualGames) {
			games = append(games, rules.RandomGame(random, usualPlies))
		}
		return games, nil
	}
	file, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = eachLine(file, rules.LongestGameBytes, func(line string) error {
		if c.Games > 0 && len(games) == c.Games {
			return nil
		}
		game, err := readGameLine(line)
		games = append(games, game)
		return err
	})
	if err == nil && len(games) == 0 {
		err = errors.New("it holds no games")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	}
	return games, nil
}

var scoreSheetMarks = regexp.MustCompile(`\d+\.+|1-0|0-1|1/2-1/2|[*,]`)

// readGameLine reads a position command, a FEN, or moves in any notation.
func readGameLine(line string) (*rules.Game, error) {
	switch line = strings.TrimSpace(strings.TrimPrefix(line, "position ")); {
	case strings.HasPrefix(line, "startpos"), strings.HasPrefix(line, "fen "):
		return rules.ParseGame(line, nil)
	case strings.Count(line, "/") >= 7:
		return rules.ParseGame("fen "+line, nil)
	}
	game := rules.NewGame(rules.Start())
	for text := range strings.FieldsSeq(scoreSheetMarks.ReplaceAllString(line, " ")) {
		move, err := game.Position().ParseMove(text)
		if err == nil {
			game, err = game.Play(move)
		}
		if err != nil {
			return nil, err
		}
	}
	return game, nil
}
