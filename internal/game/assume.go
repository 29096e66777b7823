package game

import (
	"context"
	"fmt"
	"strings"

	"lodestone/internal/chess/rules"
)

// Assume records that a person has set a position up, facing as the game does. The game goes on if that is its
// position; else one begins there. A game that holds the board always goes on, and the gantry brings its position back.
func (m *Manager) Assume(ctx context.Context, position rules.Position) error {
	m.Board().Steady(ctx)
	return m.Do(func(t *Table) error {
		if err := t.mayAssume(position); err != nil {
			return err
		}
		g, moves, placement := &t.Game, t.Game.Moves, t.Game.placement(position)
		t.assuming++
		err := t.Unlocked(func() error { return t.Board.Assume(placement) }) // it waits for the board's step to end
		t.assuming--
		switch {
		case err != nil:
			return err
		case g.Moves != moves: // a later request has overtaken this one
		case t.Policy().Holds != nil, g.goesOnFrom(position):
			g.lastByHand = false
			t.saveGame()
		default:
			t.Replace(rules.NewGame(position), Setup{Turned: g.Turned})
			t.SetMoves(g.Moves, false)
			t.display = display{turned: g.Turned} // on the person's word
		}
		if t.boardTarget(t.BoardStatus()) != g.placement(g.Moves.Position()) {
			t.Show()
		}
		return nil
	})
}

// mayAssume refuses any position but its own to a game that holds the board, unless a fault may have lost track of the pieces.
func (t *Table) mayAssume(position rules.Position) error {
	holds, own := t.Policy().Holds, t.Game.Moves.Position()
	if holds == nil || own.Placement() == position.Placement() || inTrouble(t.BoardStatus().Fault) {
		return nil
	}
	return fmt.Errorf("%w. To go on with it, set up and assume its position, %s", holds, own.FEN())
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
