package online

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/game/lichess/api"
)

// ErrLapsed says that a challenge can no longer be answered.
var ErrLapsed = errors.New("the challenge has lapsed, or was withdrawn")

// RematchTime is how long a rematch offer is taken to stand. Lichess cannot be asked whether it does.
const RematchTime = 5 * time.Minute

// Accept takes up a challenge, and returns its game.
func (l *Lobby) Accept(ctx context.Context, id string) (api.Game, error) {
	if s, _ := l.state.Get(); s.Refused != nil && s.Refused.ID == id {
		return api.Game{}, s.Refused.Unplayable
	}
	return l.findGame(ctx, func(g api.Game) bool { return g.ID == id }, func(ctx context.Context) error {
		return l.forgetIfLapsed(id, l.client.Accept(ctx, id))
	})
}

// Decline turns a challenge down.
func (l *Lobby) Decline(ctx context.Context, id string, reason api.DeclineReason) error {
	return l.forgetIfLapsed(id, l.client.Decline(ctx, id, reason))
}

// Cancel withdraws one of the outgoing challenges.
func (l *Lobby) Cancel(ctx context.Context, id string) error {
	return l.forgetIfLapsed(id, l.client.Cancel(ctx, id))
}

// Dismiss declines or withdraws a challenge, listed or not: a token may lack the permission to list those that it sent.
func (l *Lobby) Dismiss(ctx context.Context, id string) error {
	s, err := l.Await(ctx, func(s LobbyState) bool { return s.Complete })
	switch {
	case err != nil:
		return err
	case s.hasGame(id): // which Cancel would abort
		return errors.New("that challenge has been accepted: join its game, and abort or resign it")
	case holds(s.Outgoing, id):
		return l.Cancel(ctx, id)
	}
	if err = l.Decline(ctx, id, api.DeclineGeneric); errors.Is(err, ErrLapsed) && !holds(s.Incoming, id) {
		return l.Cancel(ctx, id)
	}
	return err
}

// forgetIfLapsed removes a challenge that the server no longer knows, as one may lapse with no event.
func (l *Lobby) forgetIfLapsed(id string, err error) error {
	if refusal, refused := errors.AsType[*api.RefusedError](err); refused && refusal.Status != 0 {
		l.state.Update(func(s *LobbyState) { s.removeChallenge(id) })
		return fmt.Errorf("%w (%w)", ErrLapsed, err)
	}
	return err
}
