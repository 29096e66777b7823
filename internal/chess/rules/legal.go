package rules

import (
	"slices"

	"lodestone/physical"
)

// Allows reports whether a move is among Moves. It is many times quicker than listing them, for files of millions of
// moves.
func (p Position) Allows(m Move) bool {
	piece, target := p.placement[m.From], p.placement[m.To]
	switch {
	case piece == physical.NoPiece || piece.Colour() != p.turn:
		return false
	case target != physical.NoPiece && target.Colour() == p.turn:
		return false
	case m.Promotion != physical.Unknown || p.isCastling(m),
		piece.Kind() == physical.Pawn && (m.To.Rank()%7 == 0 || p.Captured(m) != target):
		return slices.Contains(p.Moves(), m) // the rare moves with rules of their own
	}
	return p.reaches(m) && !p.After(m).kingAttacked(p.turn)
}

// reaches reports whether the mover's piece has a clear way to a square, heedless of check.
func (p Position) reaches(m Move) bool {
	if p.placement[m.From].Kind() == physical.Pawn && p.Captured(m) == physical.NoPiece {
		ranks := (m.To.Rank() - m.From.Rank()) * forward(p.turn)
		atHome := m.From.Rank() == 1+5*int(p.turn)
		return m.From.File() == m.To.File() &&
			(ranks == 1 || ranks == 2 && atHome && p.placement[(m.From+m.To)/2] == physical.NoPiece)
	}
	for from := range p.attackers(m.To, p.turn.Other()) {
		if from == m.From {
			return true
		}
	}
	return false
}
