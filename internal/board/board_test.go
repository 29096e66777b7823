package board_test

// These tests run the owner on a virtual clock, with a gantry that takes a real one's time.

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/config"
	"lodestone/internal/rules"
	"lodestone/physical"
)

type gantry struct {
	machine *physical.Machine

	mu             sync.Mutex
	head           physical.Point
	drags, travels int
}

func (g *gantry) Open(context.Context) (board.Gantry, error) { return g, nil }
func (*gantry) HeadLost() bool                               { return false }
func (*gantry) HeadPlaced() error                            { return nil }
func (*gantry) Close() error                                 { return nil }

func (g *gantry) Head() physical.Point {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.head
}

func (g *gantry) counts() (drags, travels int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.drags, g.travels
}

func (g *gantry) Travel(ctx context.Context, to physical.Point) error {
	return g.move(ctx, to, g.machine.Gantry.TravelSeconds(g.Head(), to), &g.travels)
}

func (g *gantry) Drag(ctx context.Context, path []physical.Point) error {
	return g.move(ctx, path[len(path)-1], g.machine.DragSeconds(path), &g.drags)
}

func (g *gantry) move(ctx context.Context, to physical.Point, seconds float64, count *int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.head = to
	*count++
	return nil
}

type table struct {
	*gantry
	t     *testing.T
	owner *board.Owner
}

func onTable(t *testing.T, preset, journal string, test func(*table)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c, err := config.Load("", preset)
		require.NoError(t, err)
		c.Backend.TimeScale = new(1.0)
		g := &gantry{machine: c.Machine}
		owner := board.New(board.Options{Config: c, Backend: g, Journal: journal, Log: slog.New(slog.DiscardHandler)})
		defer owner.Close()
		test(&table{g, t, owner})
	})
}

type player struct {
	*board.Session
	t *testing.T
}

func (b *table) join() player {
	session, err := b.owner.Join("fast")
	require.NoError(b.t, err)
	return player{session, b.t}
}

func game(t *testing.T, moves string) *rules.Game {
	t.Helper()
	g, err := rules.ParseGame("startpos moves "+moves, nil)
	require.NoError(t, err)
	return g
}

// playOut sends a position for each ply, from the start.
func (p player) playOut(moves string) {
	g := game(p.t, moves)
	for ply := range g.Ply() + 1 {
		p.Follow(g.At(ply))
	}
}

// heard returns the first two words of each notice.
func (p player) heard() string {
	var words []string
	for _, notice := range p.Notices() {
		words = append(words, strings.Join(strings.Fields(notice)[:2], " "))
	}
	return strings.Join(words, ", ")
}

// requireShows lets all that was asked for finish, and requires a game's last position.
func (b *table) requireShows(moves string) (drags int) {
	b.t.Helper()
	time.Sleep(10 * time.Minute)
	status, _ := b.owner.Status()
	shown, _ := b.machine.Survey(status.Layout)
	require.Equal(b.t, game(b.t, moves).Position().Placement().String(), shown.String())
	drags, _ = b.counts()
	return drags
}
