package rules

import (
	"iter"
	"math/bits"

	"lodestone/physical"
)

// Squares is a set, with a bit for each square.
type Squares uint64

const (
	everywhere         = ^Squares(0)
	backRanks  Squares = 0xff000000000000ff
	fileA      Squares = 0x0101010101010101
	fileH              = fileA << 7
)

// Only returns the set of one square.
func Only(s physical.Square) Squares { return 1 << s }

// Has reports whether a square is in the set.
func (set Squares) Has(s physical.Square) bool { return set&Only(s) != 0 }

// All yields the squares, from a1 on.
func (set Squares) All() iter.Seq[physical.Square] {
	return func(yield func(physical.Square) bool) {
		for rest := set; rest != 0; rest &= rest - 1 {
			if !yield(physical.Square(bits.TrailingZeros64(uint64(rest)))) {
				return
			}
		}
	}
}

func (set Squares) left() Squares { return set &^ fileA >> 1 }

func (set Squares) right() Squares { return set &^ fileH << 1 }

// ahead moves the set a rank, the way that a colour's pawns go.
func (set Squares) ahead(colour physical.Colour) Squares {
	if colour == physical.White {
		return set << 8
	}
	return set >> 8
}

// Neighbours returns the squares that are a king's step from any of the set.
func (set Squares) Neighbours() Squares {
	beside := set.left() | set.right()
	return beside | (set|beside)<<8 | (set|beside)>>8
}

// Attacks returns the squares that a piece would attack or defend from any of the set.
func (set Squares) Attacks(colour physical.Colour, kind physical.Kind, occupied Squares) (attacked Squares) {
	switch beside := set.left() | set.right(); kind {
	case physical.King:
		return set.Neighbours()
	case physical.Pawn:
		return beside.ahead(colour)
	case physical.Knight:
		far := set.left().left() | set.right().right()
		return beside<<16 | beside>>16 | far<<8 | far>>8
	}
	if kind != physical.Bishop {
		attacked |= slide(set, 1, ^fileA, ^fileH, occupied) | slide(set, 8, everywhere, everywhere, occupied)
	}
	if kind != physical.Rook {
		attacked |= slide(set, 9, ^fileA, ^fileH, occupied) | slide(set, 7, ^fileH, ^fileA, occupied)
	}
	return attacked
}

// slide goes both ways along a line, as far as the first piece. The masks stop a step from wrapping round the board.
func slide(from Squares, step uint, upMask, downMask, occupied Squares) (set Squares) {
	for at := from << step & upMask; at != 0; at = at &^ occupied << step & upMask {
		set |= at
	}
	for at := from >> step & downMask; at != 0; at = at &^ occupied >> step & downMask {
		set |= at
	}
	return set
}
