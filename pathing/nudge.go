package pathing

import (
	"math"

	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// nudgeMarginMM is how much further than needed a piece is nudged, for the rounding of G-code and of lag.
const nudgeMarginMM = 0.05

// leastNudgeMM keeps a nudged piece from counting as centred, so that it is always put back.
const leastNudgeMM = 2 * physical.CentredMM

var compass = func() (headings [16]physical.Point) {
	for i := range headings {
		headings[i].Y, headings[i].X = math.Sincos(2 * math.Pi * float64(i) / float64(len(headings)))
	}
	return headings
}()

// nudge shifts a piece out of the passage in a straight line, and only as far as needed. Where there is room, it goes
// far enough for its square's sensor to tell whether it went, even on a board that is a little out of true.
func (p passage) nudge(piece int) bool {
	_, onSquare := p.machine.SquareUnder(p.at(piece))
	return onSquare && p.machine.SensorMM > 0 && p.nudgeBy(piece, p.machine.SensorMM+p.machine.HandErrorMM+leastNudgeMM) || p.nudgeBy(piece, leastNudgeMM)
}

func (p passage) nudgeBy(piece int, leastMM float64) bool {
	from := p.at(piece)
	var places []physical.Point
	for _, heading := range append(compass[:], p.away(from)) {
		if at, ok := p.wayOut(piece, heading, leastMM); ok {
			places = append(places, at)
		}
	}
	field := p.obstacles(piece)
	for _, at := range sortedBy(places, from.Distance) {
		r := route.Through(from, at)
		if _, back := r.Reversed().Steer(p.machine); back && field.Clear(r) && field.Clear(r.Reversed()) {
			if p.drag(piece, r) {
				return true
			}
			field = p.obstacles(piece)
		}
	}
	return false
}

// away returns the heading in which a point leaves the passage soonest.
func (p passage) away(from physical.Point) physical.Point {
	const step = 0.01
	slope := func(along physical.Point) float64 {
		return p.route.Distance(from.Add(along)) - p.route.Distance(from.Sub(along))
	}
	heading := physical.Point{X: slope(physical.Point{X: step}), Y: slope(physical.Point{Y: step})}
	if heading.Length() < step/100 {
		return compass[0]
	}
	return heading.Scale(1 / heading.Length())
}

// wayOut returns the first point along a heading at which a piece is out of the passage, if that is near.
func (p passage) wayOut(piece int, heading physical.Point, mm float64) (physical.Point, bool) {
	const maxSteps = 8
	from := p.at(piece)
	neededMM := p.disc(piece, from, p.mover).RadiusMM + nudgeMarginMM
	for range maxSteps {
		at := from.Add(heading.Scale(mm))
		shortMM := neededMM - p.route.Distance(at)
		if shortMM <= 0 {
			return at, true
		}
		if mm += max(shortMM+nudgeMarginMM, mm/8); mm > 2*neededMM {
			break
		}
	}
	return from, false
}
