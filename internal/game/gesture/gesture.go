// Package gesture finds, in the last few readings, what a person says with the pieces that is no move of the game. It
// needs no game, so it works on a board that has stopped. It has no clock.
package gesture

import (
	"math/bits"
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/physical"
)

const (
	holdTime   = time.Second     // longer than it takes to adjust a piece, or than a sliding one pauses
	fallenTime = 5 * time.Second // pieces that are away for longer have fallen, or were taken up in thought
	maxHeld    = 2
	maxLeftOff = 8
	remembered = 12
)

// Squares is a set, with a1 as bit 0.
type Squares uint64

// Start is the squares of the start position.
const Start Squares = 0xffff00000000ffff

// Filled returns the squares that have a piece.
func Filled(p physical.Placement) (s Squares) {
	for square, piece := range p {
		if piece != physical.NoPiece {
			s |= 1 << square
		}
	}
	return s
}

// Keep returns a placement with only the pieces on these squares.
func (s Squares) Keep(p physical.Placement) physical.Placement {
	for square := range p {
		if !s.Has(physical.Square(square)) {
			p[square] = physical.NoPiece
		}
	}
	return p
}

// Pieces returns those of a placement that are on these squares, in the order of their letters.
func (s Squares) Pieces(p physical.Placement) []physical.Piece {
	kept := s.Keep(p)
	slices.Sort(kept[:])
	return slices.DeleteFunc(kept[:], func(p physical.Piece) bool { return p == physical.NoPiece })
}

// Has reports whether a square is one of these.
func (s Squares) Has(square physical.Square) bool { return s>>square&1 != 0 }

// Count returns how many there are.
func (s Squares) Count() int { return bits.OnesCount64(uint64(s)) }

func (s Squares) first() physical.Square { return physical.Square(bits.TrailingZeros64(uint64(s))) }

// IsStartAtOdds reports whether the squares are those of the start position, with both kings and all but a few others.
func (s Squares) IsStartAtOdds() bool {
	const kings = 1<<4 | 1<<60
	return s&^Start == 0 && s&kings == kings && (Start&^s).Count() <= maxLeftOff
}

type moment struct {
	filled Squares
	since  time.Time
}

// History is how the board has lately stood. The zero value has seen nothing.
type History struct{ moments []moment }

// Hold is one or two pieces that were held up together, and put back. The zero value is none.
type Hold struct {
	Squares Squares
	Began   time.Time
}

// Feel adds a reading, and returns the hold that it ends.
func (h *History) Feel(now time.Time, filled Squares) (hold Hold) {
	n := len(h.moments)
	if n > 1 && h.moments[n-1].filled != filled && now.Sub(h.moments[n-1].since) < sense.MinSteady {
		n--
	}
	if h.moments = h.moments[:n]; n > 0 && h.moments[n-1].filled == filled {
		return Hold{}
	}
	h.moments = append(h.moments[max(0, n-remembered):], moment{filled, now})
	var away Squares
	for i, m := range slices.Backward(h.moments[:len(h.moments)-1]) {
		lifted, lasted := filled&^m.filled, h.moments[i+1].since.Sub(m.since)
		switch away |= lifted; {
		case m.filled == filled && hold.Squares == away:
			h.moments = h.moments[len(h.moments)-1:] // or a switch that bounces would end it again
			return hold
		case m.filled == filled, m.filled&^filled != 0, away.Count() > maxHeld, lasted > fallenTime:
			return Hold{}
		case lasted >= holdTime && lifted.Count() > hold.Squares.Count():
			hold.Squares = lifted
		}
		hold.Began = m.since
	}
	return Hold{}
}

// Latest returns the last reading, and when it will have stood for long enough to mean something.
func (h *History) Latest() (filled Squares, steadyAt time.Time) {
	if len(h.moments) == 0 {
		return filled, steadyAt
	}
	last := h.moments[len(h.moments)-1]
	return last.filled, last.since.Add(holdTime)
}

// Opening is a move from the start position, perhaps with pieces left off.
type Opening struct {
	Before   Squares
	From, To physical.Square
}

// Opening returns the one that the board shows. The piece that moved is the one that was lifted last.
func (h *History) Opening() (Opening, bool) {
	filled, _ := h.Latest()
	landed, rest := filled&^Start, filled&Start
	for _, m := range slices.Backward(h.moments) {
		if left := m.filled &^ rest; m.filled&Start != rest {
			ok := landed.Count() == 1 && left.Count() == 1 && m.filled&rest == rest && m.filled.IsStartAtOdds()
			return Opening{m.filled, left.first(), landed.first()}, ok
		}
	}
	return Opening{}, false
}
