package announce

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/desk"
	"lodestone/internal/game"
	"lodestone/internal/game/modes"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
)

var noLog = slog.New(slog.DiscardHandler)

// room is a board with sensors, and someone who listens to it.
type room struct {
	t         *testing.T
	desk      *desk.Desk
	machine   *physical.Machine
	games     *game.Manager
	announcer *Announcer

	mu       sync.Mutex
	said     []Announcement
	openings bool // their names are heard too
}

// openRoom leaves the caller to start the announcer.
func openRoom(t *testing.T, preset string) *room {
	t.Helper()
	c, err := config.Load("", preset)
	require.NoError(t, err)
	c.Backend.Name, c.Backend.TimeScale, c.Engine.Command, c.Game.Level = "grbl", new(1.0), "builtin", 1
	c.Sensors = config.Sensors{Name: "lines", Settle: 150 * time.Millisecond, ReachMM: 0.35 * c.Machine.SquareMM}
	r, home := &room{t: t, desk: desk.New(c), machine: c.Machine}, t.TempDir()
	planner, err := pathing.NewPlanner("fast", c.Machine)
	require.NoError(t, err)
	launcher := &gantry.Launcher{Home: home, Config: c, Map: calibration.None(c.Machine), Log: noLog, Start: r.desk.Start}
	b := board.New(board.Options{Config: c, Backend: launcher, Planner: planner, Log: noLog, Sensors: r.desk.Sensors()})
	r.games = game.New(game.Options{Board: b, Config: c, Modes: modes.All, Home: home, Log: noLog})
	t.Cleanup(func() {
		r.games.Close()
		b.Close()
		r.announcer.Close()
	})
	return r
}

// inRoom runs a test on a virtual clock.
func inRoom(t *testing.T, preset string, test func(*room)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := openRoom(t, preset)
		r.announcer = newAnnouncer(Options{Games: r.games, Log: noLog})
		r.announcer.add("the listener", "", func(_ context.Context, said Announcement) error {
			r.hear(said)
			return nil
		})
		r.announcer.run()
		r.hears(time.Second, "turn: White to move.", "note: The level is 1. To choose a level, put the white queen on the fourth rank. To play black, hold up the black king for a second.")
		test(r)
	})
}

func (r *room) hear(a Announcement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.Kind != Ready && (a.Kind != Kind(coach.OpeningNamed) || r.openings) {
		r.said = append(r.said, a)
	}
}

// listen waits, and returns what has been said since it was last called.
func (r *room) listen(lasting time.Duration) (said []Announcement) {
	time.Sleep(lasting)
	r.mu.Lock()
	defer r.mu.Unlock()
	said, r.said = r.said, nil
	return said
}

func lines(said []Announcement) (lines []string) {
	for _, a := range said {
		lines = append(lines, string(a.Kind)+": "+a.Text)
	}
	return lines
}

func (r *room) hears(lasting time.Duration, want ...string) []Announcement {
	r.t.Helper()
	said := r.listen(lasting)
	require.Equal(r.t, want, lines(said))
	return said
}

func (r *room) at(name string) physical.Point {
	square, err := physical.ParseSquare(name)
	require.NoError(r.t, err)
	return r.machine.Centre(square)
}

const handTime = 300 * time.Millisecond

func (r *room) lift(square string) int {
	defer time.Sleep(handTime)
	return r.desk.Lift(r.at(square))
}

func (r *room) put(piece int, square string) { r.desk.Put(piece, r.at(square)) }

func (r *room) carry(from, to string) { r.put(r.lift(from), to) }

// begin starts a game for two people, and waits until it is set up.
func (r *room) begin(fen string, setup game.Setup) []Announcement {
	position := rules.Start()
	if fen != "" {
		var err error
		position, err = rules.ParseFEN(fen)
		require.NoError(r.t, err)
	}
	if setup.Players[0] == "" {
		setup.Players = game.Both(player.Hand)
	}
	require.NoError(r.t, r.games.Start(position, setup, nil))
	return r.listen(10 * time.Minute)
}
