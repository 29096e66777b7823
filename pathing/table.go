package pathing

import (
	"cmp"
	"fmt"
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/route"
	"lodestone/physical"
)

// table is a plan in the making: the drags so far, and where they leave the pieces. Its only way to move a piece is
// drag, which refuses any route that is not clear, so a mistake in a strategy costs time but never safety.
type table struct {
	machine *physical.Machine
	task    *assign.Task
	pieces  []physical.Placed
	radii   []float64 // by piece, of the widest base that it may have
	loose   []bool    // by piece; all false in a plan that takes no heed of that
	goals   []assign.Goal
	steps   []step
	field   *route.Field

	nudges       bool    // a piece may be set down off the squares and slots
	noShoves     bool    // a piece that is hemmed in stays where it is
	limitSeconds float64 // beyond which the plan is of no use, as there is a better one
}

// step is a drag with the way that the piece takes.
type step struct {
	piece    int
	route    route.Route
	path     []physical.Point // of the magnet
	binned   bool             // it ends in a bin
	wasLoose bool
}

func newTable(task *assign.Task) *table {
	radii := make([]float64, len(task.From.Pieces))
	for piece := range radii {
		radii[piece] = task.Machine.BaseMM[task.Machine.BaseOf(task.From, piece)] / 2
	}
	return &table{
		radii:   radii,
		machine: task.Machine,
		task:    task,
		pieces:  slices.Clone(task.From.Pieces),
		loose:   make([]bool, len(task.From.Pieces)),
		goals:   slices.Clone(task.Goals),
		field:   route.NewField(task.Machine),
	}
}

// allowForLoose marks the pieces that a layout has off centre.
func (t *table) allowForLoose(layout physical.Layout) {
	for piece := range t.loose {
		t.loose[piece] = layout.Loose(piece)
	}
}

func (t *table) at(piece int) physical.Point { return t.pieces[piece].At }

func (t *table) head() physical.Point {
	if len(t.steps) == 0 {
		return t.task.From.Head
	}
	return t.steps[len(t.steps)-1].end()
}

func (s step) end() physical.Point { return s.path[len(s.path)-1] }

// arrived reports whether a piece is at its goal, or has left the table by it.
func (t *table) arrived(piece int) bool {
	return !t.pieces[piece].OnTable() || t.at(piece).Distance(t.goals[piece].At) <= physical.CentredMM
}

