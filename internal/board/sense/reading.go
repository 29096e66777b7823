package sense

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/sensor"
)

// MinSteady is the least that a change must last. One that is over sooner is a bounce or a misread.
const MinSteady = 30 * time.Millisecond

// Cell is what is felt on one square or slot: one of the constants, or a piece's FEN letter.
type Cell byte

// The cells that name no piece.
const (
	Unknown  Cell = 0 // masked, or without a sensor
	Empty         = Cell(sensor.Empty)
	Occupied      = Cell(sensor.Occupied)
	White         = Cell(sensor.White)
	Black         = Cell(sensor.Black)
)

// Filled reports whether a piece is felt.
func (c Cell) Filled() bool { return c != Unknown && c != Empty }

// Piece returns the piece, or NoPiece unless the sensor knows which it is.
func (c Cell) Piece() physical.Piece {
	if physical.Piece(c).Kind() == physical.Unknown {
		return physical.NoPiece
	}
	return physical.Piece(c)
}

// Allows reports whether a piece, or NoPiece, could be what is felt.
func (c Cell) Allows(p physical.Piece) bool {
	switch {
	case c == Unknown:
		return true
	case c == Empty || p == physical.NoPiece:
		return c == Empty && p == physical.NoPiece
	case c == White || c == Black:
		return (c == White) == (p.Colour() == physical.White)
	}
	return c == Occupied || c == Cell(p)
}

// Reading is what is felt at one moment. It can be compared with ==, and its zero value knows nothing.
type Reading struct {
	Squares [physical.Squares]Cell
	Slots   [config.MaxSensedSlots]Cell // in the order of Machine.Slots
}

// Occupancy returns what switches under the squares would feel of a placement.
func Occupancy(p physical.Placement) (r Reading) {
	for square, piece := range p {
		r.Squares[square] = Cell(sensor.Switch(piece != physical.NoPiece))
	}
	return r
}

// OfLayout returns what switches under every square and slot would feel. A piece that stands aside is not felt.
func OfLayout(m *physical.Machine, l physical.Layout) Reading {
	placement, _ := m.Survey(l)
	r := Occupancy(placement)
	for slot, at := range m.Slots[:min(len(m.Slots), len(r.Slots))] {
		r.Slots[slot] = Cell(sensor.Switch(l.PieceAt(at) >= 0))
	}
	return r
}

// Place returns what is felt on a square or a slot, by its index in Machine.Places.
func (r *Reading) Place(index int) Cell {
	if index < len(r.Squares) {
		return r.Squares[index]
	} else if slot := index - len(r.Squares); slot < len(r.Slots) {
		return r.Slots[slot]
	}
	return Unknown
}

// SetPlace changes what Place returns, unless the place can have no sensor.
func (r *Reading) SetPlace(index int, c Cell) {
	if index < len(r.Squares) {
		r.Squares[index] = c
	} else if slot := index - len(r.Squares); slot < len(r.Slots) {
		r.Slots[slot] = c
	}
}

// Differences returns the squares on which the reading rules out what a placement has.
func (r Reading) Differences(p physical.Placement) (squares []physical.Square) {
	for square := range physical.Squares {
		if !r.Squares[square].Allows(p[square]) {
			squares = append(squares, square)
		}
	}
	return squares
}

// Shows reports whether the reading knows something, and has no differences from a placement.
func (r Reading) Shows(p physical.Placement) bool {
	return r.Squares != (Reading{}).Squares && r.Differences(p) == nil
}

// Turned returns the reading of a board that is played from the other side, with a1 where h8 was.
func (r Reading) Turned() Reading {
	slices.Reverse(r.Squares[:])
	return r
}

// String returns a character for each square from a1, as a log has them. An unknown square is a question mark.
func (r Reading) String() string {
	text := make([]byte, len(r.Squares))
	for square, cell := range r.Squares {
		text[square] = byte(cell)
		if cell == Unknown {
			text[square] = byte(sensor.Unknown)
		}
	}
	return string(text)
}

// ParseReading reads the squares from 16 hex digits, whose bit 0 is a1, or from a character for each.
func ParseReading(text string) (r Reading, err error) {
	bad := func() error {
		return fmt.Errorf("%.70q is not a reading: 16 hex digits, or 64 of . 0 1 + - ? and FEN letters", text)
	}
	switch len(text) {
	case 16:
		bits, err := strconv.ParseUint(text, 16, 64)
		if err != nil {
			return Reading{}, bad()
		}
		for square := range r.Squares {
			r.Squares[square] = Cell(sensor.Switch(bits>>square&1 == 1))
		}
	case len(r.Squares):
		for square, input := range []sensor.Input(text) {
			if input == '0' {
				input = sensor.Empty
			}
			if _, ok := input.Tells(); !ok {
				return Reading{}, bad()
			}
			r.Squares[square] = cellOf(input)
		}
	default:
		return Reading{}, bad()
	}
	return r, nil
}

func cellOf(input sensor.Input) Cell {
	if input == sensor.Unknown {
		return Unknown
	}
	return Cell(input)
}
