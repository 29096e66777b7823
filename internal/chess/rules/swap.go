package rules

import "lodestone/physical"

// otherRank turns a square into the one on the same file, as far from the other edge.
const otherRank = 56

// ColoursSwapped returns the same position with Black in White's place. The files stay, so castling is unchanged.
func (p Position) ColoursSwapped() Position {
	swapped := p
	for square, piece := range p.placement {
		swapped.put(physical.Square(square)^otherRank, physical.NewPiece(piece.Colour().Other(), piece.Kind()))
	}
	swapped.turn, swapped.castling = p.turn.Other(), p.castling>>2|p.castling&3<<2
	if p.enPassant != 0 {
		swapped.enPassant ^= otherRank
	}
	return swapped
}

// ColoursSwapped returns the move as it is made in a position whose colours are swapped.
func (m Move) ColoursSwapped() Move {
	return Move{From: m.From ^ otherRank, To: m.To ^ otherRank, Promotion: m.Promotion}
}
