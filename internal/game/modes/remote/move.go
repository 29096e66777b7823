package remote

// What the person does in a game on Lichess.

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
)

// Handle passes on to the server whatever is asked of a game that is being played.
func (m *Mode) Handle(t *game.Table, request game.Request) error {
	move, isMove := request.(game.Move)
	if !Playing(&t.Game) {
		if isMove {
			return cmp.Or(m.Policy(t).NoMove, game.ErrOver)
		}
		return m.Mode.Handle(t, request)
	}
	switch r := request.(type) {
	case game.TakeBack:
		return m.act(t, api.OfferTakeback, online.Either)
	case game.AgreeDraw:
		return m.act(t, api.OfferDraw, online.Either)
	case game.Resign:
		if r.Side != nil && *r.Side != Of(&t.Game).Colour {
			return errors.New("only your own side can be resigned")
		}
		return m.act(t, api.Resign, online.Either)
	}
	return m.play(t, move)
}

// play sends our move before anything else is done about it. With no match to take it, it waits for one.
func (m *Mode) play(t *game.Table, move game.Move) error {
	next, refusal := t.Game.Moves.Play(move.Move)
	if refusal != nil {
		return refusal
	}
	if m.heard {
		refusal = m.match.Play(next)
	}
	if refusal != nil && !move.ByHand {
		return refusal
	}
	o := Of(&t.Game)
	o.Unsent, o.Dropped = true, ""
	t.Game.State = o
	err := t.Play(move)
	if refusal != nil { // the piece has moved, so the gantry must put it back
		s, _ := m.match.Snapshot()
		m.adopt(t, s, refusal)
	}
	return err
}

// withMatch calls the server about the game that is being played.
func (m *Mode) withMatch(t *game.Table, call func(*online.Match) error) error {
	match := m.match
	switch {
	case !Playing(&t.Game):
		return ErrNotOnline
	case match == nil:
		return fmt.Errorf("%w: %s", online.ErrNotConnected, cmp.Or(Of(&t.Game).Problem, "take it up with `lodestone lichess join`"))
	}
	return t.Unlocked(func() error { return call(match) })
}

func (m *Mode) act(t *game.Table, action api.Action, intent online.Intent) error {
	return m.withMatch(t, func(match *online.Match) error { return match.Act(m.games.Context(), action, intent) })
}

// ActOnline offers, accepts or declines a draw or a takeback, aborts, resigns or claims.
func (m *Mode) ActOnline(action api.Action, intent online.Intent) error {
	return m.games.Do(func(t *game.Table) error { return m.act(t, action, intent) })
}

// SayOnline sends the opponent a line of chat.
func (m *Mode) SayOnline(ctx context.Context, text string) error {
	return m.games.Do(func(t *game.Table) error {
		return m.withMatch(t, func(match *online.Match) error { return match.Say(ctx, text) })
	})
}
