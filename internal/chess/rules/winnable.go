package rules

import (
	"math/bits"

	"lodestone/physical"
)

// CanWin reports whether any series of legal moves lets a side mate. If none does, the other cannot lose by resigning or
// on time. It finds a lack of material, a wall of pawns, and a few forced moves that lead to either. In doubt it says yes.
func (p Position) CanWin(colour physical.Colour) bool {
	const forcedPlies = 6
	return p.canWin(colour, forcedPlies)
}

func (p Position) canWin(colour physical.Colour, plies int) bool {
	const fewMoves = 3
	moves := p.Moves()
	switch {
	case len(moves) == 0:
		return p.InCheck() && p.turn != colour
	case !p.CanMate(colour) || p.walledOff(colour):
		return false
	case plies == 0 || len(moves) > fewMoves:
		return true
	}
	for _, move := range moves {
		if p.After(move).canWin(colour, plies-1) {
			return true
		}
	}
	return false
}

// squareSet has a bit for each square.
type squareSet uint64

// The steps of the pieces, as files and ranks. A piece that slides reaches the same squares by single steps.
var (
	stepsOf = map[physical.Kind][][2]int{
		physical.Rook: kingSteps[:4], physical.Bishop: kingSteps[4:], physical.Queen: kingSteps[:], physical.Knight: knightSteps[:],
	}
	pawnAdvance  = [2][][2]int{physical.White: {{0, 1}}, physical.Black: {{0, -1}}}
	pawnCaptures = [2][][2]int{physical.White: {{1, 1}, {-1, 1}}, physical.Black: {{1, -1}, {-1, -1}}}
)

// step returns the squares that are one step from any of a set.
func (s squareSet) step(steps [][2]int) (reached squareSet) {
	for ; s != 0; s &= s - 1 {
		square := bits.TrailingZeros64(uint64(s))
		for _, step := range steps {
			if file, rank := square%8+step[0], square/8+step[1]; min(file, rank) >= 0 && max(file, rank) < 8 {
				reached |= 1 << (8*rank + file)
			}
		}
	}
	return reached
}

// spread returns the squares that can be reached from a set by any number of steps, avoiding some.
func (s squareSet) spread(steps [][2]int, avoided squareSet) squareSet {
	for fresh := s; fresh != 0; s |= fresh {
		fresh = fresh.step(steps) &^ avoided &^ s
	}
	return s
}

// walledOff reports whether no pawn can ever capture, be captured or promote, and nothing of a side's can ever give
// check. It supposes that no pawn leaves its file, finds every square that each man could then reach, and looks among
// those for anything that would make the supposition false.
func (p Position) walledOff(colour physical.Colour) bool {
	const lastRanks = squareSet(0xff000000000000ff)
	var pawns, paths, fixed, pieces, kings [2]squareSet // by colour; a fixed pawn can never move
	for square, piece := range p.placement {
		if piece.Kind() == physical.Pawn {
			pawns[piece.Colour()] |= 1 << square
		}
	}
	if pawns[0] == 0 || pawns[1] == 0 || p.enPassant != 0 {
		return false
	}
	for side := range 2 {
		if paths[side] = pawns[side].spread(pawnAdvance[side], pawns[1-side]); paths[side]&lastRanks != 0 {
			return false
		}
		fixed[side] = pawns[1-side].spread(pawnAdvance[1-side], ^pawns[side]) & pawns[side]
	}
	for square, piece := range p.placement {
		side, from := piece.Colour(), squareSet(1)<<square
		switch kind := piece.Kind(); {
		case piece == physical.NoPiece, kind == physical.Pawn:
		case kind == physical.King:
			kings[side] = from.spread(kingSteps[:], fixed[side]|fixed[1-side].step(pawnCaptures[1-side]))
		default:
			pieces[side] |= from.spread(stepsOf[kind], fixed[side])
		}
	}
	for side := range 2 {
		threatened, moving := paths[side].step(pawnCaptures[side]), paths[side]&^fixed[side]
		if threatened&(paths[1-side]|pieces[1-side]) != 0 || (pieces[side]|kings[side])&paths[1-side] != 0 ||
			side == int(colour) && (pieces[side]|moving.step(pawnCaptures[side]))&kings[1-side] != 0 {
			return false
		}
	}
	return true
}
