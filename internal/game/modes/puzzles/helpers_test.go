package puzzles_test

// These tests run the game and the board on a virtual clock, over the rig's table.

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/chess/puzzle"
	"lodestone/internal/dev/desk"
	"lodestone/internal/game"
	"lodestone/internal/game/modes"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
)

type table struct {
	t      *testing.T
	home   string
	config *config.Config
	desk   *desk.Desk
	games  *game.Manager
	events *game.Session
}

// onTable runs a test on the lanes preset, with more text for its machine file.
func onTable(t *testing.T, extra string, test func(*table)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		text, _ := config.PresetText("lanes")
		c, err := config.Parse([]byte(string(text)+"\n"+extra), "lanes")
		require.NoError(t, err)
		c.Backend.TimeScale, c.Engine.Command = new(1.0), "builtin"
		if c.Sensors.Present() {
			c.Backend.Name = "grbl" // with the simulator and real sensors, a person makes the drags
		}
		b := &table{t: t, home: t.TempDir(), config: c, desk: desk.New(c)}
		b.open()
		defer b.close()
		test(b)
	})
}

func (b *table) open() {
	planner, err := pathing.NewPlanner("fast", b.config.Machine)
	require.NoError(b.t, err)
	log := slog.New(slog.DiscardHandler)
	launcher := &gantry.Launcher{Home: b.home, Config: b.config, Map: calibration.None(b.config.Machine), Log: log, Start: b.desk.Start}
	options := board.Options{Config: b.config, Backend: launcher, Planner: planner, Journal: filepath.Join(b.home, "journal"), Log: log}
	if b.config.Sensors.Present() {
		options.Sensors = b.desk.Sensors()
	}
	b.games = game.New(game.Options{
		Board: board.New(options), Config: b.config, Modes: modes.All, Home: b.home, Saved: filepath.Join(b.home, "game.json"), Log: log,
	})
	b.events = b.games.Subscribe()
}

func (b *table) close() {
	b.games.Close()
	b.games.Board().Finish()
}

func (b *table) restart() {
	b.close()
	time.Sleep(time.Hour)
	b.open()
}

// add reads a file's text, and returns the name of its set.
func (b *table) add(name, text string) string {
	path := filepath.Join(b.t.TempDir(), name)
	require.NoError(b.t, os.WriteFile(path, []byte(text), 0o600))
	set, err := stock.In(b.home).Add(b.t.Context(), path, func(int64) io.Writer { return io.Discard })
	require.NoError(b.t, err)
	require.Zero(b.t, set.Bad, set.FirstBad)
	return set.Name
}

func parse(t *testing.T, text string) (list []puzzle.Puzzle) {
	tally, err := puzzle.Read(strings.NewReader(text), func(p puzzle.Puzzle) error {
		list = append(list, p)
		return nil
	})
	require.NoError(t, err)
	require.Zero(t, tally.Bad, tally.FirstBad)
	return list
}

func (b *table) start(wish puzzles.Wish) { require.NoError(b.t, puzzles.Start(b.games, wish, nil)) }

// rest waits for longer than anything takes.
func (b *table) rest() game.Status {
	time.Sleep(3 * time.Minute)
	synctest.Wait()
	status, _, _ := b.games.Status()
	return status
}

// heard returns, once the board rests, the first line of each event about the puzzles and their moves.
func (b *table) heard() (lines []string) {
	b.rest()
	for _, e := range b.events.Events() {
		if e.News != nil || slices.Contains([]game.EventKind{game.Moved, game.Ended, game.Unsaved}, e.Kind) {
			text, _ := words.Voice{Machine: b.config.Machine}.Event(e)
			line, _, _ := strings.Cut(text, "\n")
			lines = append(lines, line)
		}
	}
	return lines
}

func (b *table) enter(move string) {
	b.t.Helper()
	b.rest()
	require.NoError(b.t, b.games.Enter(b.t.Context(), move))
}

func (b *table) solver(name string) *progress.Solver {
	book, err := progress.Open(b.home)
	require.NoError(b.t, err)
	return book.Solver(name)
}

func (b *table) at(name string) physical.Point {
	square, err := physical.ParseSquare(name)
	require.NoError(b.t, err)
	return b.config.Machine.Centre(square)
}

// byHand moves a piece as a person does, who keeps whatever it takes.
func (b *table) byHand(from, to string) {
	b.rest()
	b.desk.Lift(b.at(to))
	time.Sleep(300 * time.Millisecond)
	piece := b.desk.Lift(b.at(from))
	time.Sleep(300 * time.Millisecond)
	b.desk.Put(piece, b.at(to))
}

// requireShows checks the table itself, and not the record of it.
func (b *table) requireShows(placement string) {
	b.t.Helper()
	b.rest()
	m := b.config.Machine
	var shown physical.Placement
	for _, piece := range b.desk.State().Pieces {
		if square, _ := m.SquareUnder(piece.At); piece.At.Distance(m.Centre(square)) < m.SquareMM/3 {
			shown[square] = piece.Piece
		}
	}
	require.Equal(b.t, placement, shown.String())
	require.Empty(b.t, slices.Compact(b.desk.State().Accidents))
}
