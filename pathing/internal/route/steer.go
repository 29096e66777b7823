package route

import (
	"math"

	"lodestone/physical"
)

const (
	widestStep = 0.13                               // radians: the most that a polygon turns at one corner
	bulge      = widestStep * widestStep / 8 * 1.01 // how far outside its circle that leaves a corner, in radii

	trailingBulgeMM = 0.03
)

// Steer returns the path of the magnet that takes a piece along the route, and whether the gantry can follow it.
//
// An arc becomes a polygon just outside it, with corners so slight that the controller does not slow down for them.
// With lag the magnet leads the piece by that much along its heading: past the end of a straight line, on a wider
// circle round an arc, and across a sharp corner while the piece waits there on a slack leash.
func (r Route) Steer(m *physical.Machine) (path []physical.Point, ok bool) {
	lag := m.Magnet.LagMM
	path = append(make([]point, 0, 2+8*len(r.bends)), r.From)
	heading := r.To.Sub(r.From)
	for _, b := range r.bends {
		start, end := b.at(b.in).Add(b.in.Scale(lag)), b.at(b.out).Add(b.out.Scale(lag))
		if lag > 0 || b.radius == 0 {
			path = append(path, start)
		}
		if sweep := b.sweep(); b.radius > 0 && sweep > 0 {
			corners := math.Ceil(sweep / stepAngle(m, b.radius))
			step := b.side * sweep / corners
			spoke := start.Sub(b.centre).Scale(1 / math.Cos(step/2))
			for corner := range int(corners) {
				path = append(path, b.centre.Add(rotated(spoke, step*(float64(corner)+0.5))))
			}
		}
		if lag > 0 {
			path = append(path, end)
		}
		heading = b.out
	}
	path = append(path, r.To.Add(unit(heading).Scale(lag)))
	for _, p := range path {
		if !m.Gantry.Reaches(p) {
			return nil, false
		}
	}
	return path, true
}

// stepAngle returns the widest corner that the controller takes at the dragging speed. It is wider still if the
// segments would otherwise be too short for the controller to plan a stop within those that it holds.
func stepAngle(m *physical.Machine, radiusMM float64) float64 {
	const segmentsHeld = 12
	g, speed := m.Gantry, m.Gantry.DragSpeedMMS
	reserve := g.AccelerationMMS2 * g.JunctionDeviationMM
	free := 2 * math.Acos(speed*speed/(speed*speed+reserve))
	stoppingMM := speed * speed / (2 * g.AccelerationMMS2)
	angle := min(widestStep, max(free, stoppingMM/segmentsHeld/radiusMM, widestStep/4))
	if m.Magnet.LagMM > 0 { // a lagging piece carries some of the polygon's bulge beyond the arc's end
		return min(angle, math.Sqrt(8*trailingBulgeMM/radiusMM))
	}
	return angle
}
