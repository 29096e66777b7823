package lichess

// Each way of getting a game. A first move has a deadline, so the pieces are set up before anything is asked for.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/lichess/watch"
	"lodestone/internal/game/modes/remote"
)

func (b *Bridge) doing(format string, args ...any) {
	b.status.Update(func(s *Status) { s.Doing = fmt.Sprintf(format, args...) })
}

func (b *Bridge) play(ctx context.Context, r Request) (err error) {
	l, release, err := b.useLobby()
	if err != nil {
		return err
	}
	defer release()
	defer func() {
		if err != nil && ctx.Err() == nil { // whoever stops a request expects no more movement
			b.claim.GiveBack()
		}
	}()
	var found api.Game
	switch r.Kind {
	case Join:
		return b.joinNext(ctx, l, r)
	case Accept:
		found, err = b.accept(ctx, l, r)
	default:
		found, err = b.offer(ctx, l, r)
	}
	if err != nil {
		return err
	}
	return b.joinListed(ctx, l, found, r)
}

func (b *Bridge) setUp(ctx context.Context, from *rules.Position, r Request) error {
	b.doing("setting the pieces up")
	return b.claim.Seek(ctx, *cmp.Or(from, new(rules.Start())), r.Turned)
}

// joinNamed needs no event stream, so nothing that befalls that can keep a player from a running game.
func (b *Bridge) joinNamed(ctx context.Context, client *api.Client, r Request) error {
	b.doing("joining the game")
	err := b.takeUp(ctx, client, r.id(), r)
	if isNotFound(err) || errors.Is(err, online.ErrOver) {
		return fmt.Errorf("the account has no game %.20q in progress: %w", r.id(), err)
	}
	return err
}

func isNotFound(err error) bool {
	refused, ok := errors.AsType[*api.RefusedError](err)
	return ok && refused.Status == http.StatusNotFound
}

// joinNext passes over a game that only its own stream shows to be unplayable.
func (b *Bridge) joinNext(ctx context.Context, l *lobby, r Request) error {
	for {
		found, err := b.findBegun(ctx, l, r)
		if err != nil {
			return err
		}
		err = b.joinListed(ctx, l, found, r)
		why, unplayable := errors.AsType[*api.UnplayableError](err)
		if !unplayable {
			return err
		}
		l.PassOver(found.ID, why)
		b.claim.EndSeek()
		b.status.Update(func(s *Status) { s.Link = nil })
	}
}

func (b *Bridge) findBegun(ctx context.Context, l *lobby, r Request) (api.Game, error) {
	found, ok, err := l.CurrentGame(ctx)
	if ok || err != nil {
		return found, err
	}
	// A game that has begun will not wait for the pieces, and a board that has stopped must not keep its player away.
	waiting, stop := context.WithCancel(ctx)
	settingUp := make(chan struct{})
	go func() {
		defer close(settingUp)
		_ = b.setUp(waiting, nil, r)
		b.doing("waiting for a game: start one on Lichess")
	}()
	found, err = l.AwaitGame(ctx)
	stop()
	<-settingUp
	return found, err
}

func (b *Bridge) accept(ctx context.Context, l *lobby, r Request) (found api.Game, err error) {
	id := r.id()
	wanted := func(c api.Challenge) bool { return id == "" || c.ID == id }
	isListed := func(s online.LobbyState) bool { return slices.ContainsFunc(s.Incoming, wanted) }
	mayHaveLapsed := func(c api.Challenge) bool { return wanted(c) && c.Terms.RealTime() && !c.Rematch }
	if s, _ := l.Snapshot(); slices.ContainsFunc(s.Incoming, mayHaveLapsed) && s.Complete { // which must not cost the game on the board
		l.Refresh(ctx)
	}
	s, err := l.Await(ctx, func(s online.LobbyState) bool { return ctx.Err() == nil && (s.Complete || isListed(s)) })
	switch {
	case err != nil:
		return found, err
	case isListed(s):
	case s.Refused != nil && s.Refused.ID == id:
		return found, s.Refused.Unplayable
	case id != "":
		return found, fmt.Errorf("there is no challenge %.20q: it may have lapsed", id)
	default:
		if err := b.setUp(ctx, nil, r); err != nil {
			return found, err
		}
		b.doing("waiting for a challenge")
		if s, err = l.Await(ctx, isListed); err != nil {
			return found, err
		}
		b.claim.EndSeek() // it may be from another position
	}
	challenge := s.Incoming[slices.IndexFunc(s.Incoming, wanted)]
	if err := b.setUpFor(ctx, l, challenge, r); err != nil {
		return found, err
	}
	b.doing("accepting the challenge of %s", challenge.From.Name)
	return l.Accept(ctx, challenge.ID)
}

