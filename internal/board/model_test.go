package board_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var modelSeeds = flag.Int("seeds", 0, "the number of random interleavings to check")

// model is a person, a GUI and bad luck, all at one board.
type model struct {
	*fixture
	random *rand.Rand
	game   *rules.Game
	calls  sync.WaitGroup // of halts and resumes, which do not wait for each other
	story  []string

	halted   bool // and no resume has been sent for it
	steps    int  // of the motors, at that halt
	seen     board.Fault
	followed bool // the person has done what that asks, so the table is ahead of the record
}

// TestTheFourRules throws random interleavings at the board, and checks the rules of the package after each step.
func TestTheFourRules(t *testing.T) {
	for seed := range uint64(cmp.Or(*modelSeeds, long.Count(t, 30, 60))) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			preset := []string{"lanes", "tournament", "bin"}[seed%3]
			onDesk(t, preset, func(c *config.Config) { c.Backend.Home = seed%2 == 0 }, func(f *fixture) {
				m := &model{fixture: f, random: rand.New(rand.NewPCG(seed, 9)), game: rules.NewGame(rules.Start())}
				defer func() { t.Log(m.story) }()
				m.run()
			})
		})
	}
}

func (m *model) run() {
	type step struct {
		name   string
		weight int
		do     func()
	}
	var steps []step
	for _, s := range []step{
		{"wait", 8, func() { time.Sleep(time.Duration(m.random.ExpFloat64() * float64(time.Second))) }},
		{"move", 6, m.move}, {"jump", 1, m.jump}, {"hand", 3, m.moveByHand}, {"halt", 2, m.halt},
		{"look", 1, func() { m.seen = m.status().Fault }}, {"stale resume", 2, m.resumeBlindly}, {"resume", 6, m.resume},
		{"assume", 1, m.assume}, {"restart", 2, m.restart}, {"brown-out", 1, m.desk.BrownOut},
		{"cut", 1, func() { m.desk.SetLinkDown(true) }}, {"mend", 4, func() { m.desk.SetLinkDown(false) }},
	} {
		steps = append(steps, slices.Repeat([]step{s}, s.weight)...)
	}
	for range 60 {
		s := steps[m.random.IntN(len(steps))]
		m.story = append(m.story, s.name)
		s.do()
		m.check()
	}
	m.desk.SetLinkDown(false)
	m.until("all that was asked for is done", func() bool {
		m.resume()
		time.Sleep(time.Second)
		return m.status().State == board.AtRest
	})
	m.calls.Wait()
	m.requireShows(m.game.Position().Placement())
}

func (m *model) check() {
	status, table := m.status(), m.desk.State()
	if m.halted {
		require.True(m.t, status.Fault.Halted, "rule 1: the halt is forgotten")
		require.Equal(m.t, m.steps, table.Steps, "rule 1: it moved after a halt")
	}
	if table.MagnetOn && !table.Dragging {
		require.True(m.t, status.Fault.MagnetOn, "rule 3: the magnet is on, unmentioned")
	}
	if m.followed = m.followed && (status.Fault.Handovers != nil); !m.followed {
		m.requireTrueRecord(status)
	}
	if status.State == board.AtRest {
		m.requireShows(m.game.Position().Placement()) // rule 4: it rests only in the position that was asked for
	}
}

// nextGame prefers captures, as they take more than one drag.
func (m *model) nextGame() *rules.Game {
	position := m.game.Position()
	moves := position.Moves()
	m.random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	if len(moves) == 0 {
		return m.game
	}
	capture := slices.IndexFunc(moves, func(move rules.Move) bool { return position.Captured(move) != physical.NoPiece })
	next, err := m.game.Play(moves[max(0, capture)])
	require.NoError(m.t, err)
	return next
}

func (m *model) move() {
	m.game = m.nextGame()
	m.Add(board.Job{Want: m.game.Position().Placement(), Move: true})
}

