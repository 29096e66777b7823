package board_test

// These tests run the board on a virtual clock, over the real launcher and journal and the rig's own table.

import (
	"context"
	"log/slog"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/desk"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
	"lodestone/plugins/motion/host"
)

type fixture struct {
	*board.Board
	t            *testing.T
	desk         *desk.Desk
	config       *config.Config
	home         string
	planner      string
	opens        int    // of the backend
	onHeadPlaced func() // is called in the middle of a resume
	killed       *bool  // this process, which can then start no plugin
}

func onDesk(t *testing.T, preset string, adjust func(*config.Config), test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c, err := config.Load("", preset)
		require.NoError(t, err)
		c.Backend.Name = "grbl"
		if adjust != nil {
			adjust(c)
		}
		f := &fixture{t: t, desk: desk.New(c), config: c, home: t.TempDir(), planner: "squares"}
		f.open()
		defer func() { f.Close() }()
		test(f)
	})
}

func (f *fixture) open() {
	c, log, killed := f.config, slog.New(slog.DiscardHandler), new(false)
	planner, err := pathing.NewPlanner(f.planner, c.Machine)
	require.NoError(f.t, err)
	launcher := &gantry.Launcher{Home: f.home, Config: c, Map: calibration.None(c.Machine), Log: log}
	launcher.Start = func(ctx context.Context) (gantry.Plugin, error) {
		if *killed {
			return nil, host.ErrLost
		}
		f.opens++
		return f.desk.Start(ctx)
	}
	options := board.Options{
		Config: c, Backend: hooked{launcher, f}, Planner: planner, Journal: board.JournalPath(f.home, c), Log: log,
		Tidy: c.Service.AssumeStart,
	}
	if c.Sensors.Present() {
		options.Sensors = f.desk.Sensors()
	}
	f.Board, f.killed = board.New(options), killed
}

type hooked struct {
	board.Backend
	f *fixture
}

func (h hooked) HeadPlaced() error {
	if h.f.onHeadPlaced != nil {
		h.f.onHeadPlaced()
	}
	return h.Backend.HeadPlaced()
}

// kill ends the process as kill -9 does: the next one finds the files as they are at this moment.
func (f *fixture) kill(pluginToo bool) {
	synctest.Wait()
	home := f.t.TempDir()
	require.NoError(f.t, os.CopyFS(home, os.DirFS(f.home)))
	*f.killed, f.home = true, home
	f.desk.KillHost(pluginToo)
	f.Close()
}

func (f *fixture) status() board.Status {
	synctest.Wait()
	status, _ := f.Status()
	return status
}

func (f *fixture) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("gave up waiting on %s until %s: %#v", f.config.Source, what, f.status().Fault)
		}
	}
}

func (f *fixture) untilDragging() {
	f.t.Helper()
	f.until("the magnet is on", func() bool { return f.desk.State().MagnetOn })
}

func (f *fixture) at(square string) physical.Point {
	s, err := physical.ParseSquare(square)
	require.NoError(f.t, err)
	return f.config.Machine.Centre(s)
}

// after returns the placement after some moves.
func (f *fixture) after(moves string) physical.Placement {
	game, err := rules.ParseGame("startpos moves "+moves, nil)
	require.NoError(f.t, err)
	return game.Position().Placement()
}

func (f *fixture) reach(moves string) {
	f.t.Helper()
	f.Add(board.Job{Want: f.after(moves), Move: true})
	f.requireShows(f.after(moves))
}

// requireShows lets the board come to rest, and requires a placement of both the record and the table.
func (f *fixture) requireShows(want physical.Placement) {
	f.t.Helper()
	f.until("it rests", func() bool { return f.status().State == board.AtRest })
	status, table := f.status(), f.desk.State()
	require.Empty(f.t, status.Stuck)
	shown, _ := f.config.Machine.Survey(status.Layout)
	for _, standIn := range status.StandIns {
		shown[standIn.Square] = standIn.For
	}
	require.Equal(f.t, want.String(), shown.String())
	require.False(f.t, table.MagnetOn)
	f.requireTrueRecord(status)
}

// requireTrueRecord compares the record with the table, but for the pieces that it does not claim to know.
func (f *fixture) requireTrueRecord(status board.Status) {
	f.t.Helper()
	table := f.desk.State()
	require.Empty(f.t, table.Accidents)
	for i, recorded := range status.Layout.Pieces {
		inDoubt := status.Fault.Doubt != nil && status.Fault.Doubt.Index == i
		inMotion := status.Motion != nil && status.Motion.Piece != nil && *status.Motion.Piece == i
		errorMM := 0.2
		if status.Layout.Loose(i) {
			errorMM += f.config.Machine.HandErrorMM
		}
		if !inDoubt && !inMotion {
			require.LessOrEqual(f.t, table.Pieces[i].At.Distance(recorded.At), errorMM,
				"the %s is at %v, and recorded at %v", recorded.Piece.Name(), table.Pieces[i].At, recorded.At)
		}
	}
}

// follow does what a fault asks of a person, short of resuming.
func (f *fixture) follow(fault board.Fault) {
	if fault.MagnetOn {
		f.desk.CutCoilPower()
	}
	if fault.HeadLost {
		f.desk.ParkByHand()
	}
	if fault.Doubt != nil {
		f.desk.Place(fault.Doubt.Index, fault.Doubt.To)
	}
	for _, h := range fault.Handovers {
		f.desk.Place(h.Index, h.To)
	}
}

func (f *fixture) followAndResume() {
	f.t.Helper()
	fault := f.status().Fault
	f.follow(fault)
	require.NoError(f.t, f.Resume(f.t.Context(), fault.Number))
}

func noHoming(c *config.Config) { c.Backend.Home = false }
