// Package coach is the local game with help at hand: hints, a guard against blunders, the opening's name and a level
// that adapts. It also reviews games for the page.
//
// No other mode embeds this one, so none of its help exists in a game on Lichess, a GUI's game or a puzzle.
package coach

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/opening"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
)

// The coach's kinds of event. The News of each is a fmt.Stringer.
const (
	Hinted       game.EventKind = "hint"    // a Hint
	Blundered    game.EventKind = "blunder" // a Blunder
	OpeningNamed game.EventKind = "opening" // an Opening
	Adapted      game.EventKind = "adapted" // an Adaptation
)

// ErrNoHelp refuses help in any game but a local one.
var ErrNoHelp = errors.New("the coach helps only in a game between people at this board, or against its engine")

// Mode implements game.Mode. Its fields are under the manager's lock.
type Mode struct {
	local.Mode
	games   *game.Manager
	analyst *sharedAnalyst // for hints and the guard; nil until one is needed

	seen     game.Game // at the last tick
	opening  opening.Opening
	hint     Hint
	guard    guard
	strength float64 // of the adaptive level in this game, or 0
	review   *Review // the latest
}

// New returns the mode.
func New(games *game.Manager) game.Mode { return &Mode{games: games} }

// inLocalGame makes a change under the lock, unless another mode has the board.
func inLocalGame(games *game.Manager, change func(*Mode, *game.Table) error) error {
	m := game.Find[*Mode](games)
	return games.Do(func(t *game.Table) error {
		if t.Game.Mode != m.Name() {
			return ErrNoHelp
		}
		return change(m, t)
	})
}

// Policy implements game.Mode.
func (m *Mode) Policy(t *game.Table) game.Policy {
	policy := m.Mode.Policy(t)
	policy.Paused, policy.Strength = m.guard.holdsEngine(&t.Game), m.strength
	return policy
}

// Handle implements game.Mode.
func (m *Mode) Handle(t *game.Table, request game.Request) error {
	err := m.Mode.Handle(t, request)
	if _, moved := request.(game.Move); moved && err == nil {
		m.checkForBlunder(t)
	}
	return err
}

// Tick implements game.Mode.
func (m *Mode) Tick(t *game.Table, status board.Status) (again time.Time) {
	was := m.seen
	m.seen = t.Game
	if t.Game.Number != was.Number {
		m.opening = opening.Opening{}
	}
	if t.Game.Moves != was.Moves {
		m.nameOpening(t.Game.Moves)
	}
	m.adapt(t, &was)
	if again = m.guard.tick(&t.Game); again.IsZero() {
		return m.Mode.Tick(t, status)
	}
	return again
}

// Leave implements game.Mode.
func (m *Mode) Leave(t *game.Table) {
	if closing := m.games.Context().Err() != nil; !closing || t.Game.Result.Over() {
		m.countResult(t, &t.Game)
	}
	if analyst := m.analyst; analyst != nil {
		m.games.Go(func(context.Context) { analyst.close() })
	}
	m.analyst, m.seen, m.strength, m.guard.judging = nil, game.Game{}, 0, nil
	m.Mode.Leave(t)
}

// Advice is what the coach has to show.
type Advice struct {
	Opening    string `json:"opening"`
	Hint       string `json:"hint"`
	HintSquare string `json:"hintSquare"`
	Blunder    string `json:"blunder"` // the last move is one, and the person has yet to keep it or take it back
	Guard      bool   `json:"guard"`
}

// AdviceIn returns nil unless the board has a local game.
func AdviceIn(games *game.Manager) (advice *Advice) {
	m := game.Find[*Mode](games)
	games.View(func(t *game.Table) {
		if t.Game.Mode != m.Name() {
			return
		}
		advice = &Advice{Opening: m.opening.Name, Guard: guardMark(t).IsSet()}
		if m.hint.moves == t.Game.Moves && !t.Game.Result.Over() {
			advice.Hint, advice.HintSquare = m.hint.String(), m.hint.Move.From.String()
		}
		if m.guard.offers(&t.Game) {
			advice.Blunder = m.guard.blunder.String()
		}
	})
	return advice
}
