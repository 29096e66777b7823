package game

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/internal/game/recognise"
	"lodestone/internal/machine/config"
)

// Options says where games are played and kept.
type Options struct {
	Board   *board.Board
	Config  *config.Config
	Modes   []func(*Manager) Mode // the first is that of any game which names no other
	Home    string
	Saved   string // the file that holds the game in hand, or empty to keep none
	Passive bool   // it only keeps the record: nobody is asked for a move, and no clock runs
	Log     *slog.Logger
}

// Manager guards the Table. It is safe for concurrent use.
type Manager struct {
	table   *Table
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	mu      sync.Mutex // take it before the board's
}

// New takes up the saved game, if there is one. The caller must call Close.
func New(options Options) *Manager {
	m := &Manager{}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	t := &Table{
		Options: options, games: m, engine: player.NewEngine(options.Home, options.Config.Engine),
		changed: make(chan struct{}), sessions: map[*Session]struct{}{},
	}
	m.table, t.choose = t, t.engine.Choose
	for _, newMode := range options.Modes {
		t.modes = append(t.modes, newMode(m))
	}
	t.archive = &archive.Writer{Archive: archive.In(options.Home), Failed: func(err error) {
		go m.Update(func(t *Table) { t.failToSave(err) }) // whoever flushes holds the lock
	}}
	t.restore()
	t.display, t.toldResult = display{turned: t.Game.Turned}, t.Game.Result
	t.reader.recogniser = recognise.New(t.Game.Moves, recognise.Options{})
	m.running.Go(m.run)
	return m
}

// Board returns the board, for what concerns no game: its status, and halting it.
func (m *Manager) Board() *board.Board { return m.table.Board }

// Archive returns the kept games, with the one in hand up to date.
func (m *Manager) Archive() archive.Archive {
	m.table.archive.Flush()
	return m.table.archive.Archive
}

// Close stops the players and the clock, and saves the game. The board stays open.
func (m *Manager) Close() {
	m.Update(func(t *Table) {
		m.cancel()
		t.mode().Leave(t)
		if t.Game.Clock.Running {
			t.Game.Clock.Stop()
			t.saveGame()
		}
	})
	m.running.Wait()
	m.table.engine.Close()
	m.table.archive.Flush()
}

// Go runs work in the background. Close ends its context, and waits for it.
func (m *Manager) Go(work func(context.Context)) { m.running.Go(func() { work(m.ctx) }) }

// Context ends when the manager closes.
func (m *Manager) Context() context.Context { return m.ctx }

// Do makes a change under the lock, and wakes all who wait for one.
func (m *Manager) Do(change func(*Table) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer m.table.wake()
	defer m.table.publishResult()
	return change(m.table)
}

// Update is Do for a change that cannot fail.
func (m *Manager) Update(change func(*Table)) {
	_ = m.Do(func(t *Table) error {
		change(t)
		return nil
	})
}

// View is Update for a function that changes nothing that anyone waits for.
func (m *Manager) View(look func(*Table)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	look(m.table)
}

// run does whatever is due, at each change of the game or the board.
func (m *Manager) run() {
	for m.ctx.Err() == nil {
		m.mu.Lock()
		status, boardChanged := m.table.Board.Status()
		changed := m.table.changed
		again := m.table.tick(status)
		m.mu.Unlock()

		var alarm <-chan time.Time
		if !again.IsZero() {
			alarm = time.After(time.Until(again))
		}
		select {
		case <-changed:
		case <-boardChanged:
		case <-alarm:
		case <-m.ctx.Done():
		}
	}
}

// tick says when it should be called again, if that is not at the next change. A step that changes the game ends it,
// since the status is then stale.
func (t *Table) tick(status board.Status) (again time.Time) {
	t.publishBoardNews(status)
	if t.Passive || t.assuming > 0 || t.games.ctx.Err() != nil {
		return again
	}
	defer t.publishResult()
	changed := t.changed
	for _, step := range []func(*Table, board.Status) time.Time{
		t.mode().Tick, (*Table).tickGestures, (*Table).tickHand, (*Table).tickButton, (*Table).tickTidy, (*Table).tickClock, (*Table).tickSearch,
	} {
		if next := step(t, status); !next.IsZero() && (again.IsZero() || next.Before(again)) {
			again = next
		}
		if changed != t.changed {
			break
		}
	}
	return again
}

func (t *Table) wake() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// Status is the game and the board at one moment.
type Status struct {
	Board      board.Status
	Game       Game
	Policy     Policy `json:"-"`
	Hand       Hand
	Refused    *Illegal `json:",omitempty"` // the last illegal move by hand in this position
	LastResult Result   `json:",omitzero"`  // of the game before, until this one's first move
	FEN        string
	Ply        int

	GUIs    int    // clients that have sent a game
	Engine  string // why the chosen engine is not the one playing
	Unsaved string // why the game could not be read or saved
}

// Status returns the state, and two channels, one of which is closed when it next changes.
func (m *Manager) Status() (s Status, gameChanged, boardChanged <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.table
	t.Game.Clock.read()
	s = Status{Game: t.Game, Policy: t.Policy(), FEN: t.Game.Moves.Position().FEN(), Ply: t.Game.Moves.Ply()}
	if t.readerHasGame() { // else the game has changed since the last tick
		s.Hand = t.reader.hand
	}
	s.Board, boardChanged = t.Board.Status()
	if s.Refused = t.reader.refused; s.Ply == 0 {
		s.LastResult = t.lastResult
	}
	for session := range t.sessions {
		s.Engine = cmp.Or(s.Engine, session.engineProblem)
		if session.HasGame {
			s.GUIs++
		}
	}
	if err := t.engine.Problem(); err != nil && s.Policy.Locked == nil {
		s.Engine = cmp.Or(s.Engine, err.Error())
	}
	if t.unsaved != nil {
		s.Unsaved = t.unsaved.Error()
	}
	return s, t.changed, boardChanged
}

// Await blocks until a condition holds, and returns the status of which it does.
func (m *Manager) Await(ctx context.Context, holds func(Status) bool) (Status, error) {
	for {
		status, gameChanged, boardChanged := m.Status()
		if holds(status) {
			return status, nil
		}
		select {
		case <-gameChanged:
		case <-boardChanged:
		case <-ctx.Done():
			return status, context.Cause(ctx)
		}
	}
}