// waiting returns the pieces that are not at their goals.
func (t *table) waiting() []int {
	var pieces []int
	for piece := range t.pieces {
		if !t.arrived(piece) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// disc returns one piece, centred on a point, as a fixed obstacle to another.
func (t *table) disc(piece int, at physical.Point, mover int) route.Disc {
	d := t.base(t.radii[piece], at, mover)
	d.ID = piece
	return d
}

func (t *table) base(radiusMM float64, at physical.Point, mover int) route.Disc {
	m, strayMM := t.machine, t.strayMM(mover)
	radiusMM = radiusMM + t.radii[mover] + m.ClearanceMM
	return route.Disc{Centre: at, RadiusMM: max(radiusMM+strayMM, m.Magnet.ReachMM()), TollMM: route.Fixed, Unsure: strayMM > 0}
}

// doubtfulSlot is the ID of the disc of a slot that may hold a piece. No plan moves it.
const doubtfulSlot = -2

func (t *table) slotDisc(o physical.Obstacle, mover int) route.Disc {
	d := t.base(t.machine.BaseMM[o.Base]/2, o.At, mover)
	d.ID, d.RadiusMM, d.Unsure = doubtfulSlot, d.RadiusMM+t.machine.HandErrorMM, true
	return d
}

// obstacles returns the field of all the pieces but the mover. It holds until the next call.
func (t *table) obstacles(mover int) *route.Field {
	t.field.Discs, t.field.BaseRadiusMM = t.field.Discs[:0], t.radii[mover]
	for piece, p := range t.pieces {
		if piece != mover && p.OnTable() {
			t.field.Discs = append(t.field.Discs, t.standing(piece, mover))
		}
	}
	for _, o := range t.task.From.Doubts.Obstacles {
		t.field.Discs = append(t.field.Discs, t.slotDisc(o, mover))
	}
	return t.field
}

// blockers returns the pieces that a mover would touch on a route.
func (t *table) blockers(mover int, r route.Route) []int {
	var pieces []int
	for _, d := range t.obstacles(mover).Discs {
		if d.ID != doubtfulSlot && d.Touches(r) {
			pieces = append(pieces, d.ID)
		}
	}
	return pieces
}

// occupant returns a piece that leaves no room for the mover at a point, if there is one.
func (t *table) occupant(mover int, at physical.Point) (int, bool) {
	m := t.machine
	farMM := max(slices.Max(m.BaseMM[:])+m.ClearanceMM, m.Magnet.ReachMM()) + 2*m.HandErrorMM // beyond every disc
	for piece, p := range t.pieces {
		if offset := p.At.Sub(at); piece != mover && offset.Dot(offset) < farMM*farMM && t.standing(piece, mover).Covers(at) {
			return piece, true
		}
	}
	return 0, false
}

func (t *table) add(s step) {
	s.wasLoose, t.loose[s.piece] = t.loose[s.piece], false
	t.steps, t.pieces[s.piece].At = append(t.steps, s), s.route.To
	if s.binned {
		t.pieces[s.piece].At = physical.OffTable
	}
}

// attempt keeps the drags that a function makes only if it succeeds.
func (t *table) attempt(try func() bool) bool {
	mark := len(t.steps)
	if try() {
		return true
	}
	t.rewind(mark)
	return false
}

// rewind forgets all but the first so many drags.
func (t *table) rewind(count int) {
	for _, s := range slices.Backward(t.steps[count:]) {
		t.pieces[s.piece].At, t.loose[s.piece] = s.route.From, s.wasLoose
	}
	t.steps = t.steps[:count]
}

// replay makes drags again, from the state that they were first made in.
func (t *table) replay(steps []step) {
	for _, s := range steps {
		t.add(s)
	}
}

func (t *table) clone() *table {
	c := *t
	c.pieces, c.goals, c.steps = slices.Clone(t.pieces), slices.Clone(t.goals), slices.Clone(t.steps)
	c.loose = slices.Clone(t.loose)
	return &c
}

func (t *table) travel(from, to physical.Point) float64 {
	return t.machine.Gantry.TravelSeconds(from, to)
}

// seconds returns the time of all but the first so many drags.
func (t *table) seconds(skipped int) (total float64) {
	head := t.task.From.Head
	for i, s := range t.steps {
		if i >= skipped {
			total += t.travel(head, s.path[0]) + t.machine.DragSeconds(s.path)
		}
		head = s.end()
	}
	return total
}

func (t *table) drags() []physical.Drag {
	var drags []physical.Drag
	for i, s := range t.steps {
		drags = append(drags, physical.Drag{
			Index: s.piece, Piece: t.pieces[s.piece].Piece, From: s.route.From, To: s.route.To, Path: s.path, Binned: s.binned,
			Aside: slices.ContainsFunc(t.steps[i+1:], func(later step) bool { return later.piece == s.piece }),
		})
	}
	return drags
}

// stuck names a piece where it really stands, and not where a plan that has failed had put it.
func (t *table) stuck(piece int) error {
	return fmt.Errorf("the %s on %s is stuck: no way was found to take it to %s without touching another piece or leaving the gantry's travel",
		t.pieces[piece].Piece.Name(), t.machine.Describe(t.task.From.Pieces[piece].At), t.machine.Describe(t.goals[piece].At))
}

// places returns the squares and slots, cheapest first.
func (t *table) places(cost func(physical.Point) float64) []physical.Point {
	places := slices.DeleteFunc(slices.Clone(t.machine.Slots), t.task.Doubtful)
	for square := range physical.Squares {
		places = append(places, t.machine.Centre(square))
	}
	return sortedBy(places, cost)
}

// sortedBy returns the items from the lowest key to the highest. Equals keep their order.
func sortedBy[T any](items []T, key func(T) float64) []T {
	type keyed struct {
		key   float64
		index int
	}
	keys := make([]keyed, len(items))
	for i, item := range items {
		keys[i] = keyed{key(item), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	sorted := make([]T, len(items))
	for i, k := range keys {
		sorted[i] = items[k.index]
	}
	return sorted
}
