package bareking

import (
	"math/bits"

	"lodestone/physical"
)

// squares is a set, with a bit for each square.
type squares uint64

const (
	fileA squares = 0x0101010101010101
	fileH         = fileA << 7
)

func only(s physical.Square) squares { return 1 << s }

func (set squares) has(s physical.Square) bool { return set&only(s) != 0 }

func (set squares) first() physical.Square { return physical.Square(bits.TrailingZeros64(uint64(set))) }

func (set squares) sideways() squares { return set&^fileA>>1 | set&^fileH<<1 }

// neighbours returns the squares that are a king's step from any of the set.
func (set squares) neighbours() squares {
	row := set | set.sideways()
	return set.sideways() | row<<8 | row>>8
}

// attacks returns the squares that a white piece attacks or defends.
func attacks(kind physical.Kind, from physical.Square, occupied squares) (set squares) {
	at := only(from)
	switch kind {
	case physical.King:
		return at.neighbours()
	case physical.Pawn:
		return at.sideways() << 8
	case physical.Knight:
		near, far := at.sideways(), at.sideways().sideways()&^at
		return near<<16 | near>>16 | far<<8 | far>>8
	}
	if kind != physical.Bishop {
		set |= slide(at, 1, ^fileA, ^fileH, occupied) | slide(at, 8, ^squares(0), ^squares(0), occupied)
	}
	if kind != physical.Rook {
		set |= slide(at, 9, ^fileA, ^fileH, occupied) | slide(at, 7, ^fileH, ^fileA, occupied)
	}
	return set
}

// slide goes both ways along a line, as far as the first piece. The masks stop a step from wrapping round the board.
func slide(from squares, step uint, upMask, downMask, occupied squares) (set squares) {
	for at := from << step & upMask; at != 0; at = at &^ occupied << step & upMask {
		set |= at
	}
	for at := from >> step & downMask; at != 0; at = at &^ occupied >> step & downMask {
		set |= at
	}
	return set
}
