package pathing

import (
	"math"
	"slices"

	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// deliver takes a piece to its goal, which must be free, by the quickest of a few routes: going round the others, or
// nudging them. It may give up on what loses more than the slack against a straight line. Unless it is to be tidy, it
// leaves the others where they were nudged to.
func (t *table) deliver(piece int, slackSeconds float64, tidy bool) bool {
	from, to, mark := t.at(piece), t.goals[piece].At, len(t.steps)
	if _, taken := t.occupant(piece, to); taken {
		return false
	}
	if t.drag(piece, route.Through(from, to)) {
		return true
	}
	var best []step
	least := math.Inf(1)
	// A toll is only a guess at a nudge's time, so the routes for a few are timed.
	for _, scale := range []float64{0.7, 1.2, route.Fixed} {
		r, ok := t.tolled(piece, scale).Find(from, to, from.Distance(to)+slackSeconds*t.machine.Gantry.DragSpeedMMS)
		if !ok {
			break
		}
		asides, ok := t.pass(piece, r)
		if ok && len(asides) == 0 && best == nil {
			return true // higher tolls would find the same
		}
		passed := len(t.steps)
		if !tidy {
			asides = slices.DeleteFunc(asides, func(s step) bool { return s.route.From.Distance(t.goals[s.piece].At) > physical.CentredMM })
		}
		if undone := ok && t.undo(asides); undone || ok && !tidy {
			seconds := t.seconds(mark) + t.onward(t.head())
			if tidy {
				passed = len(t.steps)
			} else if !undone {
				seconds += float64(len(asides)) * 2 * t.nudgeSeconds()
			}
			if seconds < least {
				best, least = slices.Clone(t.steps[mark:passed]), seconds
			}
		}
		t.rewind(mark)
		slackSeconds = min(slackSeconds, least-t.floor([]int{piece}))
	}
	t.replay(best)
	return best != nil || math.IsInf(slackSeconds, 1) && t.carryBySquares(piece, to)
}

// tolled returns a piece's obstacles, each with the time that it would take to nudge it, as a length of detour.
func (t *table) tolled(mover int, scale float64) *route.Field {
	field, head, from, to := t.obstacles(mover), t.head(), t.at(mover), t.goals[mover].At
	nudge, direct := t.nudgeSeconds(), t.travel(head, from)
	for i, d := range field.Discs {
		if d.ID == doubtfulSlot {
			continue
		}
		seconds := nudge + t.travel(head, d.Centre) + t.travel(d.Centre, from) - direct
		if t.arrived(d.ID) && !t.loose[d.ID] { // centring may be enough for a loose one
			seconds += nudge + t.travel(to, d.Centre)
		}
		field.Discs[i].TollMM = scale * seconds * t.machine.Gantry.DragSpeedMMS
	}
	return field
}

// nudgeSeconds is the time of the least nudge. The search adds to it by the depth.
func (t *table) nudgeSeconds() float64 {
	return t.machine.DragSeconds([]physical.Point{{}, {X: t.machine.SquareMM / 16}})
}

// evict clears a piece's goal. What stands there goes to its own goal or waits elsewhere, whichever is quicker.
func (t *table) evict(piece int) bool {
	const maxTried = 12
	goal := t.goals[piece].At
	other, taken := t.occupant(piece, goal)
	if !taken {
		return true
	}
	if t.loose[other] && !t.disc(other, t.at(other), piece).Covers(goal) {
		return t.centre(other) && t.evict(piece)
	}
	from, home, way := t.at(other), t.goals[other].At, route.Through(t.at(piece), goal)
	places := t.places(from.Distance)[:2*maxTried]
	places = append(places, home)
	reachMM := t.disc(other, from, piece).RadiusMM + nudgeMarginMM
	for _, heading := range compass {
		places = append(places, goal.Add(heading.Scale(reachMM)), goal.Add(heading.Scale(1.5*reachMM)))
	}
	places = slices.DeleteFunc(places, func(at physical.Point) bool {
		_, taken := t.occupant(other, at)
		return taken || t.disc(other, at, piece).Covers(goal) || !t.machine.Gantry.Reaches(at)
	})
	// later is what a place costs once the piece has got there.
	later := func(at physical.Point) float64 {
		seconds := t.travel(at, t.at(piece))
		if at != home {
			seconds += t.machine.DragSeconds([]physical.Point{at, home}) + t.travel(goal, at)/2
			seconds += t.nudgeSeconds() * t.hindrance(other, at, piece, way)
		}
		return seconds
	}
	floor := func(at physical.Point) float64 { return t.machine.DragSeconds([]physical.Point{from, at}) + later(at) }
	places = sortedBy(places, floor)
	var best route.Route
	least := math.Inf(1)
	for _, at := range places[:min(maxTried, len(places))] {
		if floor(at) >= least {
			break
		}
		r, ok := t.obstacles(other).Find(from, at, math.Inf(1))
		if !ok {
			continue
		}
		if path, ok := r.Steer(t.machine); ok && t.machine.DragSeconds(path)+later(at) < least {
			best, least = r, t.machine.DragSeconds(path)+later(at)
		}
	}
	if least < math.Inf(1) && t.drag(other, best) {
		return t.evict(piece)
	}
	return t.vacate(piece)
}

// hindrance says, in nudges, how much a piece that waits at a point is in the way.
func (t *table) hindrance(piece int, at physical.Point, mover int, way route.Route) (nudges float64) {
	if t.disc(piece, at, mover).Touches(way) {
		nudges++
	}
	for _, other := range t.waiting() {
		if other != piece && t.disc(piece, at, other).Covers(t.goals[other].At) {
			nudges += 2
		}
	}
	return nudges
}
