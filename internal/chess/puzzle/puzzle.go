// Package puzzle says what a chess puzzle is and which moves solve it, and reads puzzles from files.
package puzzle

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Limits of a puzzle.
const (
	MaxRating = 4000
	MaxPlies  = 100
)

// Puzzle is a position and the moves that solve it. Treat it as a value: its methods never change it.
type Puzzle struct {
	ID     string // one word
	Start  rules.Position
	Lead   bool         // the first move of Line is the opponent's
	Line   []rules.Move // of both sides in turn, ending with the solver's
	Also   []rules.Move // other first moves of the solver that are right, and end the puzzle
	Rating int          // 0 if it has none
	Themes []string
	Note   string // shown to the solver
}

// Check names the first defect of a puzzle.
func (p Puzzle) Check() error {
	if err := p.checkShape(); err != nil {
		return err
	}
	position := p.Start
	for ply, m := range p.Line {
		for _, m := range append(p.alternatives(ply), m) {
			if !position.Allows(m) {
				return fmt.Errorf("the move %v is illegal", m)
			}
		}
		position = position.After(m)
	}
	return nil
}

// checkShape is Check for a puzzle whose moves are known to be legal.
func (p Puzzle) checkShape() error {
	switch own := len(p.Line) - p.leadPlies(); {
	case own <= 0:
		return errors.New("it has no move for the solver")
	case own%2 == 0:
		return errors.New("its moves end with the opponent's, not the solver's")
	case len(p.Line) > MaxPlies:
		return fmt.Errorf("it has more than %d moves", MaxPlies)
	case p.Rating < 0 || p.Rating > MaxRating:
		return fmt.Errorf("the rating %d is not from 1 to %d", p.Rating, MaxRating)
	}
	return nil
}

func (p Puzzle) leadPlies() int {
	if p.Lead {
		return 1
	}
	return 0
}

func (p Puzzle) alternatives(ply int) []rules.Move {
	if ply != p.leadPlies() {
		return nil
	}
	return slices.Clip(p.Also)
}

// Solver returns the colour that the solver plays.
func (p Puzzle) Solver() physical.Colour {
	if p.Lead {
		return p.Start.Turn().Other()
	}
	return p.Start.Turn()
}

// At returns the position after so many moves of the line.
func (p Puzzle) At(ply int) rules.Position {
	position := p.Start
	for _, m := range p.Line[:ply] {
		position = position.After(m)
	}
	return position
}

// End returns the position after the whole line.
func (p Puzzle) End() rules.Position { return p.At(len(p.Line)) }

// For returns the puzzle with the colours swapped, if that is what makes the solver play a colour.
func (p Puzzle) For(solver physical.Colour) Puzzle {
	if p.Solver() == solver {
		return p
	}
	swap := func(moves []rules.Move) (swapped []rules.Move) {
		for _, m := range moves {
			swapped = append(swapped, m.ColoursSwapped())
		}
		return swapped
	}
	p.Start, p.Line, p.Also = p.Start.ColoursSwapped(), swap(p.Line), swap(p.Also)
	p.Note = "" // it may name squares
	return p
}

// Key tells puzzles apart by their pieces. IDs cannot: files reuse them, and spreadsheets spoil them.
// Keys are stored, so the way to compute them must not change.
func (p Puzzle) Key() uint64 {
	var squares [physical.Squares]byte
	for square, piece := range p.For(physical.White).Start.Placement() {
		squares[square] = byte(piece)
	}
	hash := fnv.New64a()
	hash.Write(squares[:])
	return hash.Sum64()
}

// Verdict is what a solver's move comes to.
type Verdict int

// The verdicts.
const (
	Wrong  Verdict = iota
	Right          // and the opponent replies
	Solved         // and the puzzle is over
)

// Judge judges the solver's legal move, made after so many moves of the line. Any mate solves a puzzle.
func (p Puzzle) Judge(ply int, m rules.Move) Verdict {
	switch {
	case m == p.Line[ply] && ply+1 < len(p.Line):
		return Right
	case m == p.Line[ply], slices.Contains(p.alternatives(ply), m), p.At(ply).After(m).Mated():
		return Solved
	}
	return Wrong
}
