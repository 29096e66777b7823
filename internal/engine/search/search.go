// Package search is the built-in engine: a small alpha-beta search that deepens step by step. It stands in where no
// real engine is installed, or one has failed.
package search

import (
	"cmp"
	"context"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/physical"
)

const (
	mate       = 100_000
	maxPlies   = 64
	quietGain  = 100 // centipawns: the most that a quiet move is expected to win
	earlyMoves = 3   // after which a quiet move is first searched a ply less deep
)

// Limits bounds a search, beside its context. Zero means no bound.
type Limits struct {
	Depth int
	Nodes int64
	Moves []rules.Move // the legal moves to choose from; empty for all
	// Biases is added to the scores of the first moves, in centipawns, to play less well. No mate is misjudged.
	Biases map[rules.Move]int
}

type searcher struct {
	ctx     context.Context
	limits  Limits
	nodes   int64
	stopped bool
	mating  bool             // one side has a bare king, so only quiet moves matter
	history []rules.Position // of the game and the line being searched, for repetitions
	best    map[physical.Placement]rules.Move
	cutoffs [64][64]int // how often a quiet move has refuted a line
}

// Best returns the best line of a game in which a move can be made, and reports each depth as it is finished. It
// always finds a move, even when the context has ended.
func Best(ctx context.Context, game *rules.Game, limits Limits, report func(uci.Info)) uci.Info {
	position := game.Position()
	s := &searcher{ctx: ctx, limits: limits, best: map[physical.Placement]rules.Move{}}
	s.mating = position.IsBare(physical.White) || position.IsBare(physical.Black)
	for _, earlier := range game.Since(max(0, game.Ply()-min(position.HalfMoves(), 100))) {
		s.history = append(s.history, earlier.At(earlier.Ply()-1).Position())
	}
	choices := limits.Moves
	if len(choices) == 0 {
		choices = position.Moves()
	}
	result := uci.Info{Score: uci.Score(evaluate(position)), Moves: s.ordered(position, slices.Clone(choices))[:1]}
	for depth := 1; depth <= maxPlies/2 && (limits.Depth == 0 || depth <= limits.Depth) && !result.Score.IsMate(); depth++ {
		score, line := s.root(position, slices.Clone(choices), depth)
		if s.stopped {
			break
		}
		result = uci.Info{Depth: depth, Nodes: s.nodes, Score: uci.Score(score), Moves: line}
		if isMate(score) {
			plies := mate - max(score, -score)
			result.Score = uci.MateIn((plies + 1) / 2 * cmp.Compare(score, 0))
		}
		report(result)
	}
	if result.Depth == 0 {
		report(result)
	}
	return result
}

func isMate(score int) bool { return max(score, -score) >= mate-maxPlies }

// root returns the line whose score is best with its bias, and its true score.
func (s *searcher) root(p rules.Position, moves []rules.Move, depth int) (score int, line []rules.Move) {
	s.history = append(s.history, p)
	defer func() { s.history = s.history[:len(s.history)-1] }()
	best := -mate
	for _, move := range s.ordered(p, moves) {
		bias, alpha := s.limits.Biases[move], best
		if !isMate(best) {
			alpha -= bias
		}
		reply, rest := s.negamax(p.After(move), depth-1, 1, -mate, -alpha)
		if s.stopped {
			return 0, nil
		}
		if -reply <= alpha {
			continue
		}
		score, best, line = -reply, -reply, append([]rules.Move{move}, rest...)
		if !isMate(score) {
			best += bias
		}
	}
	s.remember(p, line[0])
	return score, line
}

func (s *searcher) negamax(p rules.Position, depth, ply, alpha, beta int) (int, []rules.Move) {
	if s.visit() || slices.ContainsFunc(s.history[max(0, len(s.history)-p.HalfMoves()):], p.Same) {
		return 0, nil
	}
	check := p.InCheck()
	if depth > 0 && depth <= 2 && ply > 2 && !check && !s.mating { // a position far outside the window is not worth its quiet moves
		switch standing := evaluate(p); {
		case standing-depth*quietGain >= beta && !isMate(beta):
			return beta, nil
		case standing+depth*quietGain <= alpha && !isMate(alpha):
			depth = 0
		}
	}
	// Beyond the horizon a stalemate goes unseen, which the first ply cannot afford.
	listed := depth > 0 || check || ply == 1
	var moves []rules.Move
	if listed {
		moves = p.Moves()
	}
	switch {
	case len(moves) == 0 && check:
		return ply - mate, nil
	case len(moves) == 0 && listed, p.HalfMoves() >= 100:
		return 0, nil
	case ply >= maxPlies:
		return evaluate(p), nil
	case check && depth >= 0:
		depth++
	case depth <= 0 && !check: // only captures are tried beyond the horizon, and one may decline them
		standing := evaluate(p)
		if alpha = max(alpha, standing); alpha >= beta {
			return alpha, nil
		}
		moves = slices.DeleteFunc(p.Gains(), func(m rules.Move) bool { return !worthTrying(p, m, standing, alpha) })
	}
	return s.bestOf(p, moves, depth, ply, alpha, beta)
}

// bestOf tries some moves of a position, until one refutes the line that led to it.
func (s *searcher) bestOf(p rules.Position, moves []rules.Move, depth, ply, alpha, beta int) (int, []rules.Move) {
	s.history = append(s.history, p)
	defer func() { s.history = s.history[:len(s.history)-1] }()
	var line []rules.Move
	for i, move := range s.ordered(p, moves) {
		next := p.After(move)
		if isLate := i >= earlyMoves && depth >= 3 && gain(p, move) == 0 && !s.mating; isLate && !p.InCheck() && !next.InCheck() {
			if score, _ := s.negamax(next, depth-2, ply+1, -alpha-1, -alpha); -score <= alpha && !s.stopped {
				continue
			}
		}
		score, rest := s.negamax(next, depth-1, ply+1, -beta, -alpha)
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

func (s *searcher) remember(p rules.Position, move rules.Move) {
	const maxRemembered = 1 << 16
	if len(s.best) >= maxRemembered {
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
