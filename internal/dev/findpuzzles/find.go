package main

import (
	"math/rand/v2"
	"slices"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Searches are limited by depth, so that both of two lines are complete and the result does not depend on the computer.
const (
	glancing  = "depth 1" // sees a hanging piece, and no combination
	watching  = "depth 5"
	screening = "depth 7"
	proving   = "depth 14"
)

// In winning chances, from -1 to 1.
const (
	winning = 0.45 // about two and a half pawns
	onlyBy  = 0.55 // what the solution must be better than the next best move by
)

const (
	maxGamePlies   = 140
	maxSolverMoves = 6
	pliesBetween   = 8 // two puzzles of one game, which would otherwise look alike
	minGainPawns   = 2
)

// finder plays games and looks for puzzles in them.
type finder struct {
	engine *stockfish
	wanted func(puzzle.Puzzle) bool
}

// startWith returns the start position with only so many of each side's officers, the same for both.
func startWith(officers int, random *rand.Rand) rules.Position {
	placement, files := physical.StartPlacement(), []int{0, 1, 2, 3, 5, 6, 7}
	for _, i := range random.Perm(len(files))[min(max(officers, 0), len(files)):] {
		placement[files[i]], placement[56+files[i]] = physical.NoPiece, physical.NoPiece
	}
	start, _ := rules.ParseFEN(placement.String() + " w KQkq") // which drops the rights of a missing rook
	return start
}

// playGame returns the puzzles of one game. At each turn it looks deeper at the moves that are tempting at a glance.
// Those that lose may make a puzzle. One of the others is played, so that the game stays level into the ending.
func (f finder) playGame(start rules.Position, random *rand.Rand) (found []puzzle.Puzzle) {
	game, nextPuzzlePly := rules.NewGame(start), pliesBetween
	for game.Ply() < maxGamePlies && !game.Outcome().Over() {
		position := game.Position()
		tempting := within(f.engine.best(position, 8, glancing), 0.3)
		var moves []rules.Move
		for _, l := range tempting {
			moves = append(moves, l.move)
		}
		judged := f.engine.best(position, len(moves), watching+" searchmoves "+rules.UCI(moves))
		for _, l := range judged {
			if game.Ply() < nextPuzzlePly || l.chances() > -winning || judged[0].chances()-l.chances() < 0.25 {
				continue
			}
			if p, ok := f.puzzleAfter(position, l.move); ok {
				found, nextPuzzlePly = append(found, p), game.Ply()+pliesBetween
			}
		}
		// The side that is ahead is careless, which evens the game again.
		sound := within(judged, max(0.1, judged[0].chances()+0.2))
		game, _ = game.Play(sound[random.IntN(len(sound))].move) // the engine's moves are legal
	}
	return found
}

// within returns the lines whose winning chances are within a margin of the best.
func within(lines []line, margin float64) []line {
	best := lines[0].chances()
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return best-l.chances() > margin })
}

// standsOut reports whether the best move wins, and no other comes near it. Any mate in one counts, so one will do.
func standsOut(choices []line, margin float64) bool {
	return choices[0].mateIn == 1 ||
		len(choices) > 1 && choices[0].chances() >= winning && choices[0].chances()-choices[1].chances() >= margin
}

// puzzleAfter looks for a puzzle quickly, and proves it slowly if it is wanted.
func (f finder) puzzleAfter(start rules.Position, mistake rules.Move) (p puzzle.Puzzle, ok bool) {
	for _, limits := range []string{screening, proving} {
		if p, ok = f.solve(start, mistake, limits); !ok || !f.wanted(p) {
			return p, false
		}
	}
	return p, true
}

// solve follows the solver's only good moves and the opponent's best replies. The puzzle ends at mate, or at the last
// of those moves that has something to show: material won, or a long run of only moves.
func (f finder) solve(start rules.Position, mistake rules.Move, limits string) (solved puzzle.Puzzle, ok bool) {
	p := puzzle.Puzzle{Start: start, Lead: true, Line: []rules.Move{mistake}}
	for moves := 1; moves <= maxSolverMoves; moves++ {
		before := p.End()
		choices := f.engine.best(before, 2, limits)
		if len(choices) == 0 || !standsOut(choices, onlyBy) {
			break
		}
		best := choices[0]
		if p.Line = append(p.Line, best.move); p.End().Mated() {
			return p, true
		}
		replies := f.engine.best(p.End(), 1, limits)
		if len(replies) == 0 {
			break
		}
		gain := p.End().After(replies[0].move).Lead(p.Solver()) - start.Lead(p.Solver())
		takes := before.Captured(best.move) != physical.NoPiece
		if best.mateIn == 0 && (takes && gain >= minGainPawns || moves >= 3 && !before.InCheck()) {
			solved, ok = p, true
		}
		p.Line = append(p.Line, replies[0].move)
	}
	return solved, ok
}
