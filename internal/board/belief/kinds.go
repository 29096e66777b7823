package belief

import (
	"fmt"
	"strings"

	"lodestone/physical"
)

// Kinds is a set of what may stand on a place: pieces by colour and kind, and Nothing.
type Kinds uint16

const letters = "KQRBNPkqrbnp."

// Nothing is the set of an empty place.
const Nothing Kinds = 1 << (len(letters) - 1)

// officers is the pieces that a pawn can become.
const officers Kinds = 0b011110_011110

// Of returns the set of one piece, which is Nothing for NoPiece.
func Of(piece physical.Piece) Kinds {
	if piece == physical.NoPiece {
		return Nothing
	}
	return 1 << strings.IndexByte(letters, byte(piece))
}

// Has reports whether the set has a piece, or with NoPiece whether it has Nothing.
func (k Kinds) Has(piece physical.Piece) bool { return k&Of(piece) != 0 }

// Pieces lists the set, but for Nothing.
func (k Kinds) Pieces() []physical.Piece { return []physical.Piece((k &^ Nothing).String()) }

// Certain reports whether the set leaves no choice.
func (k Kinds) Certain() bool { return k&(k-1) == 0 }

func (k Kinds) widest(m *physical.Machine) (kind physical.Kind) {
	for _, piece := range k.Pieces() {
		if m.BaseMM[piece.Kind()] > m.BaseMM[kind] {
			kind = piece.Kind()
		}
	}
	return kind
}

// String returns FEN letters, with a dot for Nothing.
func (k Kinds) String() string {
	var text []byte
	for i := range letters {
		if k>>i&1 == 1 {
			text = append(text, letters[i])
		}
	}
	return string(text)
}

// MarshalText returns String.
func (k Kinds) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads String.
func (k *Kinds) UnmarshalText(text []byte) error {
	*k = 0
	for _, letter := range text {
		i := strings.IndexByte(letters, letter)
		if i < 0 {
			return fmt.Errorf("%q is not a piece", letter)
		}
		*k |= 1 << i
	}
	return nil
}

func pawnOf(piece physical.Piece) physical.Piece {
	return physical.NewPiece(piece.Colour(), physical.Pawn)
}
