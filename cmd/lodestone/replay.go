package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/game/words"
	"lodestone/internal/sys/textfile"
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
	source, err := openInput(c.File)
	if err != nil {
		return err
	}
	defer source.Close()
	reader := pgn.NewReader(source)
	if c.Game == nil && (c.Moves || c.List) {
		return c.printAll(reader)
	}
	game, err := findGame(reader, *cmp.Or(c.Game, new(1)))
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	printNotes(c.File, game)
	printing := c.Moves || c.List
	switch {
	case game.Err != nil && (c.Moves || !printing && len(game.Moves) == 0):
		return fmt.Errorf("%s: %w", c.File, game.Err)
	case printing:
		return c.print(game)
	}
	ctx, _ := untilSignal()
	if err := c.play(ctx, env, game); err != nil || game.Err == nil {
		return err
	}
	return fmt.Errorf("%s: stopped at %w", c.File, game.Err)
}

func printNotes(file string, game *pgn.Game) {
	for _, note := range game.Notes {
		fmt.Fprintf(os.Stderr, "%s: note: %s\n", textfile.Printable(file), note)
	}
}

func findGame(reader *pgn.Reader, number int) (game *pgn.Game, err error) {
	for count := range number {
		if count < number-1 {
			_, err = reader.Skim()
		} else {
			game, err = reader.Next()
		}
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("there is no game %d: it holds %s", number, words.Count(count, "game"))
		} else if err != nil {
			return nil, err
		}
	}
	return game, nil
}

func (c *replayCommand) printAll(reader *pgn.Reader) error {
	next := reader.Next
	if c.List {
		next = reader.Skim
	}
	for games, failures := 0, 0; ; games++ {
		game, err := next()
		if err == nil {
			printNotes(c.File, game)
		}
		switch {
		case errors.Is(err, io.EOF) && games == 0:
			return fmt.Errorf("%s holds no games", c.File)
		case errors.Is(err, io.EOF) && failures > 0:
			return fmt.Errorf("%s: %s could not be read", c.File, words.Count(failures, "game"))
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && game.Err != nil:
			fmt.Fprintf(os.Stderr, "%s: %v\n", textfile.Printable(c.File), game.Err)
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

// title names a game by its players and its event. A chapter of a study often has only its name.
func title(game *pgn.Game) string {
	tag := func(name string) string { return textfile.Excerpt(cmp.Or(game.Tags[name], "?"), 80) }
	parts := []string{tag("White") + " - " + tag("Black"), tag("Date"), tag("Result")}
	if name := textfile.Excerpt(game.Name(), 200); name != "" && game.Tag("White")+game.Tag("Black") == "" {
		parts = slices.DeleteFunc([]string{name, game.Tag("Date"), game.Tag("Result")}, func(part string) bool { return part == "" })
	} else if name != "" {
		parts = append(parts, name)
	}
	return fmt.Sprintf("Game %d: %s", game.Number, strings.Join(parts, ", "))
}
