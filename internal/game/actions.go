package game

// What a person can ask of any game, from the page or a command. A request that is refused changes nothing.

import (
	"context"
	"errors"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Start begins a game from a position, and has the gantry set that up. It takes the board from any other game. The
// client, which may be nil, attends it.
func (m *Manager) Start(from rules.Position, setup Setup, client *Session) error {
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
