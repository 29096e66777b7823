package lichess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
)

// Kind is the way in which a Request gets a game for the board.
type Kind string

// The kinds of request.
const (
	Join      Kind = "join"      // the game with the ID, or else the account's current or next one
	Seek      Kind = "seek"      // anyone
	Challenge Kind = "challenge" // the Friend, or the computer at a Level
	Accept    Kind = "accept"    // the challenge with the ID, or else the current or next one
	TV        Kind = "tv"        // watch the channel that the ID names
	Game      Kind = "game"      // watch the game with the ID
	Broadcast Kind = "broadcast" // watch the round with the ID: its first game, or the Friend's
)

// Request asks for a game, as a user typed it.
type Request struct {
	Kind   Kind        `json:"kind"`
	ID     string      `json:"id,omitempty"` // or the address of its page
	Friend string      `json:"friend,omitempty"`
	Level  int         `json:"level,omitempty"`
	Clock  string      `json:"clock,omitempty"`
	Days   int         `json:"days,omitempty"`
	Rated  bool        `json:"rated,omitempty"`
	Side   api.Side    `json:"side,omitempty"`
	From   string      `json:"from,omitempty"`
	Player player.Kind `json:"player,omitempty"`
	Turned bool        `json:"turned,omitempty"`
}

// ErrWithdrawn ends a request that the user has given up.
var ErrWithdrawn = errors.New("the request was withdrawn")

// Watches reports whether the request is for other people's game.
func (r Request) Watches() bool { return r.Kind == TV || r.Kind == Game || r.Kind == Broadcast }

func (r Request) namesGame() bool { return r.Kind == Join && r.id() != "" }

// Check says why a request would be refused, without touching the network or the board.
func (r Request) Check() error {
	switch {
	case !r.Player.IsPerson():
		return fmt.Errorf("you play by hand or on the page, not as %.20q", r.Player)
	case r.Kind == Seek, r.Kind == Challenge:
		_, err := r.offer()
		return err
	case r.Kind == TV && r.ID != "":
		_, err := api.FindChannel(r.ID)
		return err
	case (r.Kind == Game || r.Kind == Broadcast) && r.id() == "":
		return fmt.Errorf("give the id or the address of the %s", r.Kind)
	case r.Kind != Join && r.Kind != Accept && !r.Watches():
		return fmt.Errorf("%.20q is no way to get a game", r.Kind)
	}
	return nil
}

func (r Request) offer() (offer api.Offer, err error) {
	if r.Kind == Challenge {
		if offer.Friend, offer.Level = strings.TrimPrefix(strings.TrimSpace(r.Friend), "@"), r.Level; offer.Friend == "" && r.Level == 0 {
			return offer, errors.New("name a friend to challenge, or a level of the Lichess computer from 1 to 8")
		}
	}
	offer.Terms = api.Terms{Days: r.Days, Rated: r.Rated, Side: r.Side}
	if offer.Time, offer.Increment, err = api.ParseClock(r.Clock); err != nil {
		return offer, err
	}
	if from, err := rules.ParseSetup(cmp.Or(strings.TrimSpace(r.From), "startpos")); err != nil {
		return offer, err
	} else if from != rules.Start() {
		offer.From = &from
	}
	return offer, offer.Check()
}

// id takes the id out of an address: /ID or /ID/black for a game, and /broadcast/TOUR/ROUND/ID for a round. The id in
// a player's own address has four more characters.
func (r Request) id() string {
	const gameIDLength, playerIDLength, roundPart = 8, 12, 3
	id := strings.TrimSpace(r.ID)
	if address, err := url.Parse(id); err == nil && address.Host != "" {
		parts := strings.Split(strings.Trim(address.Path, "/"), "/")
		if id = parts[0]; r.Kind == Broadcast {
			id = parts[min(roundPart, len(parts)-1)]
		}
	}
	if len(id) == playerIDLength && r.Kind != Broadcast {
		return id[:gameIDLength]
	}
	return id
}

// Do returns once the game that a request leads to has the board. Ending the context before then withdraws it.
func (b *Bridge) Do(ctx context.Context, r Request) error {
	// After a restart or a new sign-in, it is not yet known whether the game in hand goes on.
	b.rejoin(r.Kind == Join)
	heard := func(s game.Status) bool { return !remote.Playing(&s.Game) || remote.Of(&s.Game).Link != api.Connecting }
	if _, err := b.games.Await(ctx, heard); err != nil {
		return err
	}
	run, err := b.admit(ctx, r)
	if err != nil {
		return err
	}
	return run()
}

// Start is Do for a caller that does not wait. If no game comes of the request, Status says why.
func (b *Bridge) Start(r Request) error {
	run, err := b.admit(b.ctx, r)
	if err == nil {
		go func() {
			if err := run(); err != nil && !errors.Is(err, ErrWithdrawn) {
				b.setOutcome(err)
			}
		}()
	}
	return err
}

// admit makes a request the one under way, if it can be. The caller must then call run.
func (b *Bridge) admit(ctx context.Context, r Request) (run func() error, err error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	status, _, _ := b.games.Status()
	switch g := status.Game; {
	case !remote.Playing(&g):
	case remote.Of(&g).Link == api.Failed: // the server has lost the game, or it is another account's
		_ = remote.In(b.games).LeaveOnline() // which fails only if it has just been left
	case r.Kind == Join && (r.id() == "" || r.id() == remote.Of(&g).ID):
		b.rejoin(true)
		return func() error { return nil }, nil
	default:
		return nil, remote.ErrOnline
	}
	client, err := b.Keeper.Client()
	b.mu.Lock()
	defer b.mu.Unlock()
	if err = cmp.Or(err, b.ctx.Err()); err != nil {
		return nil, err
	} else if b.withdraw != nil {
		return nil, remote.ErrSeeking
	}
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(b.ctx, func() { cancel(ErrWithdrawn) })
	done := make(chan struct{})
	b.withdraw = func() {
		cancel(ErrWithdrawn)
		<-done
	}
	claim := remote.In(b.games).Claim()
	b.claim = claim
	b.running.Go(func() { cancel(claim.AwaitLapse(ctx)) })
	b.running.Add(1)
	b.status.Update(func(s *Status) { s.Doing, s.Outcome = "asking Lichess", nil })
	return func() error {
		defer b.running.Done()
		defer close(done)
		defer stop()
		defer cancel(nil)
		defer b.finishRequest()
		switch {
		case r.Watches():
			return b.watch(ctx, client, r)
		case r.namesGame():
			return b.joinNamed(ctx, client, r)
		}
		return b.play(ctx, r)
	}, nil
}

func (b *Bridge) finishRequest() {
	b.claim.EndSeek()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.withdraw = nil
	b.status.Update(func(s *Status) { s.Doing, s.Link = "", nil })
}

// withdrawRequest reports whether one was under way.
func (b *Bridge) withdrawRequest() bool {
	b.mu.Lock()
	withdraw := b.withdraw
	b.mu.Unlock()
	if withdraw != nil {
		withdraw()
	}
	return withdraw != nil
}
