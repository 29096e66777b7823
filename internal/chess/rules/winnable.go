package rules

import "lodestone/physical"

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

// spread returns the squares that a piece can reach from a set by any number of steps, avoiding some. A pawn takes nothing.
func (set Squares) spread(colour physical.Colour, kind physical.Kind, avoided Squares) Squares {
	for fresh := set; fresh != 0; set |= fresh {
		steps := fresh.Attacks(colour, kind, everywhere)
		if kind == physical.Pawn {
			steps = fresh.ahead(colour)
		}
		fresh = steps &^ avoided &^ set
	}
	return set
}

// walledOff reports whether no pawn can ever capture, be captured or promote, and nothing of a side's can ever give
// check. It supposes that no pawn leaves its file, finds every square that each man could then reach, and looks among
// those for anything that would make the supposition false.
func (p Position) walledOff(colour physical.Colour) bool {
	var pawns, paths, fixed, pieces, kings [2]Squares // by colour; a fixed pawn can never move
	for square, piece := range p.placement {
		if piece.Kind() == physical.Pawn {
			pawns[piece.Colour()] |= 1 << square
		}
	}
	if pawns[0] == 0 || pawns[1] == 0 || p.enPassant != 0 {
		return false
	}
	for side := range physical.Colour(2) {
		if paths[side] = pawns[side].spread(side, physical.Pawn, pawns[1-side]); paths[side]&backRanks != 0 {
			return false
		}
		fixed[side] = pawns[1-side].spread(1-side, physical.Pawn, ^pawns[side]) & pawns[side]
	}
	for square, piece := range p.placement {
		side, from := piece.Colour(), Squares(1)<<square
		switch kind := piece.Kind(); {
		case piece == physical.NoPiece, kind == physical.Pawn:
		case kind == physical.King:
			kings[side] = from.spread(side, kind, fixed[side]|fixed[1-side].Attacks(1-side, physical.Pawn, 0))
		default:
			pieces[side] |= from.spread(side, kind, fixed[side])
		}
	}
	for side := range physical.Colour(2) {
		threatened, moving := paths[side].Attacks(side, physical.Pawn, 0), paths[side]&^fixed[side]
		if threatened&(paths[1-side]|pieces[1-side]) != 0 || (pieces[side]|kings[side])&paths[1-side] != 0 ||
			side == colour && (pieces[side]|moving.Attacks(side, physical.Pawn, 0))&kings[1-side] != 0 {
			return false
		}
	}
	return true
}
