package coach

// The service reviews one game at a time, in the background and with an engine of its own, and remembers the last.

import (
	"context"
	"errors"
	"sync/atomic"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/engine"
	"lodestone/internal/engine/review"
	"lodestone/internal/game"
)

var (
	errOnline      = errors.New("nothing is reviewed while the board has a game on Lichess")
	errOtherReview = errors.New("another game has been reviewed since")
)

// Review is a game's review, which may still be under way.
type Review struct {
	ID   int
	Game *pgn.Game

	percent atomic.Int32
	cancel  context.CancelCauseFunc
	done    chan struct{}
	result  *review.Review
	err     error
}

func isOnline(t *game.Table) bool { return t.Policy().Remote && !t.Game.Result.Over() }

// StartReview returns at once. It ends the review of any other game.
func StartReview(games *game.Manager, g *pgn.Game) (r *Review, err error) {
	m, moves := game.Find[*Mode](games), g.Played()
	err = games.Do(func(t *game.Table) error {
		if isOnline(t) {
			return errOnline
		}
		ctx, cancel := context.WithCancelCause(games.Context())
		last := m.review
		r = &Review{ID: 1, Game: g, cancel: cancel, done: make(chan struct{})}
		if m.review = r; last != nil {
			r.ID = last.ID + 1
			last.cancel(errOtherReview)
			if _, known, _ := last.Progress(); known != nil && game.SameMoves(known.Game, moves) {
				r.result = known
				close(r.done)
				return nil
			}
		}
		analyst := engine.OpenAnalyst(t.Home, t.Config.Engine)
		games.Go(func(context.Context) {
			defer analyst.Close()
			defer close(r.done)
			if r.result, r.err = review.Run(ctx, analyst, moves, func(percent int) { r.percent.Store(int32(percent)) }); ctx.Err() != nil {
				r.result, r.err = nil, context.Cause(ctx)
			}
		})
		return nil
	})
	return r, err
}

// FindReview returns the review with an ID, if it is still the latest.
func FindReview(games *game.Manager, id int) (r *Review, err error) {
	m := game.Find[*Mode](games)
	games.View(func(t *game.Table) {
		switch {
		case isOnline(t):
			err = errOnline
		case m.review == nil || m.review.ID != id:
			err = errOtherReview
		default:
			r = m.review
		}
	})
	return r, err
}

// Progress returns a result or an error once the review has ended.
func (r *Review) Progress() (percent int, result *review.Review, err error) {
	select {
	case <-r.done:
		return 100, r.result, r.err
	default:
		return int(r.percent.Load()), nil, nil
	}
}

// Wait returns the result.
func (r *Review) Wait(ctx context.Context) (*review.Review, error) {
	select {
	case <-r.done:
		return r.result, r.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// KeptGame reads a kept game. The number 0 stands for the board's game or, if that has no moves, the last that had.
func KeptGame(games *game.Manager, number int) (*pgn.Game, error) {
	if status, _, _ := games.Status(); number == 0 && status.Ply > 0 {
		number = status.Game.Key.Number
	}
	return games.Archive().Game(number)
}
