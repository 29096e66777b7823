// Package rules knows chess: positions, legal moves, notation and games. It is the only importer of the chess
// library, and keeps its traps out of the rest of the program. Every value is immutable and safe to share.
package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lodestone/physical"
)

// Position is everything that decides which moves are legal, and the two move counters. The zero value is not valid.
type Position struct {
	placement physical.Placement
	men       [2]Squares // that each colour occupies, as put keeps them
	turn      physical.Colour
	castling  uint8           // a bit for each of castles
	enPassant physical.Square // 0 unless a pawn stands ready to capture there
	halfMoves int32
	fullMoves int32
}

// Start returns the position at the start of a game.
func Start() Position {
	p := Position{castling: 1<<len(castles) - 1, fullMoves: 1}
	p.putAll(physical.StartPlacement())
	return p
}

func (p *Position) putAll(placement physical.Placement) {
	for square := range physical.Squares {
		p.put(square, placement[square])
	}
}

// put is the only way in which the placement changes.
func (p *Position) put(square physical.Square, piece physical.Piece) {
	p.men[p.placement[square].Colour()] &^= Only(square)
	if p.placement[square] = piece; piece != physical.NoPiece {
		p.men[piece.Colour()] |= Only(square)
	}
}

// Placement returns the piece on each square.
func (p Position) Placement() physical.Placement { return p.placement }

// Turn returns the side to move.
func (p Position) Turn() physical.Colour { return p.turn }

// King returns the square of a side's king.
func (p Position) King(colour physical.Colour) physical.Square {
	return physical.Square(slices.Index(p.placement[:], physical.NewPiece(colour, physical.King)))
}

// IsBare reports whether a side has only its king.
func (p Position) IsBare(colour physical.Colour) bool { return p.men[colour] == Only(p.King(colour)) }

// Lead returns how many pawns' worth of material a side is ahead.
func (p Position) Lead(colour physical.Colour) (pawns int) {
	worth := [physical.King + 1]int{physical.Pawn: 1, physical.Knight: 3, physical.Bishop: 3, physical.Rook: 5, physical.Queen: 9}
	for _, piece := range p.placement {
		if piece.Colour() == colour {
			pawns += worth[piece.Kind()]
		} else {
			pawns -= worth[piece.Kind()]
		}
	}
	return pawns
}

// HalfMoves returns the plies since the last capture or pawn move.
func (p Position) HalfMoves() int { return int(p.halfMoves) }

// FullMoves returns the number of the move being played, from 1.
func (p Position) FullMoves() int { return int(p.fullMoves) }

// Same reports whether two positions are equal but for their move counters.
func (p Position) Same(q Position) bool {
	p.halfMoves, p.fullMoves = q.halfMoves, q.fullMoves
	return p == q
}

// Moves returns the legal moves, in a fixed order.
func (p Position) Moves() []Move {
	moves, _ := legalMoves(p) // ParseFEN and Play admit no position on which this fails
	return moves
}

// InCheck reports whether the side to move is in check.
func (p Position) InCheck() bool { return p.kingAttacked(p.turn) }

// Mated reports whether the side to move is checkmated.
func (p Position) Mated() bool { return p.InCheck() && len(p.Moves()) == 0 }

// Play returns the position after a move, or says why the move is illegal.
func (p Position) Play(m Move) (Position, error) {
	m = p.Resolve(m)
	if !slices.Contains(p.Moves(), m) {
		return p, p.whyIllegal(m)
	}
	next := p.After(m)
	return next, checkMoveCount(next)
}

func (p Position) whyIllegal(m Move) error {
	piece, target := p.placement[m.From], p.placement[m.To]
	switch {
	case piece == physical.NoPiece:
		return fmt.Errorf("there is no piece on %v", m.From)
	case piece.Colour() != p.turn:
		return fmt.Errorf("%v holds a %s, and %v is to move", m.From, piece.Name(), p.turn)
	case piece.Kind() == physical.King && target == physical.NewPiece(p.turn, physical.Rook):
		return errors.New("the king takes its own rook off the standard squares, and Chess960 is not supported")
	case m.Promotion == physical.Unknown && p.Allows(Move{m.From, m.To, physical.Queen}):
		return errors.New("a promotion must name its piece")
	case m.Promotion != physical.Unknown && p.Allows(Move{From: m.From, To: m.To}):
		return errors.New("it is not a promotion")
	}
	return fmt.Errorf("the %s on %v has no legal move to %v", piece.Name(), m.From, m.To)
}

// Captured returns the piece that a legal move takes, or NoPiece.
func (p Position) Captured(m Move) physical.Piece { return p.placement[p.victimSquare(m)] }

func (p Position) victimSquare(m Move) physical.Square {
	if p.enPassant != 0 && m.To == p.enPassant && p.placement[m.From].Kind() == physical.Pawn {
		beside, _ := physical.SquareAt(m.To.File(), m.From.Rank())
		return beside
	}
	return m.To
}

// After returns the position after a move that came from Moves. It does not check the move; Play does.
// The library's own Update is not used, because it gives an under-promotion the queen's check flag.
func (p Position) After(m Move) Position {
	piece := p.placement[m.From]
	p.halfMoves++
	if piece.Kind() == physical.Pawn || p.Captured(m) != physical.NoPiece {
		p.halfMoves = 0
	}
	p.put(p.victimSquare(m), physical.NoPiece)
	p.put(m.From, physical.NoPiece)
	p.put(m.To, cmp.Or(physical.NewPiece(p.turn, m.Promotion), piece))
	for i, c := range castles {
		if piece.Kind() == physical.King && m.From == c.king && m.To == c.kingTo {
			p.put((c.king+c.kingTo)/2, p.placement[c.rook])
			p.put(c.rook, physical.NoPiece)
		}
		if m.From == c.king || m.From == c.rook || m.To == c.rook {
			p.castling &^= 1 << i
		}
	}
	p.fullMoves += int32(p.turn)
	p.turn, p.enPassant = p.turn.Other(), 0
	if ranks := m.To.Rank() - m.From.Rank(); piece.Kind() == physical.Pawn && (ranks == 2 || ranks == -2) {
		p.offerEnPassant((m.From + m.To) / 2)
	}
	return p
}

// offerEnPassant records the square only if a pawn may legally take there. Clients disagree on when a FEN names it,
// and this makes their positions compare equal.
func (p *Position) offerEnPassant(square physical.Square) {
	trial := *p
	trial.enPassant = square
	for from := range Only(square).Attacks(p.turn.Other(), physical.Pawn, 0).All() {
		if p.placement[from].Kind() == physical.Pawn && trial.Allows(Move{From: from, To: square}) {
			p.enPassant = square
		}
	}
}
