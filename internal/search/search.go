// Package search is the built-in engine: a small alpha-beta search that deepens step by step. It stands in where no
// real engine is installed, or one has failed.
package search

import (
	"context"
	"slices"

	"lodestone/internal/rules"
	"lodestone/physical"
)

const (
	mate      = 100_000
	mostPlies = 64
)

// Limits bounds a search, beside its context. Zero means no bound.
type Limits struct {
	Depth int
	Nodes int64
	Moves []rules.Move // the legal moves to choose from; empty for all
}

// Result is what a search has found so far.
type Result struct {
	Depth      int
	Nodes      int64
	Centipawns int
	MateIn     int // moves; negative if the side to move is mated, zero if neither
	Variation  []rules.Move
}

type searcher struct {
	ctx     context.Context
	limits  Limits
	nodes   int64
	stopped bool
	history []rules.Position // of the game and the line being searched, for repetitions
	best    map[physical.Placement]rules.Move
	cutoffs [64][64]int // how often a quiet move has refuted a line
}

// Best returns the best line of a game in which a move can be made, and reports each depth as it is finished. It
// always finds a move, even when the context has ended.
func Best(ctx context.Context, game *rules.Game, limits Limits, report func(Result)) Result {
	position := game.Position()
	s := &searcher{ctx: ctx, limits: limits, best: map[physical.Placement]rules.Move{}}
	for _, earlier := range game.Since(max(0, game.Ply()-min(position.HalfMoves(), 100))) {
		s.history = append(s.history, earlier.At(earlier.Ply()-1).Position())
	}
	result := Result{Centipawns: evaluate(position), Variation: s.ordered(position, s.choices(position, 0))[:1]}
	for depth := 1; depth <= mostPlies/2 && (limits.Depth == 0 || depth <= limits.Depth) && result.MateIn == 0; depth++ {
		score, line := s.negamax(position, depth, 0, -mate, mate)
		if s.stopped {
			break
		}
		result = Result{Depth: depth, Nodes: s.nodes, Centipawns: score, Variation: line}
		if plies := mate - max(score, -score); plies <= mostPlies {
			result.MateIn = (plies + 1) / 2 * score / max(score, -score)
		}
		report(result)
	}
	if result.Depth == 0 {
		report(result)
	}
	return result
}

func (s *searcher) negamax(p rules.Position, depth, ply, alpha, beta int) (int, []rules.Move) {
	if s.visit() || ply > 0 && slices.ContainsFunc(s.history, p.Same) {
		return 0, nil
	}
	moves, check := s.choices(p, ply), p.InCheck()
	switch {
	case len(moves) == 0 && check:
		return ply - mate, nil
	case len(moves) == 0, ply > 0 && p.HalfMoves() >= 100:
		return 0, nil
	case ply >= mostPlies:
		return evaluate(p), nil
	case check && depth >= 0:
		depth++
	case depth <= 0 && !check: // only captures are tried beyond the horizon, and one may decline them
		standing := evaluate(p)
		if alpha = max(alpha, standing); alpha >= beta {
			return alpha, nil
		}
		moves = slices.DeleteFunc(moves, func(m rules.Move) bool { return !worthTrying(p, m, standing, alpha) })
	}

	s.history = append(s.history, p)
	defer func() { s.history = s.history[:len(s.history)-1] }()
	var line []rules.Move
	for _, move := range s.ordered(p, moves) {
		score, rest := s.negamax(p.After(move), depth-1, ply+1, -beta, -alpha)
		if -score > alpha {
			alpha, line = -score, append([]rules.Move{move}, rest...)
		}
		if s.stopped || alpha >= beta {
			s.cutoffs[move.From][move.To] += max(0, depth)
			break
		}
	}
	if depth > 1 && line != nil && !s.stopped {
		s.remember(p, line[0])
	}
	return alpha, line
}

// visit counts a node, and reports whether the search must end.
func (s *searcher) visit() bool {
	s.nodes++
	s.stopped = s.stopped || s.ctx.Err() != nil || s.limits.Nodes > 0 && s.nodes > s.limits.Nodes
	return s.stopped
}

func (s *searcher) choices(p rules.Position, ply int) []rules.Move {
	if ply == 0 && len(s.limits.Moves) > 0 {
		return slices.Clone(s.limits.Moves)
	}
	return p.Moves()
}

func (s *searcher) remember(p rules.Position, move rules.Move) {
	const mostRemembered = 1 << 16
	if len(s.best) >= mostRemembered {
		clear(s.best)
	}
	s.best[p.Placement()] = move
}

// ordered puts first the move that was best before, then large captures by small pieces, then past refutations.
func (s *searcher) ordered(p rules.Position, moves []rules.Move) []rules.Move {
	placement := p.Placement()
	known := s.best[placement]
	promise := func(m rules.Move) int {
		if m == known {
			return 1 << 30
		}
		if won := gain(p, m); won > 0 {
			return 1<<20 + 16*won - values[placement[m.From].Kind()]
		}
		return min(s.cutoffs[m.From][m.To], 1<<19)
	}
	slices.SortStableFunc(moves, func(a, b rules.Move) int { return promise(b) - promise(a) })
	return moves
}
