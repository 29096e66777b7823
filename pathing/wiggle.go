package pathing

import (
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// Wiggle returns the drags that shake a piece within its square and leave it centred, or none if it has no room.
func Wiggle(m *physical.Machine, from physical.Layout, piece int) physical.Plan {
	t := newTable(assign.Stay(m, from))
	t.heed(from)
	if t.strayMM(piece) > 0 {
		t.centre(piece)
	}
	at := t.at(piece)
	for _, heading := range compass {
		out := at.Add(heading.Scale(m.SquareMM / 8))
		inOne := func() bool { return t.drag(piece, route.Through(slices.Repeat([]physical.Point{at, out}, 4)[:7]...)) }
		inTwo := func() bool { return t.drag(piece, route.Through(at, out)) && t.drag(piece, route.Through(out, at)) }
		if m.Magnet.LagMM == 0 && t.attempt(inOne) || t.attempt(inTwo) { // a trailing piece cannot turn on the spot
			drags := t.drags()
			return physical.Plan{Drags: drags, Seconds: m.Seconds(from.Head, drags)}
		}
	}
	return physical.Plan{}
}