// setUpFor waits for the pieces only while the challenge stands: it may be withdrawn, or accepted on a phone.
func (b *Bridge) setUpFor(ctx context.Context, l *lobby, c api.Challenge, r Request) error {
	standing, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		if _, err := l.Await(standing, func(s online.LobbyState) bool { return !s.IsIncoming(c.ID) }); err == nil {
			stop()
		}
	}()
	if err := b.setUp(standing, c.Terms.From, r); standing.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}

func (b *Bridge) offer(ctx context.Context, l *lobby, r Request) (found api.Game, err error) {
	offer, _ := r.offer() // it has been checked
	// A token that is of no use must not cost the game that is on the board.
	if _, err := l.Await(ctx, func(s online.LobbyState) bool { return s.Link.State == api.Connected }); err != nil {
		return found, err
	}
	if posted := !offer.RealTime() && offer.Level == 0; !posted {
		if err := b.setUp(ctx, offer.From, r); err != nil {
			return found, err
		}
	}
	switch {
	case offer.Friend != "":
		b.doing("waiting for %s to accept", offer.Friend)
	case offer.Level != 0:
		b.doing("challenging the Lichess computer")
	default:
		b.doing("looking for an opponent")
	}
	return l.Find(ctx, offer)
}

func (b *Bridge) joinListed(ctx context.Context, l *lobby, found api.Game, r Request) error {
	b.doing("joining the game against %s", found.Opponent.Name)
	if found.Unplayable != nil {
		return found.Unplayable
	}
	err := b.takeUp(ctx, l.client, found.ID, r)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("your game against %s has begun, and goes on at Lichess without the board: join it to play, abort or resign", found.Opponent.Name)
	}
	return err
}

// takeUp gives a game the board once its stream has been heard.
func (b *Bridge) takeUp(ctx context.Context, client *api.Client, gameID string, r Request) error {
	match := online.Join(context.WithoutCancel(ctx), client, "", gameID)
	err := awaitFirst(ctx, b, match.Snapshot, func(s online.Snapshot) (api.Link, bool) { return s.Link, s.Game != nil })
	s, _ := match.Snapshot()
	if err == nil && s.Over() && r.namesGame() { // the server still streams a game that ended long ago
		err = online.ErrOver
	}
	if err == nil {
		b.mu.Lock()
		b.joined = client
		err = b.claim.PlayOnline(match, b.site.URL+"/"+s.ID, remote.Seat{Player: r.Player, Turned: r.Turned})
		b.mu.Unlock()
	}
	if err != nil {
		match.Close()
		return err
	}
	b.listenForRematch()
	return nil
}

func (b *Bridge) watch(ctx context.Context, client *api.Client, r Request) error {
	open := map[Kind]func(context.Context, *api.Client, string) *watch.Watcher{TV: watch.TV, Game: watch.Game, Broadcast: watch.Broadcast}
	watcher := open[r.Kind](context.WithoutCancel(ctx), client, cmp.Or(r.id(), api.Channels[0]))
	b.doing("waiting for a game to watch")
	err := awaitFirst(ctx, b, watcher.Snapshot, func(s watch.Snapshot) (api.Link, bool) {
		_, ok := s.Find(r.Friend)
		return s.Link, ok
	})
	if err == nil {
		err = b.claim.WatchOnline(watcher, r.Friend, r.Turned)
	}
	if err != nil {
		watcher.Close()
	}
	if isNotFound(err) {
		return fmt.Errorf("there is no %s %.20q on Lichess: check its address", r.Kind, r.id())
	}
	return err
}

// awaitFirst waits until a stream has given what is needed, and meanwhile shows its link.
func awaitFirst[T any](ctx context.Context, b *Bridge, snapshot func() (T, <-chan struct{}), read func(T) (api.Link, bool)) error {
	for {
		s, changed := snapshot()
		link, given := read(s)
		switch {
		case given:
			return nil
		case link.Ended():
			return cmp.Or(link.Err, errors.New("there is no such game on Lichess"))
		}
		b.status.Update(func(s *Status) { s.Link = &link })
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
