package board

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/pathing"
	"lodestone/physical"
)

// Link is the state of the connection to the backend.
type Link string

// The states of the link.
const (
	Disconnected Link = ""
	Connecting   Link = "connecting"
	Connected    Link = "connected"
)

// Motion is a travel or a drag under way.
type Motion struct {
	Path    []physical.Point
	Magnet  bool
	Piece   *int // the index of the piece being dragged; nil for a travel or a look
	Began   time.Time
	Seconds float64
}

// Unsure says what may stand within some distance of a point.
type Unsure struct {
	belief.Place
	MM float64
}

// Status is the board at one moment.
type Status struct {
	State    State
	Fault    Fault
	Stuck    string            // why the last placement could not be reached
	Layout   physical.Layout   // the best guess
	Unsure   []Unsure          // where that may be wrong
	Asks     []physical.Placed // what each place must hold for the fault to be answered
	StandIns []StandIn
	Want     *physical.Placement // the last one asked for, if any
	PutAway  []physical.Handover // what the last move by hand left for the person to do
	Link     Link
	Speed    float64   // of the gantry against real time; 0 is instant
	Felt     *Felt     // nil with no sensors
	RestedAt time.Time // when the last job ended

	Jobs          int             // placements still to reach, the one in hand included
	Gantry        bool            // one of those is the gantry's to make
	Arranging     bool            // one of those is more than a move
	Drags         []physical.Drag // left of the plan in hand
	DragsDone     int
	Seconds       float64 // of the plan in hand
	SecondsLeft   float64
	SecondsQueued float64 // a rough figure for the jobs that are not planned yet
	Motion        *Motion
}

// Status returns the board's state, and a channel that is closed when it next changes.
func (b *Board) Status() (Status, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := Status{
		State: b.state(), Fault: b.fault, Layout: b.belief.Guess, StandIns: b.standIns(), Want: b.want, PutAway: b.putAway,
		Link: b.link, Speed: b.speed, RestedAt: b.restedAt, Jobs: len(b.queue), Motion: b.motion, Felt: b.felt(), Gantry: b.course != nil,
	}
	for _, h := range b.fault.question.Handovers { // each piece is shown as it is felt to arrive
		if h.From == physical.OffTable && !slices.Contains(b.fault.Handovers, h) {
			s.Layout = s.Layout.Handed(h)
		}
	}
	s.Unsure, s.Asks = b.unsure(), b.asks(b.fault)
	if b.stuck != nil {
		s.Stuck = b.stuck.Error()
	}
	if c := b.course; c != nil {
		s.Jobs, s.Drags, s.DragsDone = max(s.Jobs, 1), c.plan.Drags[c.next:], c.next
		s.Seconds, s.SecondsLeft = c.plan.Seconds, b.paced.Seconds(b.belief.Guess.Head, s.Drags)
		if b.motion != nil {
			s.SecondsLeft -= min(b.motion.Seconds, time.Since(b.motion.Began).Seconds()*b.speed)
		}
	}
	from, pieces := b.reached, 0
	for _, j := range b.queue {
		s.Arranging = s.Arranging || !j.Move && j.Want != from
		s.Gantry = s.Gantry || j.HandFrom == nil
		if j.HandFrom == nil && (b.course == nil || b.course.job != j) {
			pieces += piecesMoved(from, j.Want)
		}
		from = j.Want
	}
	s.SecondsQueued = float64(pieces) * b.typicalSeconds()
	return s, b.changed
}

// unsure adds the whole path of a drag that did not finish to the belief's doubts.
func (b *Board) unsure() (unsure []Unsure) {
	for _, p := range b.belief.Unsure() {
		unsure = append(unsure, Unsure{p, b.machine.HandErrorMM})
	}
	if drag, stepMM := b.fault.unfinished, b.machine.SquareMM/2; drag != nil {
		for _, at := range pointsAlong(drag.Path, stepMM) {
			may := b.belief.May(drag.Path[0]) | belief.Nothing
			unsure = append(unsure, Unsure{belief.Place{At: at, May: may}, stepMM/2 + b.machine.HandErrorMM})
		}
	}
	return unsure
}

func piecesMoved(from, to physical.Placement) int {
	var leave, arrive int
	for _, square := range from.Differences(to) {
		if from[square] != physical.NoPiece {
			leave++
		}
		if to[square] != physical.NoPiece {
			arrive++
		}
	}
	return max(leave, arrive)
}

// typicalSeconds is the time to travel three squares, and drag a piece two.
func (b *Board) typicalSeconds() float64 {
	squares := func(count float64) physical.Point { return physical.Point{Y: count * b.machine.SquareMM} }
	return b.machine.Gantry.TravelSeconds(squares(0), squares(3)) + b.machine.DragSeconds([]physical.Point{squares(0), squares(2)})
}

// Wait blocks until the board is at rest in the wanted placement, or says why it cannot get there.
func (b *Board) Wait(ctx context.Context) (err error) {
	cancelled := b.await(ctx, func() bool {
		if err = b.fault.orNil(); err == nil {
			err = b.stuck
		}
		state := b.state()
		return state != Moving && state != Stopping
	})
	return cmp.Or(cancelled, err)
}

// Steady lets an instant board finish, so that what a script sees next never depends on timing.
func (b *Board) Steady(ctx context.Context) {
	if b.speed == 0 {
		_ = b.Wait(ctx) // the status says the same
	}
}

// PlanBetween returns the drags between two placements, with the stored pieces as near to a layout's as may be.
func PlanBetween(m *physical.Machine, planner pathing.Planner, near physical.Layout, from, to physical.Placement) (physical.Plan, error) {
	layout, _, err := pathing.Arrange(m, near, from)
	if err != nil {
		return physical.Plan{}, err
	}
	return pathing.PlanWithHelp(m, planner, layout, to)
}
