package rules

import "lodestone/physical"

// ExposesKing reports whether a move is illegal only because the mover's king would be in check after it.
func (p Position) ExposesKing(m Move) bool {
	piece, target := p.placement[m.From], p.placement[m.To]
	if piece == physical.NoPiece || piece.Colour() != p.turn || target != physical.NoPiece && target.Colour() == p.turn {
		return false
	}
	return p.reaches(m) && p.After(m).kingAttacked(p.turn)
}
