package game

import (
	"context"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
)

type chooser interface {
	Choose(context.Context, player.Turn) (rules.Move, bool)
}

type otherEngine struct {
	player.Player
	chooser chooser
}

func (e otherEngine) Choose(ctx context.Context, turn player.Turn) (rules.Move, bool) {
	return e.chooser.Choose(ctx, turn)
}

// SetEngine has something else choose the engine's moves.
func (m *Manager) SetEngine(c chooser) {
	m.Update(func(t *Table) { t.engine = otherEngine{t.engine, c} })
}

// IsLocked reports whether Status would have to wait.
func (m *Manager) IsLocked() bool {
	free := m.mu.TryLock()
	if free {
		m.mu.Unlock()
	}
	return !free
}
