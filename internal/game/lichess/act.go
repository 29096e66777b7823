package lichess

import (
	"context"
	"errors"
	"fmt"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
)

var gameActions = map[string]api.Action{
	"draw": api.OfferDraw, "takeback": api.OfferTakeback, "resign": api.Resign, "abort": api.Abort,
	"claim": api.ClaimVictory, "claim-draw": api.ClaimDraw,
}

// Act does something that gets no game: one of gameActions, "say" with a text, "leave", "stop", or "decline", which
// turns down the challenge whose id is the text, or else whatever is on offer.
func (b *Bridge) Act(ctx context.Context, action, text string) error {
	switch action {
	case "say":
		return b.games.SayOnline(ctx, text)
	case "decline":
		return b.decline(ctx, Request{ID: text}.id())
	case "stop": // which spares a game that began just before it arrived
		if !b.withdrawRequest() {
			b.games.StopWatching()
		}
		return nil
	case "leave":
		if b.withdrawRequest() {
			return nil
		}
		return b.games.LeaveOnline()
	}
	if known, ok := gameActions[action]; ok {
		return b.games.ActOnline(known)
	}
	return fmt.Errorf("%.20q is nothing that can be done on Lichess", action)
}

func (b *Bridge) decline(ctx context.Context, id string) error {
	if status, _, _ := b.games.Status(); status.Game.PlaysOnline() && id == "" {
		return b.declineOffers(status.Game.Online)
	}
	l, release, err := b.useLobby()
	if err != nil {
		return err
	}
	defer release()
	if id != "" {
		return l.Dismiss(ctx, id)
	}
	s, err := l.Await(ctx, isComplete)
	switch {
	case err != nil:
		return err
	case len(s.Incoming) != 1:
		return fmt.Errorf("there are %d challenges, so name one", len(s.Incoming))
	}
	return l.Decline(ctx, s.Incoming[0].ID, api.DeclineGeneric)
}

func (b *Bridge) declineOffers(o game.Online) (err error) {
	them := o.Colour.Other()
	if !o.Draw[them] && !o.Takeback[them] {
		return errors.New("your opponent has offered nothing")
	}
	if o.Draw[them] {
		err = b.games.ActOnline(api.DeclineDraw)
	}
	if o.Takeback[them] {
		err = errors.Join(err, b.games.ActOnline(api.DeclineTakeback))
	}
	return err
}

// List returns the account's games and challenges. An open lobby knows them already, and rematch offers too.
func (b *Bridge) List(ctx context.Context) (online.LobbyState, error) {
	if s, _ := b.Status(); s.Lobby != nil && s.Lobby.Complete {
		return *s.Lobby, nil
	}
	client, err := b.Keeper.Client()
	if err != nil {
		return online.LobbyState{}, err
	}
	return online.List(ctx, client)
}
