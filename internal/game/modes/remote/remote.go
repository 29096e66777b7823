// Package remote gives the board to a game on Lichess, which has it in one of three ways:
//
//	sought   the pieces are set up, and nobody moves them      only its seeker ends it
//	played   a person against the server (match.go)            only the server ends it, or LeaveOnline
//	watched  other people's game (watch.go)                    any other game may take the board
//
// While one is sought or played, nothing else may change the game or take the board.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// What a game on Lichess refuses.
var (
	ErrOnline    = errors.New("a game on Lichess has the board")
	ErrSeeking   = errors.New("the board is waiting for a game on Lichess")
	ErrWatching  = errors.New("the board is showing other people's game on Lichess")
	ErrNotOnline = errors.New("the board has no game on Lichess")
)

// The endings that only a game on Lichess has.
const (
	Aborted     game.Reason = "aborted"
	LeftOnline  game.Reason = "left" // the board has left it, and it may go on
	Abandonment game.Reason = "abandonment"
	Ruling      game.Reason = "a ruling of Lichess"
)

// OnlineNews is the kind of event whose News is a Change.
const OnlineNews game.EventKind = "lichess"

// Change is how a game has gone from one state to another, which may be the same.
type Change struct{ Was, Now Online }

// OnlineMode is the way in which a game on Lichess has the board.
type OnlineMode string

// The modes.
const (
	Sought  OnlineMode = "sought"
	Played  OnlineMode = "played"
	Watched OnlineMode = "watched"
)

// Online is the State of a game on Lichess.
type Online struct {
	Mode        OnlineMode
	ID, Account string
	Address     string // of the game's page
	Colour      physical.Colour
	Rated       bool
	Ratings     [2]int

	Link    api.LinkState
	Problem string // why the link is not connected
	Unsent  bool   // the server has yet to list the last move
	Delayed string // why that is
	Dropped string // why the last move that was made here has been undone

	Draw, Takeback [2]bool   // by colour: who offers or asks for one
	FirstMoveBy    time.Time `json:",omitzero"`
	ClaimAt        time.Time `json:",omitzero"` // when a win may be claimed, if the opponent has gone
	Chat           []api.ChatLine
	ChatCount      int // of all lines so far
}

const name = "lichess"

// Of returns a game's state on Lichess, which is zero for any other game.
func Of(g *game.Game) Online { return game.StateOf[Online](g, name) }

// Playing reports whether a game is being played on Lichess.
func Playing(g *game.Game) bool { return Of(g).Mode == Played && !g.Result.Over() }

// NeedsToken reports whether signing out would cut a game off.
func NeedsToken(g *game.Game) bool { return Playing(g) && Of(g).Link < api.SignedOut }

// Mode implements game.Mode. Its fields are under the manager's lock.
type Mode struct {
	local.Mode
	games    *game.Manager
	match    *online.Match // nil if none is open
	heard    bool          // the match has given the game
	watching *watching     // nil unless the game is watched
	stop     context.CancelFunc
	liftBan  func()
}

// New returns the mode.
func New(games *game.Manager) game.Mode { return &Mode{games: games} }

// In returns a manager's.
func In(games *game.Manager) *Mode { return game.Find[*Mode](games) }

// Name implements game.Mode.
func (*Mode) Name() string { return name }

// Policy implements game.Mode.
func (*Mode) Policy(t *game.Table) game.Policy {
	g, o := &t.Game, Of(&t.Game)
	p := game.Policy{Remote: true, OwnResult: true, Unkept: o.Mode != Played, Tags: o.tags()}
	switch {
	case g.Result.Over():
	case o.Mode == Sought:
		p.Holds, p.Fixed, p.NoMove = ErrSeeking, ErrSeeking, ErrSeeking
	case o.Mode == Watched:
		p.Fixed, p.NoMove = ErrWatching, ErrWatching
	default:
		p.Holds, p.Fixed = ErrOnline, ErrOnline
		if o.Link >= api.SignedOut {
			p.NoMove = fmt.Errorf("no move can be sent: %s", cmp.Or(o.Problem, online.ErrNotConnected.Error()))
		} else if g.ToMove() == player.Remote {
			p.NoMove = game.ErrTheirTurn
		}
	}
	return p
}

func setup(o Online, turned bool) game.Setup {
	return game.Setup{Mode: name, State: o, Players: game.Both(player.Remote), Turned: turned}
}

// release leaves the position to whoever wants it, if a game has the board in a given way.
func release(t *game.Table, way OnlineMode) error {
	g := &t.Game
	if Of(g).Mode != way {
		return ErrNotOnline
	}
	t.Replace(rules.NewGame(g.Moves.Position()), game.Setup{Turned: g.Turned})
	t.SetMoves(g.Moves, false)
	return nil
}

// LeaveOnline stops playing or watching. It resigns nothing, so the game goes on at the server.
func (m *Mode) LeaveOnline() error {
	return m.games.Do(func(t *game.Table) error {
		if !Playing(&t.Game) {
			return release(t, Watched)
		}
		m.endOnline(t, game.Result{Score: game.NoScore, Reason: LeftOnline})
		return nil
	})
}

// StopWatching frees the board, if it shows other people's game.
func (m *Mode) StopWatching() {
	_ = m.games.Do(func(t *game.Table) error { return release(t, Watched) })
}

func (m *Mode) endOnline(t *game.Table, result game.Result) {
	m.Leave(t)
	o := Of(&t.Game)
	o.Link, o.Problem, o.Unsent, o.Delayed = api.Closed, "", false, ""
	t.Game.State = o
	t.End(result)
}

// detach closes the stream, if one is open.
func (m *Mode) detach() {
	if m.stop != nil {
		m.stop()
	}
	m.match, m.heard, m.watching, m.stop = nil, false, nil, nil
}

// Leave closes the stream, and lets engines run again.
func (m *Mode) Leave(*game.Table) {
	m.detach()
	if m.liftBan != nil {
		m.liftBan()
	}
	m.liftBan = nil
}

// follow runs a source of news until the game lets go of it, and then closes it. Take returns a channel that is closed
// when it has more to do.
func (m *Mode) follow(closeSource func(), take func(*game.Table) <-chan struct{}) {
	ctx, stop := context.WithCancel(m.games.Context())
	m.stop = stop
	m.games.Go(func(context.Context) {
		defer closeSource()
		for ctx.Err() == nil {
			var changed <-chan struct{}
			m.games.Update(func(t *game.Table) {
				if ctx.Err() == nil {
					changed = take(t)
				}
			})
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	})
}

// setOnline changes the game's state, and publishes the change.
func setOnline(t *game.Table, now Online) {
	t.Publish(game.Event{Kind: OnlineNews, News: Change{Of(&t.Game), now}})
	t.Game.State = now
}

// setLink is setOnline for a change of the link alone.
func setLink(t *game.Table, link api.Link) {
	now := Of(&t.Game)
	now.Link, now.Problem = link.State, textOf(link.Err)
	setOnline(t, now)
}

// Attend is the session's, but first tells the client of the game so far.
func Attend(client *game.Session) {
	client.Games.Update(func(t *game.Table) {
		if !t.Game.Result.Over() {
			client.Tell(game.Event{Kind: OnlineNews, News: Change{Now: Of(&t.Game)}})
		}
		for _, step := range t.Game.Moves.Since(0) {
			client.Tell(game.Event{Kind: game.Moved, Step: step})
		}
		t.Admit(client)
	})
}
