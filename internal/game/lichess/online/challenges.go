package online

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"lodestone/internal/game/lichess/api"
)

// ErrLapsed says that a challenge can no longer be answered.
var ErrLapsed = errors.New("the challenge has lapsed, or was withdrawn")

// RematchTime is how long a rematch offer is taken to stand. Lichess cannot be asked whether it does.
const RematchTime = 5 * time.Minute

// Accept takes up a challenge, and returns its game.
func (l *Lobby) Accept(ctx context.Context, id string) (api.Game, error) {
	return l.findGame(ctx, withID(id), func(ctx context.Context) error {
		return l.forgetIfLapsed(id, l.client.Accept(ctx, id))
	})
}

// Dismiss declines or withdraws a challenge, listed or not: a token may lack the permission to list those that it sent.
// With no id it takes the only challenge to the account, or failing any, the only one from it.
func (l *Lobby) Dismiss(ctx context.Context, id string) error {
	s, err := l.Await(ctx, isComplete)
	if err == nil && id == "" {
		id, err = s.onlyChallenge()
	}
	switch {
	case err != nil:
		return err
	case s.hasGame(id): // which cancelling would abort
		return errors.New("that challenge has been accepted: join its game, and abort or resign it")
	case !holds(s.Outgoing, id):
		err = l.forgetIfLapsed(id, l.client.Decline(ctx, id, api.DeclineGeneric))
		if !errors.Is(err, ErrLapsed) || s.IsIncoming(id) {
			return err
		}
	}
	return l.forgetIfLapsed(id, l.client.Cancel(ctx, id))
}

func (s LobbyState) onlyChallenge() (id string, err error) {
	list := s.Incoming
	if len(list) == 0 {
		list = s.Outgoing
	}
	switch len(list) {
	case 0:
		return "", errors.New("there is no challenge or offer to decline")
	case 1:
		return list[0].ID, nil
	}
	return "", fmt.Errorf("there are %d challenges, so name one", len(list))
}

// IsIncoming reports whether a challenge to the account is listed.
func (s LobbyState) IsIncoming(id string) bool { return holds(s.Incoming, id) }

// forgetIfLapsed removes a challenge that the server no longer knows, as one may lapse with no event.
func (l *Lobby) forgetIfLapsed(id string, err error) error {
	if refusal, refused := errors.AsType[*api.RefusedError](err); refused && refusal.Status != 0 {
		l.state.Update(func(s *LobbyState) { s.removeChallenge(id) })
		if refusal.Status == http.StatusNotFound { // whose own words add nothing
			return ErrLapsed
		}
		return fmt.Errorf("%w (%w)", ErrLapsed, err)
	}
	return err
}
