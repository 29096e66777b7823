package remote

import (
	"context"
	"errors"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
)

// ErrBoardUsed ends a claim.
var ErrBoardUsed = errors.New("the request to Lichess was withdrawn, as the board has been used since")

// Claim is a request's right to take the board. Lichess may be long in answering, so it lapses once someone starts
// another game or plays on in this one. Its fields are under the manager's lock.
type Claim struct {
	*Mode
	number, ply int // of the game that may be replaced
}

// Claim is to the board as it is now.
func (m *Mode) Claim() *Claim {
	c := &Claim{Mode: m}
	m.games.View(c.renew)
	return c
}

func (c *Claim) renew(t *game.Table) { c.number, c.ply = t.Game.Number, t.Game.Moves.Ply() }

func (c *Claim) lapsed(g *game.Game) bool {
	return g.Number != c.number || slices.ContainsFunc(g.Moves.Since(c.ply), func(step *rules.Game) bool {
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
	for {
		_, changed, _ := c.games.Status()
		var lapsed bool
		c.games.View(func(t *game.Table) { lapsed = c.lapsed(&t.Game) })
		if lapsed {
			return ErrBoardUsed
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
