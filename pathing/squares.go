package pathing

import (
	"math"
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// planSquares takes the pieces to their goals one at a time, the nearest to the head first, along square paths.
// Each delivery leaves every other piece where it was, so the work only ever shrinks.
func planSquares(task *assign.Task) (*table, error) {
	t := newTable(task)
	if err := t.finishBySquares(); err != nil {
		return nil, err
	}
	return withCentring(task, t)
}

func (t *table) finishBySquares() error {
	for {
		waiting := sortedBy(t.waiting(), func(piece int) float64 { return t.head().Distance(t.at(piece)) })
		if len(waiting) == 0 {
			return nil
		}
		deliver := func(piece int) bool { return t.carryBySquares(piece, t.goals[piece].At) }
		force := func(piece int) bool {
			return t.attempt(func() bool { return t.vacate(piece) && deliver(piece) })
		}
		if !slices.ContainsFunc(waiting, deliver) && !slices.ContainsFunc(waiting, force) &&
			!slices.ContainsFunc(waiting, t.storeElsewhere) {
			return t.stuck(waiting[0])
		}
	}
}

// vacate takes whatever stands on a piece's goal to free places, where it waits its turn.
func (t *table) vacate(piece int) bool {
	const maxTries = 8
	goal := t.goals[piece].At
	for {
		other, taken := t.occupant(piece, goal)
		if !taken {
			return true
		}
		places := t.places(func(at physical.Point) float64 { return 2*at.Distance(t.at(other)) + at.Distance(t.goals[other].At) })
		places = slices.DeleteFunc(places, func(at physical.Point) bool {
			_, taken := t.occupant(other, at)
			return taken || t.disc(other, at, piece).Covers(goal)
		})
		if !slices.ContainsFunc(places[:min(maxTries, len(places))], func(at physical.Point) bool { return t.carryBySquares(other, at) }) {
			return false
		}
	}
}

// storeElsewhere takes a piece that cannot get to its slot to any other that no piece has as its goal, and one that
// cannot get to its place on a bin's line to another.
func (t *table) storeElsewhere(piece int) bool {
	switch t.goals[piece].Slot {
	case assign.OnBoard:
		return false
	case assign.InBin:
		for _, t.goals[piece] = range slices.Backward(assign.BinGoals(t.machine, t.at(piece))) {
			if t.carryBySquares(piece, t.goals[piece].At) {
				return true
			}
		}
		return false
	}
	for _, at := range sortedBy(t.machine.Slots, t.at(piece).Distance) {
		if slot, _ := t.machine.SlotUnder(at); !t.machine.SlotTakes(slot, t.pieces[piece].Piece) || t.task.Doubtful(at) {
			continue
		}
		if !slices.ContainsFunc(t.goals, func(goal assign.Goal) bool { return goal.At == at }) && t.carryBySquares(piece, at) {
			t.goals[piece].At = at
			return true
		}
	}
	return false
}

// carryBySquares takes a piece to a free place by the first of its routes that can be cleared.
func (t *table) carryBySquares(piece int, to physical.Point) bool {
	if _, taken := t.occupant(piece, to); taken {
		return false
	}
	for _, r := range t.squareRoutes(piece, to) {
		if t.carry(piece, r) {
			return true
		}
	}
	// Storage that is out of line with the board, or a goal at the edge of the travel, may need a way of its own.
	field := t.obstacles(piece)
	for i, d := range field.Discs {
		if d.ID != doubtfulSlot {
			field.Discs[i].TollMM = 8 * t.machine.SquareMM
		}
	}
	r, ok := field.Find(t.at(piece), to, math.Inf(1))
	return ok && t.carry(piece, r)
}

// squareRoutes returns the best square path, if both ends are squares, then the two L-shapes and the straight line,
// in the order of the pieces that they touch.
func (t *table) squareRoutes(piece int, to physical.Point) []route.Route {
	m, from := t.machine, t.at(piece)
	routes := sortedBy([]route.Route{
		route.Through(from, physical.Point{X: from.X, Y: to.Y}, to),
		route.Through(from, physical.Point{X: to.X, Y: from.Y}, to),
		route.Through(from, to),
	}, func(r route.Route) float64 { return float64(len(t.blockers(piece, r))) })

	source, fromSquare := m.SquareUnder(from)
	target, toSquare := m.SquareUnder(to)
	if !fromSquare || !toSquare || source == target {
		return routes
	}
	candidates := Candidates(t.pieces[piece].Piece.Kind(), source, target)
	if len(candidates) == 0 {
		candidates = Candidates(physical.Unknown, source, target)
	}
	occupied, _ := m.Survey(physical.Layout{Pieces: t.pieces})
	points := []physical.Point{from}
	for _, square := range Best(candidates, occupied) {
		points = append(points, m.Centre(square))
	}
	return append([]route.Route{route.Through(points...)}, routes...)
}
