package game

import (
	"context"
	"errors"

	"lodestone/internal/board"
	"lodestone/internal/game/player"
)

// The reasons why nobody may move.
var (
	ErrSettingUp = errors.New("the position is still being set up")
	ErrOver      = errors.New("the game is over: start another")
	ErrNotYours  = errors.New("it is the engine's turn")
	ErrTheirTurn = errors.New("it is your opponent's turn")
)

// Refusal returns why no person may enter a move now, or nil.
func (s Status) Refusal() error {
	g, p, b := &s.Game, s.Policy, s.Board
	switch {
	case p.Remote: // its clock runs, so the gantry's state is no reason
	case stopped(b) != nil:
		return stopped(b)
	case p.Locked != nil:
		return p.Locked
	case b.Arranging && b.State == board.Moving:
		return ErrSettingUp
	case b.Stuck != "" && b.Jobs == 0:
		return errors.New(b.Stuck)
	}
	switch {
	case p.NoMove != nil:
		return p.NoMove
	case g.Result.Over() && (!p.Reopens || ResultOf(g.Moves).Over()):
		return ErrOver
	case g.ToMove() == player.Engine:
		return ErrNotYours
	}
	return nil
}

// Busy reports whether a person's turn will come with nothing more being done.
func (s Status) Busy() bool {
	err := s.Refusal()
	return errors.Is(err, ErrSettingUp) || errors.Is(err, ErrTheirTurn) || errors.Is(err, ErrNotYours) && !s.Game.Both(player.Engine)
}

// InProgress reports whether starting another game would break off a person's.
func (s Status) InProgress() bool {
	return s.Ply > 0 && s.Game.HasPerson() && !s.Game.Result.Over() && !s.Policy.Unkept
}

// Final reports whether the game has ended in a way that no takeback undoes.
func (s Status) Final() bool { return s.Policy.final(&s.Game) }

// Final is that of the Status.
func (t *Table) Final() bool { return t.Policy().final(&t.Game) }

func (p Policy) final(g *Game) bool {
	return g.Result.Over() && !p.Reopens && (p.OwnResult || g.Result != ResultOf(g.Moves))
}

// Enter plays a move, in any notation, for the person whose turn it is.
func (m *Manager) Enter(ctx context.Context, text string) error {
	m.Board().Steady(ctx)
	return m.Do(func(t *Table) error {
		g, status := &t.Game, t.BoardStatus()
		t.runClock(Shown(status)) // the flag may have fallen this instant
		policy := t.Policy()
		if err := (Status{Game: *g, Policy: policy, Board: status}).Refusal(); err != nil && !policy.AwaitsHand {
			return err
		}
		move, err := g.Moves.Position().ParseMove(text)
		switch {
		case err != nil:
			t.Publish(Event{Kind: Rejected, Err: err})
			return err
		case policy.AwaitsHand: // nothing is ever moved for that person
			return t.chooseFelt(move)
		case status.Felt != nil:
			return t.enterFelt(move, status)
		}
		return t.mode().Handle(t, Move{move, g.ToMove() == player.Hand})
	})
}
