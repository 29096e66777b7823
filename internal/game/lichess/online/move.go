package online

// A move is sent at once, and is pending until the server's list settles it. A request names no ply, so a move is
// sent again only when it is known not to have been played:
//
//	answer        then                                            if the list still lacks the move
//	200           wait for the echo; failing that, read afresh    drop it: it was taken back unheard
//	400           read the game afresh                            drop it, with the server's reason
//	429           wait out the pause                              send it again
//	none, or 5xx  wait for the echo; failing that, read afresh    send it again
//
// "Afresh" is from a connection opened after the answer, since an open one may be dead without showing it. Should a
// request that we gave up on arrive after its repeat, the square that it moves from is empty and it is refused.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/sys/sleep"
)

const (
	echoTimeout   = 2 * time.Second
	minResendWait = 250 * time.Millisecond
	maxResendWait = 8 * time.Second
)

// Why a move is not taken, or is dropped.
var (
	ErrNotConnected = errors.New("the game is not connected to Lichess")
	ErrOver         = errors.New("the game is over")
	ErrNotOurTurn   = errors.New("it is not your turn")
	ErrOvertaken    = errors.New("the game on Lichess has changed since the move was made")
)

// Play sends the last move of a game, which must be the server's game and one move of ours. It returns at once, and
// the snapshots show the move as Pending, and then in Game or as Dropped. Giving it a move that is pending or already
// played does nothing, so it is safe to repeat, even after a restart.
func (m *Match) Play(next *rules.Game) (err error) {
	m.state.Update(func(s *Snapshot) {
		switch {
		case s.Game == nil:
			err = ErrNotConnected
		case s.Game.Extends(next), s.Pending != nil && s.Pending.Extends(next):
		case s.Over():
			err = ErrOver
		case s.Link.Ended():
			err = notConnected(s.Link)
		case !s.OurTurn():
			err = ErrNotOurTurn
		case !next.Follows(s.Game):
			err = ErrOvertaken
		default:
			// Played anew, so that each pending move is a value of its own.
			s.Pending, err = s.Game.Play(next.Last())
			s.Dropped = nil
		}
	})
	return err
}

func notConnected(link api.Link) error {
	if link.Err == nil {
		return ErrNotConnected
	}
	return fmt.Errorf("%w: %w", ErrNotConnected, link.Err)
}

// settlePending judges the pending move by a new list. An unchanged list says nothing: offers send one too.
func (s *Snapshot) settlePending() {
	switch {
	case s.Pending == nil:
	case s.Game.Extends(s.Pending):
		s.Pending, s.Delayed = nil, nil
	case s.Over():
		s.dropPending(ErrOver)
	case !s.Pending.Follows(s.Game):
		s.dropPending(ErrOvertaken)
	}
}

func (s *Snapshot) dropPending(why error) { s.Pending, s.Delayed, s.Dropped = nil, nil, why }

// sendMoves delivers each pending move in turn. One that is pending when the link ends stays so: its fate is unknown.
func (m *Match) sendMoves(ctx context.Context) {
	for ctx.Err() == nil {
		if s, err := m.state.Await(ctx, func(s Snapshot) bool { return s.Pending != nil }); err == nil {
			m.deliver(ctx, s.Pending)
		}
	}
}

func (m *Match) deliver(ctx context.Context, move *rules.Game) {
	// Once the move is settled nothing more is waited for, not even its answer, which would hold up the next.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m.running.Go(func() {
		defer cancel()
		_, _ = m.state.Await(ctx, func(s Snapshot) bool { return s.Pending != move })
	})
	for wait := minResendWait; ; wait = min(2*wait, maxResendWait) {
		if !m.ifPending(ctx, move, func(*Snapshot) {}) {
			return
		}
		err := m.send(ctx, move.Last())
		limit, limited := errors.AsType[*api.RateLimitError](err)
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			_ = sleep.For(ctx, echoTimeout)
			m.readAfresh(ctx)
			m.ifPending(ctx, move, func(s *Snapshot) { s.dropPending(ErrOvertaken) })
		case api.NeedsSignIn(err):
			m.ifPending(ctx, move, func(s *Snapshot) { s.dropPending(err) })
			_ = m.noteSignOut(err)
		case api.IsFinal(err):
			m.readAfresh(ctx)
			m.ifPending(ctx, move, func(s *Snapshot) { s.dropPending(err) })
		case limited:
			m.ifPending(ctx, move, func(s *Snapshot) { s.Delayed = err })
			_ = sleep.For(ctx, time.Until(limit.Until))
		default:
			m.ifPending(ctx, move, func(s *Snapshot) { s.Delayed = err })
			_ = sleep.For(ctx, wait)
			m.readAfresh(ctx)
		}
	}
}

// send lets a request outlive its context briefly. The echo often comes just before the answer, and to cut the
// request then would cost the next move a new connection.
func (m *Match) send(ctx context.Context, move rules.Move) error {
	const grace = 200 * time.Millisecond
	request, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		_ = sleep.For(request, grace)
		cancel()
	})()
	return m.client.Move(request, m.id, move)
}

// ifPending makes a change if a move is still being delivered, and reports whether it is.
func (m *Match) ifPending(ctx context.Context, move *rules.Game, change func(*Snapshot)) (pending bool) {
	m.state.Update(func(s *Snapshot) {
		if pending = s.Pending == move && ctx.Err() == nil; pending {
			change(s)
		}
	})
	return pending
}

// readAfresh returns once a connection opened after the call has given the whole game.
func (m *Match) readAfresh(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	var stale int
	m.state.Update(func(*Snapshot) { stale = m.connections })
	m.stream.Reopen()
	_, _ = m.state.Await(ctx, func(s Snapshot) bool { return s.synced > stale })
}
