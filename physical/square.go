// Package physical describes a self-moving chessboard: its squares and pieces, the geometry of the machine, where
// every piece stands, and how long the gantry takes over a path. Lengths are board millimetres and times are
// seconds. It does no I/O.
package physical

import (
	"fmt"
	"strings"
)

// Colour is the colour of a square or of a piece.
type Colour uint8

// The two colours.
const (
	White Colour = iota
	Black
)

// Other returns the opposite colour.
func (c Colour) Other() Colour { return 1 - c }

// String returns "white" or "black".
func (c Colour) String() string {
	if c == White {
		return "white"
	}
	return "black"
}

// Square is one of the 64 squares: a1 is 0, b1 is 1 and h8 is 63.
type Square uint8

// Squares is the number of squares, so that `for s := range Squares` visits them all.
const Squares Square = 64

// SquareAt returns the square on a file and a rank, both counted from 0, and whether the board has one there.
func SquareAt(file, rank int) (Square, bool) {
	if file < 0 || file > 7 || rank < 0 || rank > 7 {
		return 0, false
	}
	return Square(rank*8 + file), true
}

// ParseSquare reads a square such as "e4", in either case.
func ParseSquare(text string) (Square, error) {
	if lower := strings.ToLower(text); len(lower) == 2 {
		if square, ok := SquareAt(int(lower[0])-'a', int(lower[1])-'1'); ok {
			return square, nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a square from a1 to h8", text)
}

// File returns 0 for the a-file up to 7 for the h-file.
func (s Square) File() int { return int(s % 8) }

// Rank returns 0 for the first rank up to 7 for the eighth.
func (s Square) Rank() int { return int(s / 8) }

// Colour returns the square's colour; a1 is black.
func (s Square) Colour() Colour {
	if (s.File()+s.Rank())%2 == 0 {
		return Black
	}
	return White
}

// String returns the square's name, such as "e4".
func (s Square) String() string { return string([]byte{'a' + byte(s%8), '1' + byte(s/8)}) }
