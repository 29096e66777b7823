package lichess

import (
	"context"
	"errors"
	"fmt"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
)

var gameActions = map[string]struct {
	api.Action
	online.Intent
}{
	"draw": {Action: api.OfferDraw}, "accept-draw": {api.OfferDraw, online.Accepting},
	"takeback": {Action: api.OfferTakeback}, "grant-takeback": {api.OfferTakeback, online.Accepting}, "ask-takeback": {api.OfferTakeback, online.Asking},
	"resign": {Action: api.Resign}, "abort": {Action: api.Abort}, "claim": {Action: api.ClaimVictory}, "claim-draw": {Action: api.ClaimDraw},
}

// Act does something that gets no game: one of gameActions, "say" with a text, "leave", "stop", "dismiss", which
// clears the Outcome, or "decline", which turns down the challenge whose id is the text, or else whatever is on offer.
func (b *Bridge) Act(ctx context.Context, action, text string) error {
	switch action {
	case "say":
		return remote.In(b.games).SayOnline(ctx, text)
	case "decline":
		return b.decline(ctx, Request{ID: text}.id())
	case "dismiss":
		b.setOutcome(nil)
		return nil
	case "stop": // which spares a game that began just before it arrived
		if !b.withdrawRequest() {
			remote.In(b.games).StopWatching()
		}
		return nil
	case "leave":
		if b.withdrawRequest() {
			return nil
		}
		return remote.In(b.games).LeaveOnline()
	}
	if known, ok := gameActions[action]; ok {
		return remote.In(b.games).ActOnline(known.Action, known.Intent)
	}
	return fmt.Errorf("%.20q is nothing that can be done on Lichess", action)
}

func (b *Bridge) decline(ctx context.Context, id string) error {
	if status, _, _ := b.games.Status(); remote.Playing(&status.Game) && id == "" {
		return b.declineOffers(remote.Of(&status.Game))
	}
	l, release, err := b.useLobby()
	if err != nil {
		return err
	}
	defer release()
	return l.Dismiss(ctx, id)
}

func (b *Bridge) declineOffers(o remote.Online) (err error) {
	them := o.Colour.Other()
	if !o.Draw[them] && !o.Takeback[them] {
		return errors.New("your opponent has offered nothing")
	}
	if o.Draw[them] {
		err = remote.In(b.games).ActOnline(api.DeclineDraw, online.Either)
	}
	if o.Takeback[them] {
		err = errors.Join(err, remote.In(b.games).ActOnline(api.DeclineTakeback, online.Either))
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
