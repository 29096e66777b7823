package coach

import (
	"context"
	"sync"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/internal/game"
)

// sharedAnalyst lets hints and the guard take turns at one engine. It is not the opponent's, whose search they never delay.
type sharedAnalyst struct {
	open   context.Context // ends at close
	cancel context.CancelFunc

	mu sync.Mutex
	*engine.Analyst
}

func (m *Mode) openAnalyst(t *game.Table) *sharedAnalyst {
	if m.analyst == nil {
		m.analyst = &sharedAnalyst{Analyst: engine.OpenAnalyst(t.Home, t.Config.Engine)}
		m.analyst.open, m.analyst.cancel = context.WithCancel(m.games.Context())
	}
	return m.analyst
}

// Analyse starts no engine once the analyst is closed.
func (a *sharedAnalyst) Analyse(ctx context.Context, moves *rules.Game, effort engine.Effort) (engine.Analysis, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.open.Err() != nil {
		return engine.Analysis{}, ErrNoHelp
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.open, cancel)()
	analysis, err := a.Analyst.Analyse(ctx, moves, effort)
	if err != nil {
		a.Close() // so that the next request has a fresh engine
	}
	return analysis, err
}

func (a *sharedAnalyst) close() {
	a.cancel()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.Close()
}
