// Package review judges the moves of a game by an engine's scores. It moves nothing and keeps nothing.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
	"lodestone/physical"
)

// Every position gets a glance. As much again is then shared among the positions around the marked moves, since a
// short search sees blunders that are none. So the 81 positions of a 40-move game take at most 25 s.
var glance = engine.Effort{Nodes: 90_000, Time: 150 * time.Millisecond}

// maxGlances is the most that a second look is worth.
const maxGlances = 6

func glances(count float64) engine.Effort {
	return engine.Effort{Nodes: int64(count * float64(glance.Nodes)), Time: time.Duration(count * float64(glance.Time))}
}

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
	Game          *rules.Game // which ends with it
	Before, After uci.Score   // the mover's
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
func (m Move) ForWhite() (before, after uci.Score) {
	if m.From().Turn() == physical.Black {
		return -m.Before, -m.After
	}
	return m.Before, m.After
}

// Run reviews a game, and tells progress what percentage is done.
func Run(ctx context.Context, analyst Analyst, game *rules.Game, progress func(percent int)) (*Review, error) {
	moves, err := judgeSince(ctx, analyst, game, 0, progress)
	if err != nil {
		return nil, err
	}
	return &Review{Game: game, Moves: moves, Engine: analyst.Name()}, nil
}

// Last judges only a game's last move.
func Last(ctx context.Context, analyst Analyst, game *rules.Game) (Move, error) {
	moves, err := judgeSince(ctx, analyst, game, max(0, game.Ply()-1), func(int) {})
	if err != nil {
		return Move{}, err
	}
	return moves[0], nil
}

func judgeSince(ctx context.Context, analyst Analyst, game *rules.Game, ply int, progress func(percent int)) ([]Move, error) {
	if game.Ply() == 0 {
		return nil, ErrNoMoves
	}
	steps := append([]*rules.Game{game.At(ply)}, game.Since(ply)...)
	analyses := map[*rules.Game]engine.Analysis{}
	// A pass goes backwards, so that the engine remembers what each move led to.
	pass := func(steps []*rules.Game, effort engine.Effort, percentBefore int) (err error) {
		for i, step := range slices.Backward(steps) {
			if step != game || !isDrawn(game) { // where an engine would play on
				if analyses[step], err = analyst.Analyse(ctx, step, effort); err != nil {
					return err
				}
			}
			progress(percentBefore + 50*(len(steps)-i)/len(steps))
		}
		return nil
	}
	judged := func() (moves []Move) {
		for i, step := range steps[1:] {
			moves = append(moves, judgeMove(step, analyses[steps[i]], analyses[step]))
		}
		return moves
	}
	if err := pass(steps, glance, 0); err != nil {
		return nil, err
	}
	var doubted []*rules.Game
	for i, m := range judged() {
		if m.Judgement != Sound {
			doubted = slices.Compact(append(doubted, steps[i], steps[i+1]))
		}
	}
	share := float64(max(len(steps), maxGlances)) / float64(max(1, len(doubted)))
	if err := pass(doubted, glances(min(share, maxGlances)), 50); err != nil {
		return nil, err
	}
	return judged(), nil
}

func isDrawn(game *rules.Game) bool {
	outcome := game.Outcome()
	return outcome.Over() && outcome.Ending != rules.Checkmate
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

// Chances returns White's chance of winning in each position, as a percentage, from the first.
func (r *Review) Chances() []float64 {
	first, _ := r.Moves[0].ForWhite()
	chances := []float64{winPercent(first)}
	for _, m := range r.Moves {
		_, after := m.ForWhite()
		chances = append(chances, winPercent(after))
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
		accuracy, weight := moveAccuracy(winPercent(m.Before)-winPercent(m.After)), sharpness(chances, ply)
		inverses, weighted, weights = inverses+1/max(1, accuracy), weighted+weight*accuracy, weights+weight
		s.Moves++
		s.Counts[m.Judgement]++
	}
	if s.Moves > 0 {
		s.Accuracy = (float64(s.Moves)/inverses + weighted/weights) / 2
	}
	return s
}

// String returns the summary as in "accuracy 87%, 2 inaccuracies, 1 mistake".
func (s Summary) String() string {
	parts := []string{fmt.Sprintf("accuracy %.0f%%", s.Accuracy)}
	for i, plural := range []string{"inaccuracies", "mistakes", "blunders"} {
		judgement := Inaccuracy + Judgement(i)
		if count := s.Counts[judgement]; count == 1 {
			parts = append(parts, "1 "+judgement.String())
		} else if count > 1 {
			parts = append(parts, fmt.Sprint(count, " ", plural))
		}
	}
	return strings.Join(parts, ", ")
}
