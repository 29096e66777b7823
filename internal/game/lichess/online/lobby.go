package online

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/latest"
	"lodestone/internal/sys/sleep"
)

const (
	// A new event stream repeats what is current, and does not mark where that ends. It is given this long.
	replayTime = 500 * time.Millisecond
	maxListed  = 500
)

// LobbyState is an account's games and challenges at one moment.
type LobbyState struct {
	Link     api.Link
	Account  api.Account // empty until the server has been heard
	Complete bool        // the lists are whole and current
	Games    []api.Game  // in progress, playable or not
	Incoming []api.Challenge
	Outgoing []api.Challenge
	Refused  *api.Challenge // the last challenge that was declined because the board cannot play it
}

// Lobby owns an account's event stream, of which the server allows one. It is safe for concurrent use.
type Lobby struct {
	client  *api.Client
	stream  api.Redialer
	stop    context.CancelFunc
	running sync.WaitGroup
	state   latest.Value[LobbyState]
}

// OpenLobby returns at once. The lobby runs until its link has ended, the context ends or it is closed. Meanwhile it
// declines the challenges that the board cannot play.
func OpenLobby(ctx context.Context, client *api.Client) *Lobby {
	l := &Lobby{client: client}
	ctx, l.stop = context.WithCancel(ctx)
	l.stream = api.Redialer{MinWait: time.Second, MaxWait: time.Minute, Report: func(link api.Link) {
		l.state.Update(func(s *LobbyState) { s.Link, s.Complete = link, false })
	}}
	l.running.Go(func() { l.stream.Run(ctx, l.connect) })
	return l
}

// Snapshot returns the lobby as it stands, and a channel that is closed when it may have changed.
func (l *Lobby) Snapshot() (LobbyState, <-chan struct{}) { return l.state.Get() }

// Close ends the event stream. Matches go on.
func (l *Lobby) Close() {
	l.stop()
	l.running.Wait()
}

// Await returns the first state that it sees to pass a test, or why the link has ended.
func (l *Lobby) Await(ctx context.Context, test func(LobbyState) bool) (LobbyState, error) {
	s, err := l.state.Await(ctx, func(s LobbyState) bool { return s.Link.Ended() || test(s) })
	switch {
	case err != nil || !s.Link.Ended():
		return s, err
	case s.Link.Err != nil:
		return s, s.Link.Err
	}
	return s, ErrNotConnected
}

// Refresh returns once a new connection has repeated all that is current. The open one may be dead and not
// show it, and a challenge may lapse with no event.
func (l *Lobby) Refresh(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	l.state.Update(func(s *LobbyState) { s.Complete = false })
	l.stream.Reopen()
	_, _ = l.Await(ctx, isComplete)
}

func isComplete(s LobbyState) bool { return s.Complete }

func (l *Lobby) connect(ctx context.Context) error {
	account, err := l.client.Owner(ctx)
	if err != nil {
		return err
	}
	l.state.Update(func(s *LobbyState) { s.Account = account })
	heard := map[string]bool{} // the ids in the replay. Used only inside state.Update
	replay, endReplay := context.WithCancel(ctx)
	defer endReplay()
	return l.client.StreamEvents(ctx, func() {
		l.state.Update(func(s *LobbyState) { s.Link = api.Link{State: api.Connected} })
		l.running.Go(func() { l.askForOutgoing(replay) })
		l.running.Go(func() {
			_ = sleep.For(replay, replayTime)
			l.state.Update(func(s *LobbyState) {
				if replay.Err() == nil { // whatever should have been repeated, and was not, has ended unheard
					s.Games = without(s.Games, func(g api.Game) bool { return !heard[g.ID] })
					s.Incoming = without(s.Incoming, func(c api.Challenge) bool { return !heard[c.ID] && !c.Rematch })
					s.Complete = true
				}
			})
		})
	}, func(event api.Event) {
		l.state.Update(func(s *LobbyState) {
			if id := l.apply(ctx, s, event); !s.Complete && !event.Ended {
				heard[id] = true
			}
		})
	})
}

// askForOutgoing lists the challenges that the account has sent, which no stream repeats. Events that come meanwhile
// are newer than the answer. If there is none, those that have been heard of stay listed.
func (l *Lobby) askForOutgoing(ctx context.Context) {
	before, _ := l.state.Get()
	_, sent, err := l.client.Challenges(ctx)
	if err != nil {
		return
	}
	l.state.Update(func(s *LobbyState) {
		s.Outgoing = without(s.Outgoing, func(c api.Challenge) bool { return holds(before.Outgoing, c.ID) && !holds(sent, c.ID) })
		for _, c := range sent {
			if !holds(before.Outgoing, c.ID) && !holds(s.Outgoing, c.ID) && !s.hasGame(c.ID) {
				s.Outgoing = add(s.Outgoing, c)
			}
		}
	})
}

// apply returns the id of the game or challenge that the event is about.
func (l *Lobby) apply(ctx context.Context, s *LobbyState, event api.Event) (id string) {
	if g := event.Game; g != nil {
		s.removeChallenge(g.ID) // a game keeps its challenge's id
		if s.Games = without(s.Games, withID(g.ID)); !event.Ended {
			s.Games = add(s.Games, *g)
		}
		return g.ID
	}
	c := event.Challenge
	s.removeChallenge(c.ID)
	switch unplayable, refuse := errors.AsType[*api.UnplayableError](c.Unplayable); {
	case event.Ended:
	case strings.EqualFold(c.From.ID, s.Account.ID):
		s.Outgoing = add(s.Outgoing, *c)
	case refuse:
		s.Refused = c
		// If this fails the challenge lapses, or is repeated by the next stream.
		l.running.Go(func() { _ = l.client.Decline(ctx, c.ID, unplayable.Decline) })
	default:
		if s.Incoming = add(s.Incoming, *c); c.Rematch {
			time.AfterFunc(RematchTime, func() { l.state.Update(func(s *LobbyState) { s.removeChallenge(c.ID) }) })
		}
	}
	return c.ID
}

func add[T any](list []T, item T) []T {
	return append(slices.Clone(list[max(0, len(list)+1-maxListed):]), item)
}

func without[T any](list []T, gone func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), gone)
}

func holds(list []api.Challenge, id string) bool {
	return slices.ContainsFunc(list, func(c api.Challenge) bool { return c.ID == id })
}

func withID(id string) func(api.Game) bool { return func(g api.Game) bool { return g.ID == id } }

func (s LobbyState) hasGame(id string) bool { return slices.ContainsFunc(s.Games, withID(id)) }

func (s *LobbyState) removeChallenge(id string) {
	named := func(c api.Challenge) bool { return c.ID == id }
	s.Incoming, s.Outgoing = without(s.Incoming, named), without(s.Outgoing, named)
}
