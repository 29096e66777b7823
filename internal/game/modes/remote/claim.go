package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
)

// ErrBoardUsed ends a claim.
var ErrBoardUsed = errors.New("the request to Lichess was withdrawn, as the board has been used since")

// Claim is a request's right to take the board. Lichess may be long in answering, so it lapses once someone starts
// another game or plays on in this one. Its fields are under the manager's lock.
type Claim struct {
	*Mode
	number    int         // of the game that may be replaced
	moves     *rules.Game // as that stood
	displaced int         // the kept game that people were playing before Seek; 0 for none
	turned    bool        // the pieces were turned round in that one
}

// Claim is to the board as it is now.
func (m *Mode) Claim() *Claim {
	c := &Claim{Mode: m}
	m.games.View(c.renew)
	return c
}

func (c *Claim) renew(t *game.Table) { c.number, c.moves = t.Game.Number, t.Game.Moves }

func (c *Claim) lapsed(g *game.Game) bool {
	return g.Number != c.number || slices.ContainsFunc(g.Moves.Since(game.SharedPlies(g.Moves, c.moves)), func(step *rules.Game) bool {
		mover := g.Players[step.Position().Turn().Other()]
		return mover.IsPerson() || mover == player.GUI
	})
}

// do changes the game, if the claim still stands.
func (c *Claim) do(change func(*game.Table) error) error {
	return c.games.Do(func(t *game.Table) error {
		if c.lapsed(&t.Game) {
			return ErrBoardUsed
		}
		defer c.renew(t)
		return change(t)
	})
}

// AwaitLapse returns ErrBoardUsed, or else why the context ended.
func (c *Claim) AwaitLapse(ctx context.Context) error {
	_, err := c.games.Await(ctx, func(game.Status) (lapsed bool) {
		c.games.View(func(t *game.Table) { lapsed = c.lapsed(&t.Game) })
		return lapsed
	})
	return cmp.Or(err, ErrBoardUsed)
}

// Seek has the gantry set a position up, and keeps the board for a game that is about to be asked for. It returns once
// the pieces stand ready. Unless it fails, the caller must call PlayOnline or EndSeek.
func (c *Claim) Seek(ctx context.Context, from rules.Position, turned bool) error {
	err := c.do(func(t *game.Table) error {
		if g := &t.Game; g.Kept != nil && g.HasPerson() && !g.Result.Over() && g.Mode == (local.Mode{}).Name() {
			c.displaced, c.turned = g.Key.Number, g.Turned
		}
		err := t.Begin(rules.NewGame(from), setup(Online{Mode: Sought}, turned), nil)
		if err == nil {
			c.detach() // from a game that was watched
		}
		return err
	})
	if err != nil {
		return err
	}
	var failure error
	_, err = c.games.Await(ctx, func(s game.Status) bool {
		switch b := s.Board; {
		case b.State == board.Halted, b.State == board.Faulted:
			failure = b.Fault
		case b.State == board.AtRest && b.Stuck != "":
			failure = errors.New(b.Stuck)
		}
		return failure != nil || game.Shown(s.Board) && (s.Board.Felt == nil || s.Board.Felt.Wrong == nil)
	})
	if err = errors.Join(err, failure); err != nil {
		c.EndSeek()
	}
	return err
}

// EndSeek frees the board, if it is still kept for a game.
func (c *Claim) EndSeek() { _ = c.do(func(t *game.Table) error { return release(t, Sought) }) }

// GiveBack is EndSeek for a request that has failed: the game that Seek displaced goes on. If it cannot, as on a board
// that has stopped, it is still kept.
func (c *Claim) GiveBack() {
	_ = c.do(func(t *game.Table) error {
		_ = release(t, Sought) // Seek may have done so
		if c.displaced == 0 || t.Game.Key.Number == c.displaced {
			return nil
		}
		standing := t.Game.Turned
		t.Game.Turned = c.turned // which TakeUp keeps
		if t.TakeUp(c.displaced, nil) != nil {
			t.Game.Turned = standing
		}
		return nil
	})
}
