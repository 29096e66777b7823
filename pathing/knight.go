package pathing

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
)

// MaxBoardSize is the longest side that KnightPath takes: one file for each letter.
const MaxBoardSize = 26

// ErrUnreachable means that no run of knight's moves joins two cells, which happens only on boards of side 2 and 3.
var ErrUnreachable = errors.New("unreachable")

// Cell is a square of a board of any size. File and Rank count from 0.
type Cell struct{ File, Rank int }

// String returns the cell's name, such as "e4" or "z26".
func (c Cell) String() string {
	if !c.within(MaxBoardSize) {
		return fmt.Sprintf("(%d, %d)", c.File, c.Rank)
	}
	return string(rune('a'+c.File)) + strconv.Itoa(c.Rank+1)
}

func (c Cell) within(size int) bool {
	return c.File >= 0 && c.File < size && c.Rank >= 0 && c.Rank < size
}

// jumps yields the cells a knight's move away, in the order that breaks ties.
func (c Cell) jumps(size int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for _, step := range [...]Cell{{2, 1}, {2, -1}, {-2, 1}, {-2, -1}, {1, 2}, {1, -2}, {-1, 2}, {-1, -2}} {
			if next := (Cell{c.File + step.File, c.Rank + step.Rank}); next.within(size) && !yield(next) {
				return
			}
		}
	}
}

// KnightPath returns a shortest path of a knight on an empty board of size by size cells, both ends included.
//
// Ties are broken in a fixed way. The path grows from its two ends in turn, the start first. Each step prefers a
// move of two files to one of two ranks, then right to left, then up to down.
func KnightPath(from, to Cell, size int) ([]Cell, error) {
	if size < 1 || size > MaxBoardSize {
		return nil, fmt.Errorf("the board's size is %d, not from 1 to %d", size, MaxBoardSize)
	}
	for _, cell := range [...]Cell{from, to} {
		if !cell.within(size) {
			return nil, fmt.Errorf("%v is not on a board of size %d", cell, size)
		}
	}
	ends := [2][]Cell{{from}, {to}}
	for turn, tip, goal := 0, from, to; tip != goal; turn = 1 - turn {
		next, ok := knightStep(tip, goal, size)
		if !ok {
			return nil, fmt.Errorf("%v is %w from %v on a board of size %d", to, ErrUnreachable, from, size)
		}
		ends[turn] = append(ends[turn], next)
		tip, goal = goal, next
	}
	slices.Reverse(ends[1])
	return append(ends[0], ends[1][1:]...), nil // both halves hold the cell where they met
}

// knightStep returns the first move of a shortest path between two different cells. The search is breadth first,
// and each cell remembers the first move that led to it, so the earliest such move wins.
func knightStep(from, to Cell, size int) (Cell, bool) {
	type visit struct{ cell, first Cell }
	var seen [MaxBoardSize][MaxBoardSize]bool
	seen[from.File][from.Rank] = true
	queue := append(make([]visit, 0, size*size), visit{cell: from})
	for i := 0; i < len(queue); i++ {
		for next := range queue[i].cell.jumps(size) {
			first := queue[i].first
			if i == 0 {
				first = next
			}
			if next == to {
				return first, true
			}
			if !seen[next.File][next.Rank] {
				seen[next.File][next.Rank] = true
				queue = append(queue, visit{next, first})
			}
		}
	}
	return Cell{}, false
}
