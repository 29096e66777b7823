package online

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/sys/sleep"
)

// announceTimeout is how long the event stream may take to name a game, after the request that led to it has ended.
const announceTimeout = 2 * time.Second

// Why Find has no game to return.
var (
	ErrNoGame = errors.New("no game began")
	ErrPosted = errors.New("the offer is posted, and its game will be listed when someone takes it up")
)

// Find asks for a game and waits for it. Ending the context withdraws the request. An offer to people of a game
// without a running clock may wait for days, so it stays on the server and Find returns ErrPosted.
func (l *Lobby) Find(ctx context.Context, r api.Offer) (api.Game, error) {
	if err := r.Check(); err != nil {
		return api.Game{}, err
	}
	// A seek's answer names no game, so the games that were there before it must be known.
	before, err := l.Await(ctx, isComplete)
	if err != nil {
		return api.Game{}, err
	}
	isNew := func(g api.Game) bool { return !before.hasGame(g.ID) }
	switch {
	case r.Level != 0:
		// Known by its opponent and not its id, so that it is found even if the answer is lost.
		return l.findGame(ctx, func(g api.Game) bool { return isNew(g) && g.Opponent.Level == r.Level }, func(ctx context.Context) error {
			return l.client.ChallengeComputer(ctx, r.Level, r.Terms)
		})
	case r.Friend != "":
		return l.challenge(ctx, r)
	case !r.RealTime():
		return api.Game{}, cmp.Or(l.client.Seek(ctx, r.Terms), ErrPosted)
	}
	return l.findGame(ctx, func(g api.Game) bool {
		return isNew(g) && !g.Correspondence() && g.Source != "friend" && g.Opponent.Level == 0
	}, func(ctx context.Context) error { return l.client.Seek(ctx, r.Terms) })
}

func (l *Lobby) challenge(ctx context.Context, r api.Offer) (api.Game, error) {
	var id atomic.Value
	ask := func(ctx context.Context) error {
		return l.client.Challenge(ctx, r.Friend, r.Terms, func(made string) {
			id.Store(made)
			l.state.Update(func(*LobbyState) {}) // its game may be listed already
		})
	}
	if !r.RealTime() {
		if err := ask(ctx); err != nil {
			return api.Game{}, err
		}
		return api.Game{}, fmt.Errorf("%w (its id is %s)", ErrPosted, id.Load())
	}
	game, err := l.findGame(ctx, func(g api.Game) bool { return id.Load() == g.ID }, ask)
	if made, ok := id.Load().(string); ok && err != nil && !errors.Is(err, api.ErrDeclined) {
		// Left alone, it could be accepted for another 20 s with nobody at the board.
		_ = l.forgetIfLapsed(made, l.client.Cancel(context.WithoutCancel(ctx), made))
	}
	return game, err
}

// findGame makes a request, and waits until the event stream names the game that it leads to.
func (l *Lobby) findGame(ctx context.Context, wanted func(api.Game) bool, ask func(context.Context) error) (api.Game, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := ask(ctx)
		_, limited := errors.AsType[*api.RateLimitError](err)
		if !limited && !api.IsFinal(err) && !errors.Is(err, api.ErrDeclined) && !errors.Is(err, ErrLapsed) { // a game may have begun
			_ = sleep.For(ctx, announceTimeout)
			l.Refresh(ctx)
		}
		cancel(cmp.Or(err, ErrNoGame))
	}()
	_, err := l.Await(ctx, func(s LobbyState) bool { return slices.ContainsFunc(s.Games, wanted) })
	s, _ := l.state.Get()
	cancel(nil)
	<-done
	if i := slices.IndexFunc(s.Games, wanted); i >= 0 {
		return s.Games[i], nil
	}
	return api.Game{}, cmp.Or(err, ErrNoGame)
}

// Next returns the playable game that most needs its player: a running clock before correspondence, then our turn
// before theirs, then the least time left.
func (s LobbyState) Next() (api.Game, bool) {
	games := without(s.Games, func(g api.Game) bool { return g.Unplayable != nil })
	if len(games) == 0 {
		return api.Game{}, false
	}
	for _, canWait := range []func(api.Game) bool{api.Game.Correspondence, func(g api.Game) bool { return !g.MyTurn }} {
		if urgent := without(games, canWait); len(urgent) > 0 {
			games = urgent
		}
	}
	return slices.MinFunc(games, func(a, b api.Game) int {
		return cmp.Compare(cmp.Or(a.TimeLeft, math.MaxInt64), cmp.Or(b.TimeLeft, math.MaxInt64))
	}), true
}

// knowsNext reports whether Next is worth acting on. A game with a running clock does not wait for the whole list.
func (s LobbyState) knowsNext() bool {
	game, ok := s.Next()
	return s.Complete || ok && !game.Correspondence()
}

// CurrentGame returns the game that most needs the account, if it has any.
func (l *Lobby) CurrentGame(ctx context.Context) (game api.Game, ok bool, err error) {
	soon, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	s, _ := l.state.Await(soon, func(s LobbyState) bool { return s.knowsNext() || s.Link.Err != nil })
	if s.Link.State != api.Connected {
		if game, ok = l.askForGames(ctx); ok {
			return game, true, nil
		}
	}
	if s, err = l.Await(ctx, LobbyState.knowsNext); err != nil {
		return game, false, err
	}
	game, ok = s.Next()
	return game, ok, nil
}

// askForGames stands in for an event stream that is down, and returns the next game if it learns of one.
func (l *Lobby) askForGames(ctx context.Context) (next api.Game, ok bool) {
	games, err := l.client.Playing(ctx)
	if err != nil {
		return next, false
	}
	l.state.Update(func(s *LobbyState) {
		if s.Link.State == api.Connected {
			return
		}
		for i, g := range games { // this list does not say all that makes a game unplayable
			if known := slices.IndexFunc(s.Games, withID(g.ID)); known >= 0 {
				games[i].Unplayable = s.Games[known].Unplayable
			}
		}
		s.Games = games
		next, ok = s.Next()
	})
	return next, ok
}

// AwaitGame returns the account's current game, or waits for its next.
func (l *Lobby) AwaitGame(ctx context.Context) (api.Game, error) {
	s, err := l.Await(ctx, func(s LobbyState) bool {
		_, ok := s.Next()
		return ok && s.knowsNext()
	})
	game, _ := s.Next()
	return game, err
}

// PassOver notes that a listed game has turned out to be unplayable.
func (l *Lobby) PassOver(id string, why *api.UnplayableError) {
	l.state.Update(func(s *LobbyState) {
		if i := slices.IndexFunc(s.Games, withID(id)); i >= 0 {
			s.Games = slices.Clone(s.Games)
			s.Games[i].Unplayable = why
		}
	})
}
