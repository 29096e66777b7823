package physical

import (
	"fmt"
	"math"
	"strings"
)

// CentredMM is how far from the centre of a square or slot a piece may rest and still count as on it.
const CentredMM = 0.5

// Machine is the geometry and the motion limits of one board.
type Machine struct {
	SquareMM    float64
	A1          Point             // centre of a1
	BaseMM      [King + 1]float64 // diameter of each kind's base
	ClearanceMM float64           // least gap between a moving base and any other
	Slots       []Point           // places for pieces that are off the board
	Spares      []Placed          // pieces beyond the standard 32, each on the slot it starts on
	Gantry      Gantry
	Magnet      Magnet

	SlotColours map[int]Colour // by index in Slots, for those that are kept for one colour
	Bins        []Bin          // take the pieces for which there is no slot
	HandErrorMM float64        // how far off centre a person may put a piece down
	SensorMM    float64        // how far from its centre a square's sensor feels a piece; 0 with no sensors
}

// Gantry holds the travel and the speed limits of the head.
type Gantry struct {
	Min, Max            Point
	SpeedMMS            float64 // per axis, with the magnet off
	DragSpeedMMS        float64 // along the path, with a piece
	AccelerationMMS2    float64 // per axis
	JunctionDeviationMM float64

	CoreXY               bool    // the motors move by X+Y and X-Y, and the limits per axis hold for each of them
	DragAccelerationMMS2 float64 // per axis, with a piece; 0 means AccelerationMMS2
	StopsAtCorners       bool    // the controller comes to rest at the end of every straight line
	MaxStrayMM           float64 // above 0, only lines along an axis or a diagonal are straight: see Parts
}

// Magnet says how the magnet takes hold of a piece.
type Magnet struct {
	GrabSeconds    float64
	ReleaseSeconds float64
	LagMM          float64 // a piece stays put until the magnet is this far away, then trails it at that distance
	KeepOutMM      float64 // least distance from the live magnet to the centre of any other piece
	MaxOnSeconds   float64 // the longest that one drag may keep it on; 0 is no limit
	SwitchSeconds  float64 // of that, what its own commands spend waiting, beside GrabSeconds
}

// ReachMM returns how far from a dragged piece's centre the magnet may disturb another piece: its keep-out, and the
// lag by which it leads. It is 0 with no keep-out.
func (m Magnet) ReachMM() float64 {
	if m.KeepOutMM == 0 {
		return 0
	}
	return m.KeepOutMM + m.LagMM
}

// Reaches reports whether the head can go to a point.
func (g Gantry) Reaches(p Point) bool {
	const rounding = 1e-6
	return p.X >= g.Min.X-rounding && p.X <= g.Max.X+rounding && p.Y >= g.Min.Y-rounding && p.Y <= g.Max.Y+rounding
}

// Centre returns the centre of a square.
func (m *Machine) Centre(s Square) Point {
	return m.A1.Add(Point{float64(s.File()), float64(s.Rank())}.Scale(m.SquareMM))
}

// RadiusMM returns the radius of a piece's base.
func (m *Machine) RadiusMM(p Piece) float64 { return m.BaseMM[p.Kind()] / 2 }

// SquareUnder returns the square nearest to a point, and whether the point is centred on it.
func (m *Machine) SquareUnder(p Point) (Square, bool) {
	index := func(mm float64) int { return int(min(7, max(0, math.Round(mm/m.SquareMM)))) }
	square, _ := SquareAt(index(p.X-m.A1.X), index(p.Y-m.A1.Y))
	return square, m.Centre(square).Distance(p) <= CentredMM
}

// SlotUnder returns the index in Slots of the slot that a point is centred on, if there is one.
func (m *Machine) SlotUnder(p Point) (int, bool) {
	for i, slot := range m.Slots {
		if slot.Distance(p) <= CentredMM {
			return i, true
		}
	}
	return 0, false
}

// Places lists the centres of the squares from a1, and then the slots.
func (m *Machine) Places() []Point {
	places := make([]Point, 0, int(Squares)+len(m.Slots))
	for square := range Squares {
		places = append(places, m.Centre(square))
	}
	return append(places, m.Slots...)
}

// PlaceUnder returns the index in Places of the square or slot that a point is centred on, if there is one.
func (m *Machine) PlaceUnder(p Point) (int, bool) {
	if square, ok := m.SquareUnder(p); ok {
		return int(square), true
	}
	slot, ok := m.SlotUnder(p)
	return int(Squares) + slot, ok
}

// Describe names a place for a person who sits behind White's pieces: "f3", "slot 12 (50 mm left of a4)",
// "the spot 9 mm above c3", "the bin" or "off the table".
func (m *Machine) Describe(p Point) string {
	if p == OffTable {
		return "off the table"
	}
	if bin, ok := m.BinUnder(p); ok {
		if len(m.Bins) == 1 {
			return "the bin"
		}
		return fmt.Sprint("bin ", bin+1)
	}
	square, centred := m.SquareUnder(p)
	if centred {
		return square.String()
	}
	offset := p.Sub(m.Centre(square))
	var ways []string
	along := func(mm float64, back, forth string) {
		if mm <= -CentredMM/2 {
			ways = append(ways, fmt.Sprintf("%.0f mm %s", -mm, back))
		} else if mm >= CentredMM/2 {
			ways = append(ways, fmt.Sprintf("%.0f mm %s", mm, forth))
		}
	}
	along(offset.X, "left of", "right of")
	along(offset.Y, "below", "above")
	where := strings.Join(ways, " and ") + " " + square.String()
	if slot, ok := m.SlotUnder(p); ok {
		return fmt.Sprintf("slot %d (%s)", slot+1, where)
	}
	return "the spot " + where
}

// DescribeHandover says what a person must do: "take the black pawn from d5 off the table", or "put a white queen on a8".
func (m *Machine) DescribeHandover(h Handover) string {
	name, from, to := h.Piece.Name(), m.Describe(h.From), m.Describe(h.To)
	switch OffTable {
	case h.From:
		return "put a " + name + " on " + to
	case h.To:
		return "take the " + name + " from " + from + " off the table"
	}
	return "put the " + name + " from " + from + " on " + to
}
