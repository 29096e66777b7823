package game_test

// These tests run the game and the board on a virtual clock, over the rig's table.

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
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
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/menu"
	"lodestone/internal/game/modes"
	guimode "lodestone/internal/game/modes/gui"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
)

type table struct {
	t             *testing.T
	desk          *desk.Desk
	config        *config.Config
	machine       *physical.Machine
	home, journal string
	board         *board.Board
	games         *game.Manager
	site          *api.Site
	bridge        *lichess.Bridge
	modes         []func(*game.Manager) game.Mode
}

func onTable(t *testing.T, preset, journal string, test func(*table)) {
	t.Helper()
	onChangedTable(t, preset, journal, func(*config.Config) {}, test)
}

func onChangedTable(t *testing.T, preset, journal string, adjust func(*config.Config), test func(*table)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c, err := config.Load("", preset)
		require.NoError(t, err)
		c.Backend.TimeScale, c.Engine.Command, c.Game.Level = new(1.0), "builtin", 1
		adjust(c)
		b := &table{t: t, desk: desk.New(c), config: c, machine: c.Machine, home: t.TempDir(), journal: journal, modes: modes.All}
		b.open()
		defer b.close()
		test(b)
	})
}

// onKeptTable is onTable for a board that can be restarted.
func onKeptTable(t *testing.T, test func(*table)) {
	t.Helper()
	onTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), test)
}

func (b *table) open() {
	planner, err := pathing.NewPlanner("fast", b.machine)
	require.NoError(b.t, err)
	log, saved := slog.New(slog.DiscardHandler), ""
	if b.journal != "" {
		saved = filepath.Join(b.home, "game.json")
	}
	launcher := &gantry.Launcher{Home: b.home, Config: b.config, Map: calibration.None(b.machine), Log: log, Start: b.desk.Start}
	options := board.Options{Config: b.config, Backend: launcher, Planner: rememberingPlanner{planner, b.machine}, Journal: b.journal, Log: log, Tidy: b.config.Service.AssumeStart}
	if b.config.Sensors.Present() {
		options.Sensors = b.desk.Sensors()
	}
	b.board = board.New(options)
	b.games = game.New(game.Options{Board: b.board, Config: b.config, Modes: b.modes, Home: b.home, Saved: saved, Log: log})
	b.bridge = lichess.New(b.games, b.home, b.site)
	menu.Serve(b.games, b.bridge)
}

// plans holds what any test has had planned. Many ask for the same set-up, and a plan depends on nothing else.
var plans sync.Map

type rememberingPlanner struct {
	pathing.Planner
	machine *physical.Machine
}

func (p rememberingPlanner) Plan(from physical.Layout, want physical.Placement) (physical.Plan, error) {
	key := fmt.Sprintf("%#v %#v %v", *p.machine, from, want)
	if plan, ok := plans.Load(key); ok {
		return plan.(physical.Plan), nil
	}
	plan, err := p.Planner.Plan(from, want)
	if err == nil {
		plans.Store(key, plan)
	}
	return plan, err
}

func (b *table) close() {
	b.games.Close()
	b.board.Finish()
}

func (b *table) restart() {
	b.close()
	time.Sleep(12 * time.Hour)
	b.open()
}

func (b *table) status() game.Status {
	synctest.Wait()
	status, _, _ := b.games.Status()
	return status
}

type gui struct {
	*guimode.Client
	machine *physical.Machine
	t       *testing.T
}

func (b *table) join() gui {
	session, err := guimode.Join(b.games, "fast")
	require.NoError(b.t, err)
	return gui{session, b.machine, b.t}
}

// askHand is a `go` that the person answers on the board.
func (p gui) askHand(g *rules.Game) <-chan rules.Move {
	answer := make(chan rules.Move, 1)
	go func() {
		move, _ := p.AwaitHandMove(p.t.Context(), g)
		answer <- move
	}()
	return answer
}

func moves(t *testing.T, text string) *rules.Game {
	t.Helper()
	g, err := rules.ParseGame("startpos moves "+text, nil)
	require.NoError(t, err)
	return g
}

// playOut sends a position for each ply, from the start.
func (p gui) playOut(text string) {
	g := moves(p.t, text)
	for ply := range g.Ply() + 1 {
		p.Follow(g.At(ply))
	}
}

// heard returns the first two words of each notice.
func (p gui) heard() string {
	var starts []string
	for _, e := range p.Events() {
		text, wrong := words.Commands(p.machine).Event(e)
		if wrong {
			text = "error: " + text
		}
		starts = append(starts, strings.Join(append(strings.Fields(text), "")[:2], " "))
	}
	return strings.Join(starts, ", ")
}

// requireShows lets all that was asked for finish, and requires a game's last position.
func (b *table) requireShows(text string) (drags int) {
	b.t.Helper()
	time.Sleep(10 * time.Minute)
	status, _ := b.board.Status()
	shown, _ := b.machine.Survey(status.Layout)
	require.Equal(b.t, moves(b.t, text).Position().Placement().String(), shown.String())
	require.Empty(b.t, b.desk.State().Accidents)
	return b.desk.State().Drags
}

// until polls, since a condition may look at the desk or the server too. A status is costly, so it takes one only after
// a change.
func (b *table) until(what string, holds func(game.Status) bool) game.Status {
	b.t.Helper()
	synctest.Wait()
	status, gameChanged, boardChanged := b.games.Status()
	for deadline := time.Now().Add(time.Hour); !holds(status); {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting until %s: %s %+v %+v", what, status.FEN, status.Board.Fault, status.Hand)
		}
		time.Sleep(10 * time.Millisecond)
		synctest.Wait()
		select {
		case <-gameChanged:
		case <-boardChanged:
		default:
			continue
		}
		status, gameChanged, boardChanged = b.games.Status()
	}
	return status
}

// rest waits for a person's turn, or the game's end, with the board at rest.
func (b *table) rest() game.Status {
	b.t.Helper()
	return b.until("it rests", func(s game.Status) bool { return s.Board.State == board.AtRest && !s.Busy() })
}

// enter plays moves from the page, each once the board is at rest.
func (b *table) enter(moves string) game.Status {
	b.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		b.rest()
		require.NoError(b.t, b.games.Enter(b.t.Context(), move))
	}
	return b.rest()
}

func (b *table) start(fen string, setup game.Setup) {
	b.t.Helper()
	from, err := rules.ParseSetup(fen)
	require.NoError(b.t, err)
	require.NoError(b.t, b.games.Start(from, setup, nil))
}

func (b *table) at(square string) physical.Point {
	s, err := physical.ParseSquare(square)
	require.NoError(b.t, err)
	return b.machine.Centre(s)
}

func (b *table) kept() string {
	b.t.Helper()
	var all strings.Builder
	require.NoError(b.t, b.games.Archive().Export(&all))
	return all.String()
}
