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
	holdTime   = time.Second // longer than it takes to adjust a piece, or than a sliding one pauses
	maxHeld    = 2
	maxLeftOff = 8
	remembered = 12
)

// Squares is a set, with a1 as bit 0.
type Squares uint64

const homeRanks Squares = 0xffff00000000ffff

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
		if s>>square&1 == 0 {
			p[square] = physical.NoPiece
		}
	}
	return p
}

func (s Squares) count() int             { return bits.OnesCount64(uint64(s)) }
func (s Squares) first() physical.Square { return physical.Square(bits.TrailingZeros64(uint64(s))) }

// IsStartAtOdds reports whether the squares are those of the start position, with both kings and all but a few others.
func (s Squares) IsStartAtOdds() bool {
	const kings = 1<<4 | 1<<60
	return s&^homeRanks == 0 && s&kings == kings && (homeRanks&^s).count() <= maxLeftOff
}

type moment struct {
	filled Squares
	since  time.Time
}

// History is how the board has lately stood. The zero value has seen nothing.
type History struct{ moments []moment }

// Feel adds a reading. If it puts back one or two pieces that were held up together, it returns their squares.
func (h *History) Feel(now time.Time, filled Squares) (held Squares) {
	n := len(h.moments)
	if n > 1 && h.moments[n-1].filled != filled && now.Sub(h.moments[n-1].since) < sense.MinSteady {
		n--
	}
	if h.moments = h.moments[:n]; n > 0 && h.moments[n-1].filled == filled {
		return 0
	}
	h.moments = append(h.moments[max(0, n-remembered):], moment{filled, now})
	for i, m := range slices.Backward(h.moments[:len(h.moments)-1]) {
		lifted := filled &^ m.filled
		switch {
		case m.filled == filled:
			return held
		case m.filled&^filled != 0 || lifted.count() > maxHeld:
			return 0
		case h.moments[i+1].since.Sub(m.since) >= holdTime && lifted.count() > held.count():
			held = lifted
		}
	}
	return 0
}

// Opening is a move from the start position, perhaps with pieces left off.
type Opening struct {
	Before   Squares
	From, To physical.Square
	Due      time.Time // when it will have stood for long enough
}

// Opening returns the one that the board shows. The piece that moved is the one that was lifted last.
func (h *History) Opening() (Opening, bool) {
	if len(h.moments) == 0 {
		return Opening{}, false
	}
	last := h.moments[len(h.moments)-1]
	landed, rest := last.filled&^homeRanks, last.filled&homeRanks
	for _, m := range slices.Backward(h.moments) {
		if left := m.filled &^ rest; m.filled&homeRanks != rest {
			ok := landed.count() == 1 && left.count() == 1 && m.filled&rest == rest && m.filled.IsStartAtOdds()
			return Opening{m.filled, left.first(), landed.first(), last.since.Add(holdTime)}, ok
		}
	}
	return Opening{}, false
}
