package pathing

import (
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// Wiggle returns the drag that shakes a piece and leaves it centred, or none if it has no room. The piece goes no further
// than a hand might put it, so nothing is lost if it slips, or if a hand takes it.
func Wiggle(m *physical.Machine, from physical.Layout, piece int) physical.Plan {
	const shakes = 3
	t := newTable(assign.Stay(m, from))
	t.allowForLoose(from)
	if t.strayMM(piece) > 0 {
		t.centre(piece)
	}
	at, lagMM := t.at(piece), m.Magnet.LagMM
	for _, heading := range compass {
		way := route.Through(at, at.Add(heading.Scale(m.HandErrorMM)), at)
		shake := []physical.Point{at.Add(heading.Scale(m.HandErrorMM + lagMM)), at.Sub(heading.Scale(lagMM))}
		path := append([]physical.Point{at}, slices.Repeat(shake, shakes)...)
		reaches := m.Gantry.Reaches(shake[0]) && m.Gantry.Reaches(shake[1]) && m.Gantry.Parts(shake[0].Sub(shake[1])) == 1
		if m.HandErrorMM > 0 && reaches && withinMaxOn(m, path) && t.obstacles(piece).Clear(way) && t.dragPart(piece, way, path) {
			drags := t.drags()
			drags[0].Aside = false // no drag leaves it off centre
			return physical.Plan{Drags: drags, Seconds: m.Seconds(from.Head, drags)}
		}
	}
	return physical.Plan{}
}
