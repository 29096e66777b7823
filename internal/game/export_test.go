package game

import (
	"context"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
)

type chooser interface {
	Choose(context.Context, player.Turn) (rules.Move, bool)
}

// SetEngine has something else choose the engine's moves.
func (m *Manager) SetEngine(c chooser) {
	m.Update(func(t *Table) { t.choose = c.Choose })
}

// IsLocked reports whether Status would have to wait.
func (m *Manager) IsLocked() bool {
	free := m.mu.TryLock()
	if free {
		m.mu.Unlock()
	}
	return !free
}