func (m *model) jump() {
	m.game = m.game.At(m.random.IntN(m.game.Ply() + 1))
	m.Divert(board.Job{Want: m.game.Position().Placement()}, m.random.IntN(2) == 0)
}

// moveByHand moves only on a board that shows the game, halted or not, and puts a captured piece where it is told.
func (m *model) moveByHand() {
	status, next := m.status(), m.nextGame()
	if status.Jobs > 0 || status.State == board.Stopping || next == m.game || next.Last().Promotion != physical.Unknown {
		return
	}
	machine, before, after := m.config.Machine, m.game.Position().Placement(), next.Position().Placement()
	lifted := map[physical.Piece]int{}
	for square := range physical.Squares {
		if before[square] != after[square] && before[square] != physical.NoPiece {
			lifted[before[square]] = m.desk.Lift(machine.Centre(square))
		}
	}
	for square := range physical.Squares {
		if before[square] != after[square] && after[square] != physical.NoPiece {
			m.desk.Place(lifted[after[square]], machine.Centre(square))
		}
	}
	m.game = next
	m.Add(board.Job{Want: after, HandFrom: &before, Move: true})
	m.until("the move is recorded", func() bool { return m.status().Jobs == 0 })
	for _, h := range m.status().PutAway {
		m.desk.Place(h.Index, h.To)
	}
}

func (m *model) halt() {
	b := m.Board
	m.calls.Go(func() { _ = b.Halt() })
	synctest.Wait()
	m.halted, m.steps = true, m.desk.State().Steps
}

func (m *model) sendResume(number int) {
	b := m.Board
	m.calls.Go(func() { _ = b.Resume(m.t.Context(), number) })
}

// resumeBlindly is a double click, or a resume that was sent before the fault that now stands.
func (m *model) resumeBlindly() {
	before := m.status()
	switch {
	case !before.Fault.Stands() || before.State == board.Stopping:
		m.sendResume(0)
	case m.seen.Stands() && m.seen.Number != before.Fault.Number:
		m.sendResume(m.seen.Number)
	}
	require.Equal(m.t, before.Fault.Number, m.status().Fault.Number, "rule 2: it answered a fault that it had not seen")
}

// resume may be overtaken by a halt before it has had its turn.
func (m *model) resume() {
	status := m.status()
	if !status.Fault.Stands() || status.State == board.Stopping {
		return
	}
	m.follow(status.Fault)
	m.seen, m.halted, m.followed = status.Fault, false, true
	m.sendResume(status.Fault.Number)
}

func (m *model) assume() {
	state := m.status().State
	if err := m.Assume(physical.StartPlacement()); state == board.Moving || state == board.Stopping {
		require.Error(m.t, err, "rule 4: it took a person's word while it moved")
	} else if err == nil {
		m.desk.CutCoilPower()
		for i, piece := range m.config.Machine.StartLayout().Pieces {
			m.desk.Place(i, piece.At)
		}
		m.game = rules.NewGame(rules.Start())
	}
}

func (m *model) restart() {
	// A kill in the instant between a halt and the plugin's hearing of it is beyond any host.
	m.until("it has stopped", func() bool { return m.status().State != board.Stopping })
	how := m.random.IntN(4)
	m.story = append(m.story, []string{"by stop", "by Ctrl-C", "by kill", "by killing the plugin too"}[how])
	if m.followed { // the resume is on its way, and the person would otherwise be asked again
		time.Sleep(time.Second)
	}
	switch how {
	case 0:
		m.Finish()
	case 1:
		m.Close()
	default:
		m.kill(how == 3)
	}
	m.calls.Wait()
	m.open()
	// A job that came during the last step is in the saved game alone, which hands it back.
	if recorded, want := m.status().Want, m.game.Position().Placement(); how >= 2 && *cmp.Or(recorded, new(physical.StartPlacement())) != want {
		m.Restore(board.Job{Want: want})
	}
}
