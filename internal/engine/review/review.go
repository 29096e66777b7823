// Package review judges the moves of a game by an engine's scores. It moves nothing and keeps nothing.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/physical"
)

// Thorough is what each position of a game gets. The time holds the 81 of a 40-move game to about 20 s.
var Thorough = engine.Effort{Nodes: 150_000, Time: 250 * time.Millisecond}

// betterPlies is how much of a better line is kept. The end of an engine's is unreliable.
const betterPlies = 6

// ErrNoMoves refuses a game with nothing to judge.
var ErrNoMoves = errors.New("the game has no moves to review")

// Analyst scores positions, as engine.Analyst does.
type Analyst interface {
	Analyse(ctx context.Context, game *rules.Game, effort engine.Effort) (engine.Analysis, error)
	Name() string
}

// Review is a game with each of its moves judged.
type Review struct {
	Game   *rules.Game
	Moves  []Move
	Engine string
}

// Move is one move, judged.
type Move struct {
	Game          *rules.Game  // which ends with it
	Before, After engine.Score // the mover's
	Judgement     Judgement
	Better        []rules.Move // the line to have played, unless the move is sound
}

// From returns the position in which the move was played.
func (m Move) From() rules.Position { return m.Game.At(m.Game.Ply() - 1).Position() }

// Name returns the move as in "3... Nf6".
func (m Move) Name() string { return m.From().MoveNumber() + " " + m.From().SAN(m.Game.Last()) }

// BetterName returns the better move as in "Qe7", or nothing.
func (m Move) BetterName() string {
	if len(m.Better) == 0 {
		return ""
	}
	return m.From().SAN(m.Better[0])
}

// ForWhite returns the scores before and after the move from White's side, as a graph and a PGN show them.
func (m Move) ForWhite() (before, after engine.Score) {
	if m.From().Turn() == physical.Black {
		return -m.Before, -m.After
	}
	return m.Before, m.After
}

// Run reviews a game, and tells progress of each position done, of which there is one more than there are plies.
// It goes backwards, so that the engine remembers what each move led to.
func Run(ctx context.Context, analyst Analyst, game *rules.Game, progress func(done int)) (*Review, error) {
	if game.Ply() == 0 {
		return nil, ErrNoMoves
	}
	after, err := analyseLast(ctx, analyst, game)
	if err != nil {
		return nil, err
	}
	progress(1)
	r := &Review{Game: game, Moves: make([]Move, game.Ply())}
	for ply, step := range slices.Backward(game.Since(0)) {
		before, err := analyst.Analyse(ctx, step.At(ply), Thorough)
		if err != nil {
			return nil, err
		}
		r.Moves[ply], after = judgeMove(step, before, after), before
		progress(game.Ply() - ply + 1)
	}
	r.Engine = analyst.Name()
	return r, nil
}

// Last judges only a game's last move.
func Last(ctx context.Context, analyst Analyst, game *rules.Game) (Move, error) {
	after, err := analyseLast(ctx, analyst, game)
	if err != nil {
		return Move{}, err
	}
	before, err := analyst.Analyse(ctx, game.At(game.Ply()-1), Thorough)
	if err != nil {
		return Move{}, err
	}
	return judgeMove(game, before, after), nil
}

// analyseLast knows that a game has been drawn, where an engine would play on.
func analyseLast(ctx context.Context, analyst Analyst, game *rules.Game) (engine.Analysis, error) {
	if outcome := game.Outcome(); outcome.Over() && outcome.Ending != rules.Checkmate {
		return engine.Analysis{}, nil
	}
	return analyst.Analyse(ctx, game, Thorough)
}

// judgeMove never marks the engine's own choice, whatever it has seen since.
func judgeMove(game *rules.Game, before, after engine.Analysis) Move {
	m := Move{Game: game, Before: before.Score, After: -after.Score}
	if before.Line[0] != game.Last() {
		m.Judgement = Judge(m.Before, m.After)
	}
	if m.Judgement != Sound {
		m.Better = before.Line[:min(len(before.Line), betterPlies)]
	}
	return m
}

// Chances returns White's WinPercent in each position, from the first.
func (r *Review) Chances() []float64 {
	first, _ := r.Moves[0].ForWhite()
	chances := []float64{WinPercent(first)}
	for _, m := range r.Moves {
		_, after := m.ForWhite()
		chances = append(chances, WinPercent(after))
	}
	return chances
}

// Summary is how one side has played.
type Summary struct {
	Moves    int
	Accuracy float64          // a percentage
	Counts   [Blunder + 1]int // by judgement
}

// Summary gives the accuracy as the average of a harmonic mean, which one bad move drags down, and a mean that is
// weighted by sharpness.
func (r *Review) Summary(side physical.Colour) (s Summary) {
	chances := r.Chances()
	var inverses, weighted, weights float64
	for ply, m := range r.Moves {
		if m.From().Turn() != side {
			continue
		}
		accuracy, weight := moveAccuracy(WinPercent(m.Before)-WinPercent(m.After)), sharpness(chances, ply)
		inverses, weighted, weights = inverses+1/max(1, accuracy), weighted+weight*accuracy, weights+weight
		s.Moves++
		s.Counts[m.Judgement]++
	}
	if s.Moves > 0 {
		s.Accuracy = (float64(s.Moves)/inverses + weighted/weights) / 2
	}
	return s
}

// String returns the summary as in "accuracy 87%, 2 inaccuracies, 1 mistake, 0 blunders".
func (s Summary) String() string {
	text := fmt.Sprintf("accuracy %.0f%%", s.Accuracy)
	for i, plural := range []string{"inaccuracies", "mistakes", "blunders"} {
		judgement := Inaccuracy + Judgement(i)
		if s.Counts[judgement] == 1 {
			plural = judgement.String()
		}
		text += fmt.Sprintf(", %d %s", s.Counts[judgement], plural)
	}
	return text
}
