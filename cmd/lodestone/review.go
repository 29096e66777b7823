package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"lodestone/internal/chess/opening"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/engine"
	"lodestone/internal/engine/review"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

// gameArgument is embedded by the commands that judge a game.
type gameArgument struct {
	Source string `arg:"" optional:"" name:"game" help:"A kept game's number, a PGN file, or - for standard input. By default the last kept game."`
	Game   int    `default:"1" help:"Which game of the file." placeholder:"N"`
}

type reviewCommand struct {
	gameArgument
	machineFlag
	PGN bool `name:"pgn" help:"Print the game as PGN, with the scores, the judgements and the better lines."`
}

func (c *reviewCommand) Run(ctx context.Context, env *environment) error {
	game, err := c.read(env)
	if err != nil {
		return err
	}
	machine, err := c.load(env)
	if err != nil {
		return err
	}
	analyst := engine.OpenAnalyst(env.home, machine.Engine)
	defer analyst.Close()
	bar := newProgress(100, "Reviewing")
	r, err := review.Run(ctx, analyst, game.Played(), func(percent int) { _ = bar.Set(percent) })
	_ = bar.Finish()
	switch {
	case ctx.Err() != nil:
		return errors.New("the review was interrupted")
	case err != nil:
		return err
	case c.PGN:
		return r.WritePGN(os.Stdout, game.Tags)
	}
	printReview(r, game)
	return nil
}

func (c *gameArgument) read(env *environment) (*pgn.Game, error) {
	if number, err := strconv.Atoi(c.Source); c.Source == "" || err == nil && number > 0 {
		return archive.In(env.home).Game(number)
	}
	if c.Game < 1 {
		return nil, errors.New("--game counts from 1")
	}
	source, err := openInput(c.Source)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	game, err := findGame(pgn.NewReader(source), c.Game)
	if err == nil {
		err = game.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Source, err)
	}
	if played := game.Played(); played.Ply() < len(game.Moves) {
		game.Notes = append(game.Notes, fmt.Sprintf("the review ends at %s, which is a null move", played.Position().MoveNumber()))
	}
	printNotes(c.Source, game)
	return game, nil
}

func printReview(r *review.Review, game *pgn.Game) {
	fmt.Println(title(game))
	if named, ok := opening.Of(r.Game); ok {
		fmt.Printf("Opening: %s (%s)\n", named.Name, named.Code)
	}
	for _, m := range r.Moves {
		if before, after := m.ForWhite(); m.Judgement != review.Sound {
			fmt.Printf("%v %s (%v to %v): %s was best\n", m.Judgement, m.Name(), before, after, m.BetterName())
		}
	}
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		if s := r.Summary(side); s.Moves > 0 {
			fmt.Printf("%s: %v\n", words.Capital(side.String()), s)
		}
	}
	fmt.Printf("Judged by %s. Scores are in pawns, for White.\n", r.Engine)
}
