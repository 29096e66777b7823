package coach

// The guard judges each move of a person's while the pieces still move, and the engine's reply waits for the verdict.
// After a blunder it waits on, until the move is kept or taken back.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine/review"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

const (
	// verdictTimeout bounds what a slow or a hung analyst can cost a move.
	verdictTimeout = 5 * time.Second
	// offerTime is how long the engine waits for an answer. Doing nothing is how a person with no screen plays on.
	offerTime = 30 * time.Second
)

// Blunder is a move that the guard offers to put back.
type Blunder struct{ review.Move }

func (b Blunder) String() string {
	return fmt.Sprintf("%s is a blunder: it %s. Take it back, or keep it.", b.Name(), b.cost())
}

// Speech is for a person who may have only the pieces to answer with.
func (b Blunder) Speech() game.Speech {
	move := b.Game.Last()
	return game.Speech{Text: "That is a blunder: it " + b.cost() + ". You may take it back.", Squares: []physical.Square{move.From, move.To}}
}

func (b Blunder) cost() string {
	switch {
	case b.After.IsMate() && b.After < 0:
		return "allows a mate"
	case b.Before.IsMate():
		return "misses a mate"
	}
	return "gives too much away"
}

type guard struct {
	judging *rules.Game // whose last move awaits its verdict
	blunder Blunder     // the latest
	until   time.Time   // when its offer lapses; zero once it has been answered
}

// guardMark is set while the guard is on.
func guardMark(t *game.Table) atomicfile.Mark {
	return atomicfile.Mark(filepath.Join(t.Home, "blunder-guard"))
}

func (g *guard) offers(in *game.Game) bool {
	return !g.until.IsZero() && g.blunder.Game == in.Moves && !in.Result.Over()
}

func (g *guard) holdsEngine(in *game.Game) bool {
	return in.ToMove() == player.Engine && (g.judging == in.Moves || g.offers(in))
}

// tick returns when the offer lapses. Between two people it stands until the next move.
func (g *guard) tick(in *game.Game) (again time.Time) {
	if !g.offers(in) || in.ToMove() != player.Engine {
		return again
	}
	if !time.Now().Before(g.until) {
		g.until = time.Time{}
	}
	return g.until
}

// checkForBlunder starts to judge the move that a person has just made, unless they insist on the last blunder.
func (m *Mode) checkForBlunder(t *game.Table) {
	g, moves := &m.guard, t.Game.Moves
	if !guardMark(t).IsSet() || t.Game.Result.Over() || g.blunder.Game != nil && g.blunder.Game.At(0) == moves.At(0) && game.SameMoves(g.blunder.Game, moves) {
		return
	}
	g.judging = moves
	analyst := m.openAnalyst(t)
	m.games.Go(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, verdictTimeout)
		defer cancel()
		judged, err := review.Last(ctx, analyst, moves)
		_ = inLocalGame(m.games, func(_ *Mode, t *game.Table) error {
			g.conclude(t, moves, judged, err)
			return nil
		})
	})
}

func (g *guard) conclude(t *game.Table, moves *rules.Game, judged review.Move, err error) {
	if g.judging != moves {
		return
	}
	switch g.judging = nil; {
	case t.Game.Moves != moves || t.Game.Result.Over() || errors.Is(err, context.Canceled):
	case errors.Is(err, context.DeadlineExceeded):
		t.Publish(game.Event{Kind: game.EngineFailed, Err: errors.New("the blunder guard's engine was too slow to judge that move")})
	case err != nil:
		t.Publish(game.Event{Kind: game.EngineFailed, Err: fmt.Errorf("the blunder guard could not judge that move: %w", err)})
	case judged.Judgement == review.Blunder:
		g.blunder, g.until = Blunder{judged}, time.Now().Add(offerTime)
		t.Publish(game.Event{Kind: Blundered, News: g.blunder})
	}
}

// SetGuard switches the guard on or off, for this and later local games.
func SetGuard(games *game.Manager, on bool) error {
	m := game.Find[*Mode](games)
	return games.Do(func(t *game.Table) error {
		change := guardMark(t).Clear
		if on {
			change = guardMark(t).Set
		}
		if err := change(); err != nil {
			return err
		}
		m.guard = guard{}
		return nil
	})
}

// KeepMove turns the guard's offer down, so that the engine replies.
func KeepMove(games *game.Manager) error {
	return inLocalGame(games, func(m *Mode, t *game.Table) error {
		if !m.guard.offers(&t.Game) {
			return errors.New("the guard has not questioned the last move")
		}
		m.guard.until = time.Time{}
		return nil
	})
}
