// Package lichess joins the board's game to Lichess: it finds games, hands them to the game's manager, and rejoins one
// after a restart or a new sign-in. The packages below it know nothing of the board.
//
// It touches the network only for a request, while the user has asked to stay connected, or for a game and its rematch.
package lichess

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/auth"
	"lodestone/internal/game/lichess/latest"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/sys/sleep"
)

// tokenCheckPeriod is how often the token's file is read while it matters, since commands change it unannounced.
const tokenCheckPeriod = time.Second

// Bridge is one home's account. It is safe for concurrent use.
type Bridge struct {
	Keeper *auth.Keeper

	games   *game.Manager
	site    *api.Site
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	status  latest.Value[Status]

	mu        sync.Mutex // take it before the manager's
	lobby     *lobby
	stay      func()        // ends the user's own hold on the lobby; nil with none
	listening func()        // ends the hold that waits for a rematch offer; nil with none
	claim     *remote.Claim // of the request under way, which alone uses it
	withdraw  func()        // ends the request under way, and waits for that; nil with none
	joined    *api.Client
}

// lobby is the event stream, which is open while anyone uses it.
type lobby struct {
	*online.Lobby
	client *api.Client
	users  int
	stop   context.CancelFunc
}

// New touches no network. The caller must call Close.
func New(games *game.Manager, home string, site *api.Site) *Bridge {
	b := &Bridge{Keeper: auth.NewKeeper(home, site), games: games, site: site}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	return b
}

// Serve rejoins the saved game, if it is on Lichess, and from then on acts on a change of token.
func (b *Bridge) Serve() {
	b.checkToken()
	b.rejoin(true)
	b.running.Go(func() {
		for sleep.For(b.ctx, tokenCheckPeriod) == nil {
			b.checkToken()
			b.rejoin(false)
		}
	})
}

// Close withdraws any request. The manager closes the game's own stream.
func (b *Bridge) Close() {
	b.mu.Lock()
	b.cancel()
	b.mu.Unlock()
	b.running.Wait()
}

// checkToken closes a lobby whose token is no longer the one in the file.
func (b *Bridge) checkToken() {
	client, err := b.Keeper.Client()
	if s, _ := b.status.Get(); s.SignedIn != (err == nil) {
		b.status.Update(func(s *Status) { s.SignedIn = err == nil })
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lobby != nil && b.lobby.client != client {
		b.closeLobby()
	}
}

// rejoin opens the game's stream afresh if the token has changed, or if it is asked to and the stream is not open.
func (b *Bridge) rejoin(asked bool) {
	if b.reopenMatch(asked) {
		b.listenForRematch()
	}
}

func (b *Bridge) reopenMatch(asked bool) (reopened bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	status, _, _ := b.games.Status()
	if !remote.Playing(&status.Game) {
		return false
	}
	client, err := b.Keeper.Client()
	if open := b.joined != nil && remote.Of(&status.Game).Link < api.SignedOut; client == b.joined && (open || !asked) {
		return false
	}
	b.joined = client
	remote.In(b.games).Rejoin(func(o remote.Online) (*online.Match, error) {
		if err != nil {
			return nil, err
		}
		return online.Join(context.WithoutCancel(b.ctx), client, o.Account, o.ID), nil
	})
	return true
}

// useLobby opens the event stream, unless it is open. The caller must call release.
func (b *Bridge) useLobby() (l *lobby, release func(), err error) {
	b.checkToken()
	client, err := b.Keeper.Client()
	if err != nil {
		return nil, nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.ctx.Err(); err != nil {
		return nil, nil, err
	}
	if b.lobby != nil {
		if s, _ := b.lobby.Snapshot(); s.Link.Ended() {
			b.closeLobby()
		}
	}
	if b.lobby == nil {
		b.openLobby(client)
	}
	l = b.lobby
	l.users++
	return l, sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if l.users--; l.users == 0 && b.lobby == l {
			b.closeLobby()
		}
	}), nil
}

func (b *Bridge) openLobby(client *api.Client) {
	ctx, stop := context.WithCancel(b.ctx)
	l := &lobby{Lobby: online.OpenLobby(ctx, client), client: client, stop: stop}
	b.lobby = l
	b.running.Go(func() {
		defer l.Close()
		for told := (*api.Challenge)(nil); ctx.Err() == nil; {
			state, changed := l.Snapshot()
			if c := state.Refused; c != told {
				told = c
				b.setOutcome(fmt.Errorf("the challenge of %s was declined, as %w", c.From.Name, c.Unplayable))
			}
			b.status.Update(func(s *Status) {
				if ctx.Err() == nil {
					s.Lobby = &state
				}
			})
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	})
}

func (b *Bridge) closeLobby() {
	b.lobby.stop()
	b.lobby = nil
	b.status.Update(func(s *Status) { s.Lobby = nil })
}

// Connect keeps the event stream open until Disconnect, so that Status lists games and challenges as they come.
func (b *Bridge) Connect() error {
	_, release, err := b.useLobby()
	if err == nil {
		b.replaceHold(&b.stay, release)
	}
	return err
}

// Disconnect undoes Connect, and waits for no rematch. A game or a request goes on.
func (b *Bridge) Disconnect() {
	b.replaceHold(&b.stay, nil)
	b.replaceHold(&b.listening, nil)
}

// replaceHold ends one of the holds on the lobby, after another has taken its place.
func (b *Bridge) replaceHold(hold *func(), release func()) {
	b.mu.Lock()
	earlier := *hold
	*hold = release
	b.mu.Unlock()
	if earlier != nil {
		earlier()
	}
}

// SignedIn is for whoever has just given the Keeper a token, and would have the game and the lists use it at once.
func (b *Bridge) SignedIn() error {
	b.rejoin(true)
	return b.Connect()
}

// SignOut revokes the token and deletes it, unless a game needs it.
func (b *Bridge) SignOut(ctx context.Context) error {
	if status, _, _ := b.games.Status(); remote.NeedsToken(&status.Game) {
		return remote.ErrOnline
	}
	b.withdrawRequest()
	defer b.checkToken()
	if err := b.Keeper.SignOut(ctx); !errors.Is(err, api.ErrNoToken) {
		return err
	}
	return nil
}
