package online

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/game/lichess/api"
)

// List asks once for an account's games and challenges. It opens no lobby, since Lichess allows few of those and each
// closes the last. The state is Complete unless the token may not list the challenges that it has sent.
func List(ctx context.Context, client *api.Client) (s LobbyState, err error) {
	if s.Games, err = client.Playing(ctx); err != nil {
		return s, err
	}
	s.Incoming, s.Outgoing, err = client.Challenges(ctx)
	if s.Complete = err == nil; !s.Complete || len(s.Games) == api.MaxPlaying {
		return s, s.addReplay(ctx, client)
	}
	return s, nil
}

// addReplay adds what a new event stream repeats.
func (s *LobbyState) addReplay(ctx context.Context, client *api.Client) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := client.StreamEvents(ctx, func() { time.AfterFunc(replayTime, func() { stop(api.ErrFinished) }) }, func(event api.Event) {
		switch {
		case event.Ended:
		case event.Game != nil && !s.hasGame(event.Game.ID):
			s.Games = add(s.Games, *event.Game)
		case event.Challenge != nil && !s.IsIncoming(event.Challenge.ID):
			s.Incoming = add(s.Incoming, *event.Challenge)
		}
	})
	if errors.Is(err, api.ErrFinished) {
		return nil
	}
	return err
}
