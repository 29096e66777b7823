package picture

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"lodestone/physical"
)

const letterColour = "#f1ede4"

// Table returns a drawing to build from. Each figure along its edges is a distance from the machine file's (0, 0): to
// an end of the travel, an edge of the board, the centres of squares and slots, or an end of a bin.
func Table(m *physical.Machine) string {
	c, g := newCanvas(m), m.Gantry
	edgeLow, edgeHigh, unit := c.low, c.high, c.unit()
	c.low = c.low.Sub(physical.Point{X: 70 * unit, Y: 65 * unit})
	c.high = c.high.Add(physical.Point{X: 35 * unit, Y: 35 * unit})
	c.open(70 * unit)
	c.table()
	c.coordinates(physical.White, 8)

	half := physical.Point{X: m.SquareMM, Y: m.SquareMM}.Scale(0.5)
	marks := slices.Clone(m.Slots)
	for square := range physical.Squares {
		marks = append(marks, m.Centre(square))
		at := m.Centre(square)
		c.line("#3b2c1a", at.Sub(physical.Point{X: 3 * unit}), at.Add(physical.Point{X: 3 * unit}))
		c.line("#3b2c1a", at.Sub(physical.Point{Y: 3 * unit}), at.Add(physical.Point{Y: 3 * unit}))
	}
	marks = append(marks, g.Min, g.Max, m.Centre(0).Sub(half), m.Centre(63).Add(half))
	for _, bin := range m.Bins {
		marks = append(marks, bin.From, bin.To)
	}
	xs, ys := map[float64]bool{}, map[float64]bool{}
	for _, p := range marks {
		xs[tenths(p.X)], ys[tenths(p.Y)] = true, true
	}
	c.scale(xs, func(mm, out float64) physical.Point { return physical.Point{X: mm, Y: edgeLow.Y - out} }, -90)
	c.scale(ys, func(mm, out float64) physical.Point { return physical.Point{X: edgeLow.X - out, Y: mm} }, 0)

	travel := g.Max.Sub(g.Min)
	c.span(physical.Point{X: g.Min.X, Y: edgeHigh.Y}, physical.Point{X: g.Max.X, Y: edgeHigh.Y}, physical.Point{Y: 12 * unit}, 0)
	c.span(physical.Point{X: edgeHigh.X, Y: g.Min.Y}, physical.Point{X: edgeHigh.X, Y: g.Max.Y}, physical.Point{X: 12 * unit}, -90)
	for i, caption := range []string{
		fmt.Sprintf("Board %g mm square, in squares of %g mm. Bases up to %g mm.", tenths(8*m.SquareMM), m.SquareMM, slices.Max(m.BaseMM[:])),
		fmt.Sprintf("The magnet's centre travels %g by %g mm (dashed).", tenths(travel.X), tenths(travel.Y)),
		"The scales are millimetres from (0, 0). A sensor goes under each cross.",
	} {
		c.text(physical.Point{X: (c.low.X + c.high.X) / 2, Y: c.low.Y - float64(12+20*i)*unit}, 13, letterColour, caption)
	}
	c.add("</svg>")
	return c.String()
}

func tenths(mm float64) float64 { return math.Round(mm*10)/10 + 0 } // adding 0 turns -0 into 0

func (c *canvas) line(colour string, path ...physical.Point) {
	c.add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="%.2f"/>`, points(path...), colour, 0.7*c.unit())
}

func (c *canvas) label(at physical.Point, degrees int, text string) {
	c.add(`<g transform="rotate(%d %.1f %.1f)">`, degrees, at.X, -at.Y)
	c.text(at, 11, letterColour, text)
	c.add("</g>")
}

// scale writes figures along an edge. One that would overlap the last is moved along, at the end of a bent line.
func (c *canvas) scale(marks map[float64]bool, at func(mm, out float64) physical.Point, degrees int) {
	unit, free := c.unit(), math.Inf(-1)
	for _, mm := range slices.Sorted(maps.Keys(marks)) {
		place := max(mm, free)
		free = place + 12*unit
		c.line(lineColour, at(mm, -8*unit), at(mm, 4*unit), at(place, 16*unit))
		c.label(at(place, 36*unit), degrees, fmt.Sprint(mm))
	}
}

// span draws the length between two points, with its figure to one side.
func (c *canvas) span(from, to, aside physical.Point, degrees int) {
	tick := aside.Scale(0.4)
	c.line(lineColour, from.Sub(tick), from.Add(tick), from, to, to.Sub(tick), to.Add(tick))
	c.label(from.Add(to).Scale(0.5).Add(aside), degrees, fmt.Sprintf("travel %g", tenths(from.Distance(to))))
}
