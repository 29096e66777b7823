package game

// What a person can ask of any game, from the page or a command. A request that is refused changes nothing.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Start begins a game from a position, and has the gantry set that up. It takes the board from any other game.
func (m *Manager) Start(from rules.Position, setup Setup) error { return m.start(from, setup, nil) }

func (m *Manager) start(from rules.Position, setup Setup, client *Session) error {
	if err := setup.Check(); err != nil {
		return err
	}
	return m.Do(func(t *Table) error { return t.Begin(rules.NewGame(from), setup, client) })
}

// Arrange has the gantry set a position up for whoever moves first. The pieces face as they did, since turning them
// round moves every one. The client, which may be nil, attends the game.
func (m *Manager) Arrange(position rules.Position, client *Session) error {
	return m.Do(func(t *Table) error { return t.Begin(rules.NewGame(position), Setup{Turned: t.Game.Turned}, client) })
}

// SetLevel is the table's.
func (m *Manager) SetLevel(level int) error {
	return m.Do(func(t *Table) error { return t.SetLevel(level) })
}

// TakeBack returns to the last turn of a person's. Where the opponent is elsewhere it asks for that, or agrees to it.
func (m *Manager) TakeBack() error { return m.request(TakeBack{}) }

// Resign gives the game up for a side or, with none, for the person who is asking.
func (m *Manager) Resign(side *physical.Colour) error { return m.request(Resign{side}) }

// AgreeDraw ends a game between two people. Where the opponent is elsewhere it offers a draw, or accepts one.
func (m *Manager) AgreeDraw() error { return m.request(AgreeDraw{}) }

func (m *Manager) request(r Request) error {
	return m.Do(func(t *Table) error { return t.mode().Handle(t, r) })
}

// Assume records that a person has set a position up, facing as the game does. The game goes on if that is its
// position; else one begins there.
func (m *Manager) Assume(ctx context.Context, position rules.Position) error {
	m.Board().Steady(ctx)
	return m.Do(func(t *Table) error {
		g := &t.Game
		if holds := t.Policy().Holds; holds != nil {
			return t.assumeHeld(position, holds)
		}
		if err := t.Board.Assume(g.placement(position)); err != nil {
			return err
		}
		if g.goesOnFrom(position) {
			g.lastByHand = false
			t.saveGame()
			return nil
		}
		t.Replace(rules.NewGame(position), Setup{Turned: g.Turned})
		t.SetMoves(g.Moves, false)
		t.display = display{turned: g.Turned} // on the person's word
		return nil
	})
}

// goesOnFrom reports whether a position that a person gives is the game's. They may leave out the move counters and,
// where the game's moves tell them, the castling rights and en passant.
func (g *Game) goesOnFrom(given rules.Position) bool {
	own := g.Moves.Position()
	if g.Moves.Ply() == 0 {
		return own.Same(given) && g.HasPerson() && !g.Result.Over()
	}
	bare := strings.Contains(given.FEN(), " - - ") && given.Placement() == own.Placement() && given.Turn() == own.Turn()
	return (bare || own.Same(given)) && (!g.Result.Over() || given != rules.Start())
}

// assumeHeld is Assume for a game that holds the board. A board with a fault, which may have lost track of its pieces,
// may be told of any position, and the gantry then brings the game's back.
func (t *Table) assumeHeld(position rules.Position, holds error) error {
	g, fault := &t.Game, t.BoardStatus().Fault
	own, lost := g.Moves.Position(), fault.Stands() && !fault.OnlyHalted()
	differs := own.Placement() != position.Placement()
	if differs && !lost {
		return fmt.Errorf("%w. To go on with it, set up and assume its position, %s", holds, own.FEN())
	}
	if err := t.Board.Assume(g.placement(position)); err != nil {
		return err
	}
	g.lastByHand = false
	t.saveGame()
	if differs {
		t.Show()
	}
	return nil
}

// Resume is the board's, and also lets a held clock run, and saves a game that could not be.
func (m *Manager) Resume(ctx context.Context, fault int) error {
	err := m.Board().Resume(ctx, fault)
	if err == nil {
		m.Update(func(t *Table) {
			if t.Game.Clock.Held = false; errors.Is(t.unsaved, errUnsaved) {
				t.Save()
			}
		})
	}
	return err
}
