package board

// The first half of a job: plan on all that may be true, and check the plan. drag.go has the second.

import (
	"maps"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/safety"
	"lodestone/internal/board/sense"
	"lodestone/pathing"
	"lodestone/physical"
)

// course is a plan that is being carried out.
type course struct {
	job   *job
	plan  physical.Plan
	next  int          // of plan.Drags
	aside map[int]bool // the pieces that have made room and are not back yet
	looks bool         // it only settles a doubt, and the job is planned again after it

	underPiece bool    // the head has travelled to the start of the next drag
	seconds    float64 // of that drag, with the travel
}

// request is all that a plan depends on, so that it can be made without the lock.
type request struct {
	belief belief.Belief
	from   physical.Layout
	want   physical.Placement
	isMove bool
	pathing.Looker
}

func (b *Board) requestFor(j *job, believed belief.Belief) request {
	r := request{
		belief: believed, from: believed.Layout(!j.Move), want: b.target(j, believed), isMove: j.Move,
		Looker: pathing.Looker{Machine: b.paced, Planner: b.planner(j.Planner)},
	}
	if b.personDrags() { // no real piece is dragged
		r.from = believed.Guess
	} else if b.hasSensors() { // a stand-in may have been exchanged for a piece from another set
		r.from.Doubts.Bases = maps.Clone(r.from.Doubts.Bases)
		for _, s := range b.standIns() {
			if piece := r.from.PieceAt(b.machine.Centre(s.Square)); piece >= 0 && r.from.Doubts.Bases[piece] == physical.Unknown {
				r.from.Doubts.Bases[piece] = s.For.Kind()
			}
		}
	}
	for square, cell := range b.sensing.Reading.Squares {
		if cell != sense.Unknown {
			r.Squares = append(r.Squares, physical.Square(square))
		}
	}
	return r
}

// solution is the next thing to do for a request.
type solution struct {
	from     physical.Layout
	plan     physical.Plan
	looks    bool
	unlooked []physical.Placed // slots in doubt that are in the way, and that the gantry cannot look at
}

// solve settles a doubt only when it is in the way, and by the cheapest means: going round, looking, and last asking.
func (r request) solve() (solution, error) {
	plan, err := pathing.PlanWithHelp(r.Machine, r.Planner, r.from, r.want)
	for _, missing := range plan.Return {
		for _, slot := range r.belief.SlotsToSearch(missing.Piece, !r.isMove) {
			if look, ok := r.At(r.from, slot); ok {
				return solution{from: look.From, plan: look.Plan, looks: true}, nil
			}
		}
	}
	direct := solution{from: r.from, plan: plan}
	if err == nil && len(plan.Remove) == 0 || len(r.from.Doubts.Obstacles) == 0 {
		return direct, err
	}
	slots := r.InTheWay(r.from, r.want)
	if len(slots) == 0 {
		return direct, err
	} else if look, ok := r.Towards(r.from, r.want, slots); ok {
		return solution{from: look.From, plan: look.Plan, looks: true}, nil
	}
	var asked solution
	for _, slot := range slots {
		asked.unlooked = append(asked.unlooked, physical.Placed{At: slot})
	}
	return asked, nil
}

func (b *Board) plan(j *job) {
	b.mu.Lock()
	r, checks := b.requestFor(j, b.belief), b.kindChecks(j)
	b.mu.Unlock()
	s, err := solution{from: r.from}, error(nil)
	if j.pointsAt == nil {
		s, err = r.solve()
	} else if piece := r.from.PieceAt(*j.pointsAt); piece >= 0 {
		s.plan = pathing.Wiggle(b.machine, r.from, piece)
	}
	if err == nil && len(s.plan.Drags)+len(s.plan.Remove)+len(s.unlooked) == 0 && len(checks) == 1 && !j.pointed { // at the piece to be checked
		s.plan.Drags, s.looks, j.pointed = pathing.Wiggle(b.machine, r.from, r.from.PieceAt(checks[0].At)).Drags, true, true
	}
	if err == nil && len(s.plan.Remove) == 0 {
		err = safety.Check(b.machine, s.from, s.plan.Drags)
	}
	b.update(func() {
		switch {
		case err != nil:
			b.giveUp(j, err)
		case len(s.plan.Remove)+len(s.unlooked) > 0: // it is planned again once they are gone
			b.askFor(j, s.plan.Remove, s.unlooked)
		case len(s.plan.Drags) > 0:
			b.course = &course{job: j, plan: s.plan, looks: s.looks, aside: map[int]bool{}}
		case len(s.plan.Return)+len(checks) > 0:
			b.askFor(j, s.plan.Return, checks)
		default:
			b.finish(j)
		}
	})
}

func (b *Board) planner(given pathing.Planner) pathing.Planner {
	if given == nil {
		given = b.options.Planner
	}
	if b.paced != b.machine {
		return pathing.ForMachine(given, b.paced)
	}
	return given
}
