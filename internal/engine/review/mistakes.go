package review

import (
	"context"
	"fmt"
	"time"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/physical"
)

// perAlternative is what each legal move gets when a mistake becomes a puzzle.
var perAlternative = engine.Effort{Nodes: 8000, Time: 40 * time.Millisecond}

// Mistakes returns a side's mistakes and blunders.
func (r *Review) Mistakes(side physical.Colour) (moves []Move) {
	for _, m := range r.Moves {
		if m.From().Turn() == side && m.Judgement >= Mistake {
			moves = append(moves, m)
		}
	}
	return moves
}

// Puzzle asks for a marked move again, after the opponent's move that led to it. Any other move solves it that a
// review would not mark.
func (m Move) Puzzle(ctx context.Context, analyst Analyst) (puzzle.Puzzle, error) {
	before, best := m.Game.At(m.Game.Ply()-1), m.Better[0]
	p := puzzle.Puzzle{
		ID: fmt.Sprint("move-", m.From().FullMoves()), Start: m.From(), Line: []rules.Move{best}, Themes: []string{m.Judgement.String()},
		Note: fmt.Sprintf("The game went %s. Find a better move.", m.Name()),
	}
	if before.Ply() > 0 {
		p.Start, p.Lead, p.Line = before.At(before.Ply()-1).Position(), true, []rules.Move{before.Last(), best}
	}
	for _, move := range m.From().Moves() {
		if move == best || move == m.Game.Last() {
			continue
		}
		tried, err := before.Play(move)
		if err != nil {
			return p, err
		}
		analysis, err := analyst.Analyse(ctx, tried, perAlternative)
		if err != nil {
			return p, err
		}
		if Judge(m.Before, -analysis.Score) == Sound {
			p.Also = append(p.Also, move)
		}
	}
	return p, nil
}
