package rules

// The library only lists all of a position's moves, which is slow. Questions about check or a few moves are answered here.

import (
	"slices"

	"lodestone/physical"
)

// Allows reports whether a move is among Moves. It is many times quicker than listing them.
func (p Position) Allows(m Move) bool {
	if p.isCastling(m) {
		return slices.Contains(p.Moves(), m)
	}
	if namesPiece := m.Promotion != physical.Unknown; namesPiece != p.promotes(m) || m.Promotion == physical.Pawn || m.Promotion > physical.Queen {
		return false
	}
	return p.reach(m.From).Has(m.To) && !p.After(m).kingAttacked(p.turn)
}

// ExposesKing reports whether a move is illegal only because the mover's king would be in check after it.
func (g *Game) ExposesKing(m Move) bool {
	p, from, to := g.position, g.last.From, g.last.To
	if p.placement[to].Kind() == physical.Pawn && (to == from+16 || from == to+16) {
		p.enPassant = (from + to) / 2 // which a position records only if a pawn may take there
	}
	return p.reach(m.From).Has(m.To) && p.After(m).kingAttacked(p.turn)
}

// Gains returns the legal captures and promotions, without en passant and underpromotion. It is many times quicker
// than Moves, for a search that follows exchanges to their end.
func (p Position) Gains() (moves []Move) {
	for from := range p.men[p.turn].All() {
		for to := range (p.reach(from) & (p.men[p.turn.Other()] | backRanks)).All() {
			m := Move{From: from, To: to}
			if p.promotes(m) {
				m.Promotion = physical.Queen
			}
			if (p.promotes(m) || p.placement[to] != physical.NoPiece) && !p.After(m).kingAttacked(p.turn) {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

func (p *Position) promotes(m Move) bool {
	return p.placement[m.From].Kind() == physical.Pawn && backRanks.Has(m.To)
}

// reach returns where the mover has a clear way to from a square, heedless of check and of castling.
func (p *Position) reach(from physical.Square) Squares {
	own, victims, kind := p.men[p.turn], p.men[p.turn.Other()], p.placement[from].Kind()
	occupied := own | victims
	attacked := Only(from).Attacks(p.turn, kind, occupied)
	switch {
	case !own.Has(from):
		return 0
	case kind != physical.Pawn:
		return attacked &^ own
	case p.enPassant != 0:
		victims |= Only(p.enPassant)
	}
	steps := Only(from).ahead(p.turn) &^ occupied
	if atHome := from.Rank() == 1+5*int(p.turn); atHome {
		steps |= steps.ahead(p.turn) &^ occupied
	}
	return steps | attacked&victims
}

// kingAttacked puts each kind of piece in the king's place, and sees whether it would attack one of its own kind.
// The library tells of check only through a move's flags, which can be wrong.
func (p Position) kingAttacked(colour physical.Colour) bool {
	king, occupied := Only(p.King(colour)), p.men[0]|p.men[1]
	for kind := physical.Pawn; kind <= physical.King; kind++ {
		for from := range (king.Attacks(colour, kind, occupied) & p.men[colour.Other()]).All() {
			if p.placement[from].Kind() == kind {
				return true
			}
		}
	}
	return false
}
