package pathing

import (
	"math"
	"slices"

	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// passage is a route that is being cleared for a mover.
//
// Whatever makes room keeps clear of the mover both at its source and at its destination. So once the mover has
// passed, the same drags can always be made backwards, in the opposite order, to put everything back.
type passage struct {
	*table
	mover int
	route route.Route
}

// carry takes a piece along a route to a free place. It moves aside what is in the way, and puts it back.
func (t *table) carry(mover int, r route.Route) bool {
	return t.attempt(func() bool {
		asides, ok := t.pass(mover, r)
		return ok && t.undo(asides)
	})
}

// pass is carry without the putting back. It returns the drags that made room.
func (t *table) pass(mover int, r route.Route) (asides []step, ok bool) {
	mark, p := len(t.steps), passage{t, mover, r}
	for {
		blockers := sortedBy(t.blockers(mover, r), func(piece int) float64 { return -t.at(piece).Distance(r.From) })
		if len(blockers) == 0 {
			asides = slices.Clone(t.steps[mark:])
			return asides, t.drag(mover, r)
		}
		// One blocker may hem in another, so any that can go, goes.
		if !slices.ContainsFunc(blockers, p.leave) && (t.noShoves || !slices.ContainsFunc(blockers, p.shove)) {
			return nil, false
		}
	}
}

func (t *table) undo(asides []step) bool {
	for _, s := range slices.Backward(asides) {
		if !s.centresOnly() && !t.drag(s.piece, s.route.Reversed()) {
			return false
		}
	}
	return true
}

// leave takes a piece out of the passage without moving any other. A loose one is only centred, if that is enough or
// a nudge would be too short to do it.
func (p passage) leave(piece int) bool {
	if p.loose[piece] && (p.outside(piece, p.at(piece)) || p.strayMM(piece) > 0) {
		return p.centre(piece)
	}
	return p.nudges && p.nudge(piece) || p.park(piece)
}

// park takes a piece to the nearest free square or slot outside the passage that it has a clear way to.
func (p passage) park(piece int) bool {
	for _, place := range p.places(p.at(piece).Distance) {
		if _, taken := p.occupant(piece, place); !taken && p.outside(piece, place) && p.sidestep(piece, place) {
			return true
		}
	}
	return false
}

// shove takes a hemmed-in piece out of the passage: it takes the place of a neighbour, which takes that of another,
// and so on to a piece that can leave. The search is breadth first, so the chain is the shortest.
func (p passage) shove(piece int) bool {
	chains := [][]int{{piece}}
	seen := map[int]bool{piece: true, p.mover: true}
	for ; len(chains) > 0; chains = chains[1:] {
		chain := chains[0]
		last := chain[len(chain)-1]
		for next := range p.pieces {
			if seen[next] || !p.pieces[next].OnTable() || !p.outside(last, p.at(next)) || !p.canReplace(last, next) {
				continue
			}
			longer := append(slices.Clone(chain), next)
			if p.attempt(func() bool { return p.shift(longer) }) {
				return true
			}
			seen[next], chains = true, append(chains, longer)
		}
	}
	return false
}

func (p passage) canReplace(piece, other int) bool {
	field := p.obstacles(piece)
	field.Discs = slices.DeleteFunc(field.Discs, func(d route.Disc) bool { return d.ID == other })
	_, ok := field.Find(p.at(piece), p.at(other), math.Inf(1))
	return ok
}

// shift has the last piece of a chain leave its place, and each of the others take the place of the next.
func (p passage) shift(chain []int) bool {
	last := chain[len(chain)-1]
	vacated := p.at(last)
	if !p.park(last) {
		return false
	}
	for _, piece := range slices.Backward(chain[:len(chain)-1]) {
		from := p.at(piece)
		if !p.sidestep(piece, vacated) {
			return false
		}
		vacated = from
	}
	return true
}

// outside reports whether the mover would pass a piece that stood at a point.
func (p passage) outside(piece int, at physical.Point) bool {
	d := p.disc(piece, at, p.mover)
	return !d.Covers(p.route.From) && !d.Touches(p.route)
}

// obstacles adds the mover at its destination to the obstacles of a piece that makes room.
func (p passage) obstacles(piece int) *route.Field {
	field := p.table.obstacles(piece)
	field.Discs = append(field.Discs, p.disc(p.mover, p.route.To, piece))
	return field
}

// sidestep moves a piece by a clear route that it can also come back on.
func (p passage) sidestep(piece int, to physical.Point) bool {
	if to == p.at(piece) {
		return false
	}
	r, ok := p.obstacles(piece).Find(p.at(piece), to, math.Inf(1))
	if !ok {
		return false
	}
	_, ok = r.Reversed().Steer(p.machine)
	return ok && p.drag(piece, r)
}
