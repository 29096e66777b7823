package game

// What a person can ask of any game, from the page or a command. A request that is refused changes nothing.

import (
	"context"
	"fmt"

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

// TakeBack returns to the last turn of a person's. Where the opponent is elsewhere it asks for that, or agrees to it.
func (m *Manager) TakeBack() error { return m.request(TakeBack{}) }

// Resign gives the game up for a side or, with none, for the person who is asking.
func (m *Manager) Resign(side *physical.Colour) error { return m.request(Resign{side}) }

// AgreeDraw ends a game between two people. Where the opponent is elsewhere it offers a draw, or accepts one.
func (m *Manager) AgreeDraw() error { return m.request(AgreeDraw{}) }

func (m *Manager) request(r Request) error {
	return m.Do(func(t *Table) error { return t.mode().Handle(t, r) })
}

// Assume records that a person has set a position up. The game goes on if that is its position; else one begins there.
func (m *Manager) Assume(ctx context.Context, position rules.Position) error {
	m.Board().Steady(ctx)
	return m.Do(func(t *Table) error {
		g := &t.Game
		if holds := t.Policy().Holds; holds != nil {
			return t.assumeHeld(position, holds)
		}
		if err := t.Board.Assume(position.Placement()); err != nil {
			return err
		}
		if g.Moves.Ply() > 0 && g.Moves.Position() == position && !g.Turned {
			g.lastByHand = false
			t.Save()
			return nil
		}
		t.Replace(rules.NewGame(position), Setup{})
		t.SetMoves(g.Moves, false)
		t.display = display{} // on the person's word
		return nil
	})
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

// Resume is the board's, and also lets a clock run that was held after a restart.
func (m *Manager) Resume(ctx context.Context, fault int) error {
	err := m.Board().Resume(ctx, fault)
	if err == nil {
		m.Update(func(t *Table) { t.Game.Clock.Held = false })
	}
	return err
}
