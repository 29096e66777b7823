// Package calibration maps the machine file's millimetres to the controller's. Three corner squares fix the offset,
// rotation, mirroring and skew between the two. It also lays what `lodestone tune` measured over the machine file.
package calibration

import (
	"fmt"
	"math"
	"slices"

	"lodestone/physical"
)

// maxError is how far the measured length of the board's side, or its right angle, may be off. More is a slip of
// the hand or a wrong setting, and would bring pieces closer than they were planned.
const maxError = 0.1

// Points is what calibrating measures, in the controller's millimetres.
type Points struct {
	A1, H1, A8 physical.Point // the centres of those squares
	Start      physical.Point // where the head stands once the controller is open
}

// Map converts between the two kinds of millimetres.
type Map struct {
	// Min and Max are the controller's travel.
	Min, Max physical.Point
	// Machine is the machine with its travel narrowed to what maps into the controller's.
	Machine *physical.Machine

	// Tuning is in force. Untuned is what the machine file and the calibration say.
	Tuning, Untuned Tuning
	// Outdated names the stored measurements that a later edit or calibration has overruled.
	Outdated []string

	described    *physical.Machine // by the machine file
	start        physical.Point
	origin, x, y physical.Point // the images of (0, 0) and of a millimetre along each axis
}

// None returns the map of a machine that has not been calibrated.
func None(m *physical.Machine) Map {
	t := untuned(m, CornerCentres(m))
	return Map{
		Min: m.Gantry.Min, Max: m.Gantry.Max, Machine: m, Tuning: t, Untuned: t,
		described: m, x: physical.Point{X: 1}, y: physical.Point{Y: 1},
	}
}

// New returns the map of a calibrated machine. It refuses points that are not the corners of its board, and a board
// that they put out of the gantry's reach.
func New(m *physical.Machine, p Points) (Map, error) {
	sideMM := 7 * m.SquareMM
	t := untuned(m, [3]physical.Point{p.A1, p.H1, p.A8})
	c := Map{Tuning: t, Untuned: t, described: m, start: p.Start, x: p.H1.Sub(p.A1).Scale(1 / sideMM), y: p.A8.Sub(p.A1).Scale(1 / sideMM)}
	for i, axis := range []physical.Point{c.x, c.y} {
		if !(math.Abs(axis.Length()-1) <= maxError) {
			return Map{}, fmt.Errorf("a1 and %s are %.1f mm apart, but board.square_mm makes that %g mm; "+
				"check it, and the controller's steps per millimetre", []string{"h1", "a8"}[i], axis.Length()*sideMM, sideMM)
		}
	}
	if cosine := c.x.Dot(c.y) / c.x.Length() / c.y.Length(); math.Abs(cosine) > 2*maxError {
		return Map{}, fmt.Errorf("the corner at a1 measures %.0f degrees, not 90", math.Acos(max(-1, min(1, cosine)))*180/math.Pi)
	}
	c.origin = p.A1.Sub(c.x.Scale(m.A1.X)).Sub(c.y.Scale(m.A1.Y))
	c.findTravel(m, p)
	c.narrow(m)
	if err := c.Machine.Validate(); err != nil {
		return Map{}, fmt.Errorf("the controller travels from %v to %v, so in the machine file's millimetres %w", c.Min, c.Max, err)
	}
	return c, nil
}

// ToController converts a point of the machine file.
func (c Map) ToController(p physical.Point) physical.Point {
	return c.origin.Add(c.x.Scale(p.X)).Add(c.y.Scale(p.Y))
}

// ToBoard converts a point of the controller.
func (c Map) ToBoard(p physical.Point) physical.Point {
	p = p.Sub(c.origin)
	return physical.Point{X: cross(p, c.y), Y: cross(c.x, p)}.Scale(1 / cross(c.x, c.y))
}

func cross(a, b physical.Point) float64 { return a.X*b.Y - a.Y*b.X }

// findTravel takes the machine file's range for an axis if the board lies in it. If not, as in a negative workspace,
// the range keeps its length and runs from the head's start towards the board.
func (c *Map) findTravel(m *physical.Machine, p Points) {
	low, high := m.Gantry.Min, m.Gantry.Max
	if math.Abs(c.x.Y) > math.Abs(c.x.X) { // the files run along the controller's Y
		low, high = physical.Point{X: low.Y, Y: low.X}, physical.Point{X: high.Y, Y: high.X}
	}
	along := func(low, high, start, middle float64) (float64, float64) {
		switch {
		case low <= middle && middle <= high:
			return low, high
		case middle > start:
			return start, start + high - low
		}
		return start - (high - low), start
	}
	middle := p.H1.Add(p.A8).Scale(0.5)
	c.Min.X, c.Max.X = along(low.X, high.X, p.Start.X, middle.X)
	c.Min.Y, c.Max.Y = along(low.Y, high.Y, p.Start.Y, middle.Y)
}

// narrow fits an upright rectangle between the corners of the controller's travel, as the board sees them.
func (c *Map) narrow(m *physical.Machine) {
	var xs, ys []float64
	for _, corner := range []physical.Point{c.Min, c.Max, {X: c.Min.X, Y: c.Max.Y}, {X: c.Max.X, Y: c.Min.Y}} {
		at := c.ToBoard(corner)
		xs, ys = append(xs, at.X), append(ys, at.Y)
	}
	slices.Sort(xs)
	slices.Sort(ys)
	narrowed, g := *m, m.Gantry
	narrowed.Gantry.Min = physical.Point{X: max(xs[1], g.Min.X), Y: max(ys[1], g.Min.Y)}
	narrowed.Gantry.Max = physical.Point{X: min(xs[2], g.Max.X), Y: min(ys[2], g.Max.Y)}
	c.Machine = &narrowed
}
