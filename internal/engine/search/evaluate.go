package search

import (
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

var values = [physical.King + 1]int{
	physical.Pawn: 100, physical.Knight: 310, physical.Bishop: 325, physical.Rook: 500, physical.Queen: 900,
}

// evaluate scores a position for the side to move, in centipawns: material, central pieces and advanced pawns. Kings
// stay back until few pieces are left.
func evaluate(p rules.Position) int {
	const endingPieces = 12
	placement := p.Placement()
	pieces := 0
	for _, piece := range placement {
		if piece != physical.NoPiece {
			pieces++
		}
	}
	total := cornering(p, p.Turn()) - cornering(p, p.Turn().Other())
	for i, piece := range placement {
		if piece == physical.NoPiece {
			continue
		}
		file, advance := physical.Square(i).File(), physical.Square(i).Rank()
		if piece.Colour() == physical.Black {
			advance = 7 - advance
		}
		central := min(file, 7-file) + min(advance, 7-advance)
		score := values[piece.Kind()]
		switch kind := piece.Kind(); {
		case kind == physical.Pawn:
			score += advance*advance + 2*advance*min(file, 7-file)
		case kind == physical.King && pieces > endingPieces:
			score -= 15*advance + 4*central
		case kind == physical.Rook, kind == physical.Queen:
			score += 2 * central
		default:
			score += 8 * central
		}
		if piece.Colour() != p.Turn() {
			score = -score
		}
		total += score
	}
	return total
}

// cornering rewards a side that faces a bare king for driving it to the edge, and for following with its own.
func cornering(p rules.Position, side physical.Colour) int {
	if !p.IsBare(side.Other()) {
		return 0
	}
	own, bare := p.King(side), p.King(side.Other())
	apart := max(own.File()-bare.File(), bare.File()-own.File()) + max(own.Rank()-bare.Rank(), bare.Rank()-own.Rank())
	return 20*(14-apart) + 20*(6-min(bare.File(), 7-bare.File())-min(bare.Rank(), 7-bare.Rank()))
}

// gain is the material that a move wins at once.
func gain(p rules.Position, m rules.Move) int {
	return values[p.Captured(m).Kind()] + values[m.Promotion]
}

// worthTrying reports whether a move beyond the horizon could raise the standing score above alpha.
func worthTrying(p rules.Position, m rules.Move, standing, alpha int) bool {
	won := gain(p, m)
	return won > 0 && standing+won+quietGain > alpha
}
