package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/service/client"
	"lodestone/internal/sys/sleep"
)

type mistakesCommand struct {
	gameArgument
	boardFlags
	plannerFlag
	Side   string `default:"" enum:",white,black" help:"Whose mistakes: white or black. By default those of every person in the game." placeholder:"COLOUR"`
	Solver string `help:"Whose puzzles they join." placeholder:"NAME"`
}

func (c *mistakesCommand) Run(ctx context.Context, env *environment) error {
	game, err := c.read(env)
	if err != nil {
		return err
	}
	var tags []pgn.Tag
	for _, name := range slices.Sorted(maps.Keys(game.Tags)) {
		tags = append(tags, pgn.Tag{Name: name, Value: game.Tags[name]})
	}
	var text strings.Builder
	if err := pgn.Write(&text, tags, game.Played(), ""); err != nil {
		return err
	}
	return followGame(ctx, c.options(env, c.Planner), func(ctx context.Context, board *client.Client) error {
		id, err := action.StartReview.Ask(ctx, board, action.PGNBody{PGN: text.String()})
		if err == nil {
			err = awaitReview(ctx, board, id)
		}
		if err != nil {
			return err
		}
		return action.PlayMistakes.Do(ctx, board, action.MistakesBody{ReviewID: id, Whose: coach.Whose{Side: c.Side, Solver: c.Solver}})
	})
}

func awaitReview(ctx context.Context, board *client.Client, id action.ReviewID) error {
	const pollTime = 100 * time.Millisecond
	bar := newProgress(100, "Reviewing")
	defer func() { _ = bar.Finish() }()
	for {
		progress, err := action.ReadReview.Ask(ctx, board, id)
		if err != nil || progress.Report != nil {
			return err
		}
		_ = bar.Set(progress.Percent)
		_ = sleep.For(ctx, pollTime) // the next request fails once the context has ended
	}
}
