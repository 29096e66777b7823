package pathing

import (
	"cmp"
	"slices"

	"lodestone/physical"
)

// Path lists the squares that a piece visits after its source, the destination included.
type Path []physical.Square

// Candidates returns the paths by which a kind of piece can get from one square to another on an empty board. It
// does not ask whether the move is legal. There are none if the squares are the same, or are not joined by a path of
// the kind's shape:
//
//   - A pawn or a queen has one path, along a rank, a file or a diagonal.
//   - A bishop has one diagonal path, and a rook one along a rank or a file.
//   - A king's path is the destination alone.
//   - A knight has two L-shapes. The first makes its rank steps before its file steps, and the second the reverse.
//   - An unknown kind goes like a knight or a bishop if it can. Otherwise it makes its rank steps, then its file steps.
func Candidates(kind physical.Kind, from, to physical.Square) []Path {
	if from == to || from >= physical.Squares || to >= physical.Squares {
		return nil
	}
	files, ranks := apart(from.File(), to.File()), apart(from.Rank(), to.Rank())
	diagonal, orthogonal, knight := files == ranks, files*ranks == 0, files*ranks == 2
	afterRanks, _ := physical.SquareAt(from.File(), to.Rank())
	afterFiles, _ := physical.SquareAt(to.File(), from.Rank())
	only := func(possible bool, paths ...Path) []Path {
		if !possible {
			return nil
		}
		return paths
	}
	switch kind {
	case physical.Pawn, physical.Queen:
		return only(diagonal || orthogonal, walk(from, to))
	case physical.Bishop:
		return only(diagonal, walk(from, to))
	case physical.Rook:
		return only(orthogonal, walk(from, to))
	case physical.Knight:
		return only(knight, walk(from, afterRanks, to), walk(from, afterFiles, to))
	case physical.King:
		return []Path{{to}}
	}
	switch {
	case knight:
		return Candidates(physical.Knight, from, to)
	case diagonal:
		return Candidates(physical.Bishop, from, to)
	}
	return []Path{walk(from, afterRanks, to)}
}

func apart(a, b int) int { return max(a-b, b-a) }

// walk steps towards each stop in turn, by rank and file together. Every step comes nearer, so it always ends.
func walk(at physical.Square, stops ...physical.Square) Path {
	var path Path
	for _, stop := range stops {
		for at != stop {
			at, _ = physical.SquareAt(at.File()+cmp.Compare(stop.File(), at.File()), at.Rank()+cmp.Compare(stop.Rank(), at.Rank()))
			path = append(path, at)
		}
	}
	return path
}

// Blockers returns the occupied squares of the path, in order. The destination is never one of them.
func (p Path) Blockers(occupied physical.Placement) []physical.Square {
	var blockers []physical.Square
	for _, square := range p[:max(0, len(p)-1)] {
		if square < physical.Squares && occupied[square] != physical.NoPiece {
			blockers = append(blockers, square)
		}
	}
	return blockers
}

// Best returns the candidate with the fewest blockers. A tie goes to the earlier, and no candidates give an empty path.
func Best(candidates []Path, occupied physical.Placement) Path {
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b Path) int { return len(a.Blockers(occupied)) - len(b.Blockers(occupied)) })
}
