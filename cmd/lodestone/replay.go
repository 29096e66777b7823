package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"lodestone/internal/client"
	"lodestone/internal/pgn"
	"lodestone/internal/rules"
)

type replayCommand struct {
	File string `arg:"" help:"A PGN file, or - for standard input."`
	boardFlags
	plannerFlag
	Game  *int          `help:"Which game of the file. By default the first; with --moves or --list, all." placeholder:"N"`
	From  string        `help:"Set up the position before this move and play on: 12 for White's, 12... for Black's." placeholder:"MOVE"`
	Pause time.Duration `default:"1s" help:"The rest between moves."`
	Moves bool          `xor:"print" help:"Move nothing, and print each game's main line as UCI moves."`
	List  bool          `xor:"print" help:"Move nothing, and list the games."`
}

func (c *replayCommand) Run(env *environment) error {
	if c.Game != nil && *c.Game < 1 || c.Pause < 0 {
		return errors.New("--game counts from 1, and --pause cannot be negative")
	}
	source := os.Stdin
	if c.File != "-" {
		var err error
		if source, err = os.Open(c.File); err != nil {
			return err
		}
		defer source.Close()
	}
	reader := pgn.NewReader(source)
	if c.Game == nil && (c.Moves || c.List) {
		return c.printAll(reader)
	}
	game, err := findGame(reader, *cmp.Or(c.Game, new(1)))
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Moves || c.List {
		return c.print(game)
	}
	ctx, _ := untilSignal()
	return c.play(ctx, env, game)
}

func findGame(reader *pgn.Reader, number int) (game *pgn.Game, err error) {
	for count := range number {
		if count < number-1 {
			_, err = reader.Skim()
		} else {
			game, err = reader.Next()
		}
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("there is no game %d: it holds %s", number, countOf(count, "game"))
		} else if err != nil {
			return nil, err
		}
	}
	return game, game.Err
}

func (c *replayCommand) printAll(reader *pgn.Reader) error {
	next := reader.Next
	if c.List {
		next = reader.Skim
	}
	for games, failures := 0, 0; ; games++ {
		game, err := next()
		switch {
		case errors.Is(err, io.EOF) && games == 0:
			return fmt.Errorf("%s holds no games", c.File)
		case errors.Is(err, io.EOF) && failures > 0:
			return fmt.Errorf("%s: %s could not be read", c.File, countOf(failures, "game"))
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && game.Err != nil:
			fmt.Fprintf(os.Stderr, "%s: %v\n", c.File, game.Err)
			failures++
		case err == nil:
			err = c.print(game)
		}
		if err != nil {
			return err
		}
	}
}

func (c *replayCommand) print(game *pgn.Game) error {
	line := game.UCI()
	if c.List {
		line = title(game)
	}
	_, err := fmt.Println(line)
	return err
}

func title(game *pgn.Game) string {
	tag := func(name string) string {
		return strings.Map(func(r rune) rune { return max(r, ' ') }, cmp.Or(game.Tags[name], "?"))
	}
	return fmt.Sprintf("Game %d: %s - %s, %s, %s", game.Number, tag("White"), tag("Black"), tag("Date"), tag("Result"))
}

// steps returns the game as it stands before the first move to play and after each, up to any null move.
func (c *replayCommand) steps(record *pgn.Game) ([]*rules.Game, error) {
	steps := []*rules.Game{rules.NewGame(record.Start)}
	for _, move := range record.Moves {
		if move == pgn.NullMove {
			break
		}
		game, err := steps[len(steps)-1].Play(move)
		if err != nil {
			return nil, err
		}
		steps = append(steps, game)
	}
	if c.From == "" {
		return steps, nil
	}
	first := slices.IndexFunc(steps, func(game *rules.Game) bool {
		number := game.Position().MoveNumber()
		return number == c.From || strings.TrimRight(number, ".") == c.From
	})
	if first < 0 {
		return nil, fmt.Errorf("--from %.20s is not a move of the game, which runs from %s to %s",
			c.From, steps[0].Position().MoveNumber(), steps[len(steps)-1].Position().MoveNumber())
	}
	return steps[first:], nil
}

func (c *replayCommand) play(ctx context.Context, env *environment, record *pgn.Game) error {
	steps, err := c.steps(record)
	if err != nil {
		return err
	}
	options, err := c.options(env, c.Planner)
	if err != nil {
		return err
	}
	fmt.Println(title(record))
	progress := newProgress(len(steps)-1, "setting up")
	defer func() { _ = progress.Exit() }()
	options.Notice = func(notice string) {
		_ = progress.Clear()
		printNotice(notice)
	}
	link, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer link.Close()
	if err := link.Show(ctx, steps[0]); err != nil {
		return err
	}
	for i, game := range steps[1:] {
		before := steps[i].Position()
		progress.Describe(before.MoveNumber() + " " + before.SAN(game.Last()))
		if err := link.Linger(ctx, steps[i], c.Pause); err != nil {
			return err
		}
		if err := link.Show(ctx, game); err != nil {
			return err
		}
		_ = progress.Add(1)
	}
	if last := steps[len(steps)-1]; last.Ply() < len(record.Moves) {
		fmt.Printf("Stopped at %s, which is a null move.\n", last.Position().MoveNumber())
	}
	return nil
}
