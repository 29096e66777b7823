package physical

import "strings"

// Kind is a type of piece.
type Kind uint8

// The kinds of piece. Unknown is the kind of NoPiece.
const (
	Unknown Kind = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if k > King {
		k = Unknown
	}
	return [...]string{"unknown", "pawn", "knight", "bishop", "rook", "queen", "king"}[k]
}

// Piece is a piece's FEN letter: 'N' is a white knight and 'q' a black queen.
type Piece byte

// NoPiece marks an empty square.
const NoPiece Piece = 0

const (
	whiteLetters = "PNBRQK"
	lowerCase    = 'a' - 'A'
)

var kindOfLetter = [256]Kind{
	'P': Pawn, 'N': Knight, 'B': Bishop, 'R': Rook, 'Q': Queen, 'K': King,
	'p': Pawn, 'n': Knight, 'b': Bishop, 'r': Rook, 'q': Queen, 'k': King,
}

// NewPiece returns the piece of a colour and a kind, or NoPiece for an unknown kind.
func NewPiece(colour Colour, kind Kind) Piece {
	if kind < Pawn || kind > King {
		return NoPiece
	}
	return Piece(whiteLetters[kind-Pawn] + byte(colour)*lowerCase)
}

// Kind returns the piece's type, or Unknown if it is no FEN letter.
func (p Piece) Kind() Kind { return kindOfLetter[p] }

// Colour returns the piece's colour.
func (p Piece) Colour() Colour {
	if p >= 'a' {
		return Black
	}
	return White
}

// PromotesTo reports whether p is a pawn that can become another piece, and so may stand in for it.
func (p Piece) PromotesTo(other Piece) bool {
	return p.Kind() == Pawn && other.Kind() > Pawn && other.Kind() < King && p.Colour() == other.Colour()
}

// String returns the FEN letter.
func (p Piece) String() string { return strings.TrimLeft(string(rune(p)), "\x00") }

// Name returns the piece in a person's words, such as "white knight".
func (p Piece) Name() string { return p.Colour().String() + " " + p.Kind().String() }
