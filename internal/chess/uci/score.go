package uci

import (
	"cmp"
	"fmt"
)

// Score is how good a position is for one side, in centipawns or as a mate. Its negative is the other side's.
type Score int

// Checkmate is the score of a side that has given mate. A mate in n moves scores n less.
const Checkmate Score = 1_000_000

// MateIn returns the score of a side that mates in some moves or, if the number is negative, is mated.
func MateIn(moves int) Score {
	return Score(cmp.Compare(moves, 0))*Checkmate - Score(moves)
}

// Mate is the reverse of MateIn. The number is 0 on the mate itself.
func (s Score) Mate() (moves int, ok bool) {
	if s < 0 {
		return -int(Checkmate + s), s.IsMate()
	}
	return int(Checkmate - s), s.IsMate()
}

// IsMate reports whether either side has a forced mate.
func (s Score) IsMate() bool { return max(s, -s) > Checkmate/2 }

// String returns the score as a PGN's %eval has it: pawns, or "#-3".
func (s Score) String() string {
	if moves, ok := s.Mate(); ok {
		return fmt.Sprint("#", moves)
	}
	return fmt.Sprintf("%.2f", float64(s)/100)
}
