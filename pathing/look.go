package pathing

// A slot with no sensor can still be felt: the magnet drags whatever is on it to a free square that has one.
//
//	slot ( ? ) ---- look ----> [ square ]     felt there: the next drag takes it back
//	                                          not felt: the slot is empty, and that drag is skipped

import (
	"math"
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// Look is the drags that find out whether a slot holds a piece, and leave every piece where it was.
type Look struct {
	Slot physical.Point
	From physical.Layout // with that piece, as the last, in place of the slot's obstacle
	Plan physical.Plan   // whose Seconds are for an empty slot
}

// Looker plans looks.
type Looker struct {
	Machine *physical.Machine
	Planner Planner
	Squares []physical.Square // that have a sensor
}

// InTheWay returns the slots in doubt that the plan for a placement would need, if none were in doubt.
func (l Looker) InTheWay(from physical.Layout, want physical.Placement) (slots []physical.Point) {
	obstacles := from.Doubts.Obstacles
	from.Doubts.Obstacles = nil
	plan, _ := PlanWithHelp(l.Machine, l.Planner, from, want) // if there is none, no slot is to blame
	t := newTable(assign.Stay(l.Machine, from))
	t.allowForLoose(from)
	for _, o := range obstacles {
		if slices.ContainsFunc(plan.Drags, func(d physical.Drag) bool {
			return t.slotDisc(o, d.Index).Touches(route.Through(append([]physical.Point{d.From}, d.Path...)...))
		}) {
			slots = append(slots, o.At)
		}
	}
	return slots
}

// Towards returns the next look on the way to settling some slots: at one of them or, where those are walled in, at
// the nearest that is not. For a chess move any slot will do, so it is the one that gets the move made soonest.
func (l Looker) Towards(from physical.Layout, want physical.Placement, slots []physical.Point) (Look, bool) {
	obstacles := sortedBy(from.Doubts.Obstacles, func(o physical.Obstacle) float64 {
		return sortedBy(slots, o.At.Distance)[0].Distance(o.At) + o.At.Distance(from.Head)/1e3
	})
	if victim, isMove := l.victim(from, want); isMove {
		if look, ok := l.quickestFor(victim, from, obstacles); ok {
			return look, true
		}
	}
	for _, o := range obstacles {
		if look, ok := l.At(from, o.At); ok {
			return look, true
		}
	}
	return Look{}, false
}

// quickestFor returns the look that gets a captured piece stored soonest. It leaves out those that would shift a chain
// of pieces, which are slow to make, and slower to plan than all the rest.
func (l Looker) quickestFor(victim int, from physical.Layout, obstacles []physical.Obstacle) (best Look, ok bool) {
	const rivals = 16
	least, tried := math.Inf(1), 0
	for _, o := range obstacles {
		look, found := l.at(from, o.At, false)
		if !found {
			continue
		}
		if seconds := look.Plan.Seconds + l.secondsToStore(victim, look, from); !ok || seconds < least {
			best, least, ok = look, seconds, true
		}
		if tried++; tried == rivals {
			break
		}
	}
	return best, ok
}

// victim returns the piece that needs a slot, if the placement is only a move away and no slot is known to be free.
func (l Looker) victim(from physical.Layout, want physical.Placement) (int, bool) {
	task, err := assign.New(l.Machine, from, want)
	if err != nil || len(task.Movers()) > maxInMove {
		return 0, false
	}
	piece := slices.IndexFunc(task.Goals, func(g assign.Goal) bool { return g.Moves && g.Slot == assign.InHand })
	return piece, piece >= 0
}

// secondsToStore estimates the rest of a capture, once a look has found its slot empty. One route is enough for that,
// and a whole plan for each slot would take longer than the best saves.
func (l Looker) secondsToStore(victim int, look Look, from physical.Layout) float64 {
	drags := look.Plan.Drags
	from.Doubts.Obstacles, from.Head = look.From.Doubts.Obstacles, drags[slices.IndexFunc(drags, isLook)].To
	t := newTable(assign.Stay(l.Machine, from))
	t.allowForLoose(from)
	at := t.at(victim)
	t.goals[victim].At = look.Slot
	field := t.tolled(victim, 1)
	r, ok := field.Find(at, look.Slot, math.Inf(1))
	if !ok || !l.Machine.SlotTakes(slices.Index(l.Machine.Slots, look.Slot), t.pieces[victim].Piece) {
		return math.Inf(1)
	}
	mm := r.LengthMM()
	for _, d := range field.Discs {
		if d.Touches(r) {
			mm += d.TollMM
		}
	}
	return t.travel(from.Head, at) + mm/l.Machine.Gantry.DragSpeedMMS + t.travel(look.Slot, at)
}

func isLook(d physical.Drag) bool { return d.Look }

// At returns the look at one slot in doubt, if whatever is there has a way to a free square.
func (l Looker) At(from physical.Layout, slot physical.Point) (Look, bool) {
	return l.at(from, slot, true)
}

func (l Looker) at(from physical.Layout, slot physical.Point, mayShove bool) (Look, bool) {
	const squaresTried = 4
	m, piece := l.Machine, len(from.Pieces)
	i := slices.IndexFunc(from.Doubts.Obstacles, func(o physical.Obstacle) bool { return o.At == slot })
	if i < 0 {
		return Look{}, false
	}
	supposed := physical.Placed{Piece: physical.NewPiece(physical.White, from.Doubts.Obstacles[i].Base), At: slot}
	from.Pieces = append(slices.Clip(from.Pieces), supposed)
	from.Doubts.Obstacles = slices.Delete(slices.Clone(from.Doubts.Obstacles), i, i+1)
	from = from.Loosened(piece)

	t := newTable(assign.Stay(m, from))
	t.nudges, t.noShoves = true, !mayShove
	t.allowForLoose(from)
	var free []physical.Point
	for _, square := range l.Squares {
		if _, taken := t.occupant(piece, m.Centre(square)); !taken {
			free = append(free, m.Centre(square))
		}
	}
	best := Look{Slot: slot, From: from, Plan: physical.Plan{Seconds: math.Inf(1)}}
	for _, square := range sortedBy(free, slot.Distance)[:min(squaresTried, len(free))] {
		if t.travel(from.Head, slot)+m.DragSeconds([]physical.Point{slot, square}) >= best.Plan.Seconds {
			break
		}
		t.rewind(0)
		if out, ok := t.outAndBack(piece, square); ok {
			drags := t.drags()
			drags[out].Look = true
			if seconds := m.Seconds(from.Head, slices.Delete(slices.Clone(drags), out+1, out+2)); seconds < best.Plan.Seconds {
				best.Plan = physical.Plan{Drags: drags, Seconds: seconds}
			}
		}
	}
	return best, best.Plan.Drags != nil
}

// outAndBack takes a piece to a point in one drag and back in the next, and returns the index of the first.
func (t *table) outAndBack(piece int, to physical.Point) (int, bool) {
	home := t.goals[piece]
	t.goals[piece].At = to
	r, ok := t.tolled(piece, 1).Find(home.At, to, math.Inf(1))
	t.goals[piece] = home
	if !ok {
		return 0, false
	}
	asides, ok := t.pass(piece, r)
	out := len(asides)
	return out, ok && t.drag(piece, r.Reversed()) && len(t.steps) == out+2 && t.undo(asides)
}
