package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"lodestone/internal/action"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/internal/game/words"
	"lodestone/internal/service/client"
	"lodestone/internal/sys/textfile"
)

type puzzlesCommand struct {
	boardFlags
	plannerFlag
	File   string `arg:"" optional:"" help:"Lichess's CSV, plain or .zst, or a PGN or an EPD. By default Lodestone's own puzzles, and those of every file that has been read."`
	Rating int    `help:"Give puzzles within 200 points of this. By default the solver's own rating." placeholder:"N"`
	Count  int    `help:"Stop after so many." placeholder:"N"`
	Theme  string `help:"Give only puzzles of a theme, such as fork or mateIn2."`
	Solver string `help:"Whose rating and failed puzzles to use." placeholder:"NAME"`
	Side   string `help:"Solve as white or black. By default the side at which you sit." placeholder:"COLOUR"`
	Add    bool   `help:"Only read the file, so that its puzzles can be chosen later."`
}

func (c *puzzlesCommand) Run(ctx context.Context, env *environment) (err error) {
	wish := puzzles.Wish{Solver: c.Solver, Rating: c.Rating, Theme: c.Theme, Count: c.Count, Side: c.Side}
	if err := wish.Check(); err != nil {
		return err
	}
	if c.Add && c.File == "" {
		return errors.New("--add needs a file")
	}
	if c.File != "" {
		if wish.Set, err = addPuzzles(ctx, env.home, c.File); err != nil || c.Add {
			return err
		}
	}
	return followGame(ctx, c.options(env, c.Planner), func(ctx context.Context, board *client.Client) error {
		return action.StartPuzzles.Do(ctx, board, wish)
	})
}

// addPuzzles reads a file, unless that has been done, and returns the name of its set.
func addPuzzles(ctx context.Context, home, path string) (name string, err error) {
	bar := progressbar.DefaultSilent(1)
	set, err := stock.In(home).Add(ctx, path, func(size int64) io.Writer {
		if !term.IsTerminal(int(os.Stderr.Fd())) || size <= 0 {
			return io.Discard
		}
		bar = progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Reading "+textfile.Excerpt(filepath.Base(path), 24)),
			progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
		return bar
	})
	_ = bar.Clear() // it is only for show
	if err != nil {
		return "", err
	}
	summary := fmt.Sprintf("Read %s from %s", words.Count(set.Good, "puzzle"), textfile.Printable(set.Title()))
	if set.Bad > 0 {
		summary += fmt.Sprintf(", and passed over %s. The first is %s", words.Count(set.Bad, "bad one"), set.FirstBad)
	}
	fmt.Println(summary + ".")
	return set.Name, nil
}
