package coach

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/physical"
)

var hintEffort = engine.Effort{Nodes: 200_000, Time: 600 * time.Millisecond}

// Hint is the engine's move in a position.
type Hint struct {
	Move rules.Move
	Told bool // the whole move is given away, and not only its piece

	moves *rules.Game
}

func (h Hint) String() string {
	position := h.moves.Position()
	if h.Told {
		return fmt.Sprintf("Hint: play %s, from %v to %v.", position.SAN(h.Move), h.Move.From, h.Move.To)
	}
	return fmt.Sprintf("Hint: look at the %s on %v.", position.Placement()[h.Move.From].Name(), h.Move.From)
}

// Speech gives away no more squares than the sentence does.
func (h Hint) Speech() game.Speech {
	if h.Told {
		return game.Speech{Text: h.String(), Squares: []physical.Square{h.Move.From, h.Move.To}}
	}
	return game.Speech{Text: h.String(), Squares: []physical.Square{h.Move.From}}
}

// GiveHint has the gantry point at the piece to move. Asked again in that position, it tells the move.
func GiveHint(ctx context.Context, games *game.Manager) (hint Hint, err error) {
	err = inLocalGame(games, func(m *Mode, t *game.Table) error {
		if err := (game.Status{Game: t.Game, Policy: t.Policy(), Board: t.BoardStatus()}).Refusal(); err != nil {
			return err
		}
		if m.hint.moves == t.Game.Moves {
			m.hint.Told = true
		} else if err := m.findHint(ctx, t); err != nil {
			return err
		}
		hint = m.hint
		t.Publish(game.Event{Kind: Hinted, News: hint})
		return nil
	})
	return hint, err
}

func (m *Mode) findHint(ctx context.Context, t *game.Table) error {
	moves, analyst := t.Game.Moves, m.openAnalyst(t)
	var analysis engine.Analysis
	err := t.Unlocked(func() (err error) {
		analysis, err = analyst.Analyse(ctx, moves, hintEffort)
		return err
	})
	switch {
	case t.Game.Moves != moves || t.Game.Mode != m.Name():
		return errors.New("the game has moved on before the hint was ready")
	case err != nil:
		return err
	}
	m.hint = Hint{Move: analysis.Line[0], moves: moves}
	t.Board.Point(t.Game.Square(m.hint.Move.From))
	return nil
}
