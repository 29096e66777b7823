// Package online plays on Lichess, and knows nothing of the board. A Lobby finds games and a Match plays one. Each
// reads its stream in a goroutine of its own and offers the latest snapshot, so no reader can hold a stream up.
package online

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/latest"
	"lodestone/physical"
)

const maxChatLines = 50

// Match is one online game. It is safe for concurrent use.
type Match struct {
	client  *api.Client
	id      string
	stream  api.Redialer
	stop    context.CancelFunc
	running sync.WaitGroup
	state   latest.Value[Snapshot]

	// These are used only inside state.Update.
	connections     int
	doubted         int // the last connection that may not show the answer to an offer
	draws, takeback [2]offer
}

// Join takes up one of an account's games, and returns at once. The match runs until the game is over, its link has
// ended, the context ends or it is closed. With no account's id, it asks whose the token is.
func Join(ctx context.Context, client *api.Client, accountID, gameID string) *Match {
	m := &Match{client: client, id: gameID}
	m.stream = api.Redialer{MinWait: 250 * time.Millisecond, MaxWait: 4 * time.Second, Report: m.setLink}
	m.state.Update(func(s *Snapshot) { s.ID, s.Account = gameID, accountID })
	ctx, m.stop = context.WithCancel(ctx)
	m.running.Go(func() {
		defer m.stop()
		m.stream.Run(ctx, m.connect)
	})
	m.running.Go(func() { m.sendMoves(ctx) })
	return m
}

// Snapshot returns the match as it stands, and a channel that is closed when it may have changed.
func (m *Match) Snapshot() (Snapshot, <-chan struct{}) { return m.state.Get() }

// Close leaves the game, without resigning it.
func (m *Match) Close() {
	m.stop()
	m.running.Wait()
}

// Say sends a line of chat.
func (m *Match) Say(ctx context.Context, message string) error {
	return m.noteSignOut(m.client.Chat(ctx, m.id, message))
}

// noteSignOut ends the match if a request has found the token useless, which an open stream would never show.
func (m *Match) noteSignOut(err error) error {
	if api.NeedsSignIn(err) {
		m.setLink(api.Link{State: api.SignedOut, Err: err})
		m.stop()
	}
	return err
}

func (m *Match) setLink(link api.Link) {
	m.state.Update(func(s *Snapshot) {
		if !s.Link.Ended() {
			s.Link = link
		}
	})
}

func (m *Match) connect(ctx context.Context) error {
	if s, _ := m.state.Get(); s.Account == "" {
		account, err := m.client.Owner(ctx)
		if err != nil {
			return err
		}
		m.state.Update(func(s *Snapshot) { s.Account = account.ID })
	}
	m.state.Update(func(*Snapshot) { m.connections++ })
	return m.client.StreamGame(ctx, m.id, func(event api.GameEvent) (err error) {
		m.state.Update(func(s *Snapshot) {
			if err = m.apply(s, event); err == nil && s.Over() {
				err = api.ErrFinished
			}
		})
		return err
	})
}

func (m *Match) apply(s *Snapshot, event api.GameEvent) error {
	switch e := event.(type) {
	case api.GameFull:
		return m.applyFull(s, e)
	case api.GameState:
		if s.Game == nil {
			return &api.LinkError{Reason: "it sent moves before describing the game"}
		}
		return m.applyState(s, s.Game.At(0).Position(), e)
	case api.ChatLine:
		s.Chat = append(slices.Clone(s.Chat[max(0, len(s.Chat)+1-maxChatLines):]), e)
		s.ChatCount++
	case api.OpponentGone:
		s.ClaimAt = e.ClaimAt
	}
	return nil
}

func (m *Match) applyFull(s *Snapshot, full api.GameFull) error {
	side := slices.IndexFunc(full.Players[:], func(p api.Player) bool { return strings.EqualFold(p.ID, s.Account) })
	if side < 0 {
		return &api.RefusedError{Reason: "this account is not playing in that game"}
	}
	if err := m.applyState(s, full.Start, full.State); err != nil {
		return err
	}
	s.Colour, s.Players, s.Terms, s.Created = physical.Colour(side), full.Players, full.Terms, full.Created
	s.ClaimAt = time.Time{} // the opponent may have come back unheard
	s.synced = m.connections
	if !s.Link.Ended() {
		s.Link = api.Link{State: api.Connected}
	}
	return nil
}

func (m *Match) applyState(s *Snapshot, start rules.Position, state api.GameState) error {
	game, err := rules.ParseGame("fen "+start.FEN()+" moves "+state.Moves, s.Game) // which is s.Game itself if nothing has changed
	if err != nil {
		return &api.LinkError{Reason: "its moves are not legal: " + err.Error()}
	}
	if game != s.Game {
		m.stream.Progress()
	}
	turn, running := game.Position().Turn(), state.Timed && !state.Over() && game.Ply() >= 2
	s.Game, s.Outcome, s.FirstMoveBy = game, state.Outcome, state.FirstMoveBy
	s.Clock = Clock{Timed: state.Timed, Left: state.TimeLeft, At: time.Now(), Running: running, Turn: turn}
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		untilReply := 1 // a draw offer stands until the other side moves
		if side == turn {
			untilReply = 2
		}
		s.Draw[side] = m.draws[side].stands(state.Draw[side], game.Ply(), untilReply)
		s.Takeback[side] = m.takeback[side].stands(state.Takeback[side], game.Ply(), 1)
	}
	s.settlePending()
	return nil
}
