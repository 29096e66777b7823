package pathing

import (
	"math"
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
)

// A loose piece stands anywhere within the hand error of its recorded place. As an obstacle it is that much wider.
// As a mover it snaps to the magnet, and so is centred from the start; but with lag it comes only within the lag of
// the magnet, and falls into line as it is pulled along.

// standing returns a piece, where it stands now, as a fixed obstacle to another.
func (t *table) standing(piece, mover int) route.Disc {
	d := t.disc(piece, t.at(piece), mover)
	if t.loose[piece] {
		d.RadiusMM, d.Unsure = d.RadiusMM+t.machine.HandErrorMM, true
	}
	return d
}

// strayMM returns how far to the side of its route a piece may be dragged.
func (t *table) strayMM(piece int) float64 {
	if !t.loose[piece] {
		return 0
	}
	return min(t.machine.HandErrorMM, t.machine.Magnet.LagMM)
}

// fallsInLine reports whether a route is long enough for a piece to land centred. A piece on a leash follows a
// tractrix, whose distance from the line falls by a factor of e with each leash's length.
func (t *table) fallsInLine(piece int, r route.Route) bool {
	const landingMM = 0.02
	strayMM, lagMM := t.strayMM(piece), t.machine.Magnet.LagMM
	return strayMM <= landingMM || r.LengthMM() >= lagMM*(1+math.Log(2*strayMM/landingMM))
}

// centre makes the drag that only centres a loose piece. The piece never gets further from its recorded place, so it
// needs no room.
func (t *table) centre(piece int) bool {
	r := route.Route{From: t.at(piece), To: t.at(piece)}
	path, ok := route.Centring(t.machine, r.From)
	if !ok || !t.loose[piece] || !withinMaxOn(t.machine, path) || !t.keepsOut(piece, path) {
		return false
	}
	t.add(step{piece: piece, route: r, path: path})
	return true
}

func (s step) centresOnly() bool { return s.route.From == s.route.To }

// withCentring makes a plan that took no heed of loose pieces again, and centres each just before the first drag that
// needs it. The plan is returned as it is if no piece is loose.
func withCentring(task *assign.Task, heedless *table) (*table, error) {
	if !anyLoose(task) {
		return heedless, nil
	}
	t := newTable(task)
	t.allowForLoose(task.From)
	copy(t.goals, heedless.goals)
	for _, s := range heedless.steps {
		dragged := func() bool { return t.centreBlockers(s.piece, s.route) && t.drag(s.piece, s.route) }
		if t.attempt(dragged) {
			continue
		}
		if !t.centre(s.piece) || !dragged() {
			return nil, t.stuck(s.piece)
		}
	}
	return t, nil
}

// centreBlockers centres the pieces that are in a mover's way, the furthest from it first.
func (t *table) centreBlockers(mover int, r route.Route) bool {
	blockers := sortedBy(t.blockers(mover, r), func(piece int) float64 { return -t.at(piece).Distance(r.From) })
	return !slices.ContainsFunc(blockers, func(piece int) bool { return !t.centre(piece) })
}

func anyLoose(task *assign.Task) bool {
	for piece := range task.From.Pieces {
		if task.From.Loose(piece) {
			return task.Machine.HandErrorMM > 0
		}
	}
	return false
}
