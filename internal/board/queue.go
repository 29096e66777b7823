package board

import (
	"slices"
	"time"

	"lodestone/pathing"
	"lodestone/physical"
)

// Job is one placement to reach. A move, a takeback, a puzzle and a reset are all that.
type Job struct {
	Want physical.Placement
	// Move says that it is one move on from the job before, so that it is finished even when the board is closing.
	Move bool
	// HandFrom is the placement from which a person has made the move already, if one has.
	HandFrom *physical.Placement
	// HandNext says that a person moves next, and may begin before the gantry has finished.
	HandNext bool
	// Yields says that it undoes the move by hand before it, unless a person lifts a piece first.
	Yields  bool
	Visits  []physical.Point // where the empty head goes first
	Planner pathing.Planner  // nil for the board's
	Tag     any              // comes back in its events
}

type job struct {
	Job
	final   bool // it ends a game, and is shown even if the next game is in a hurry
	pause   bool // the placement before it ended a game, and stays up for a moment
	dormant bool // an earlier process left it undone
	tidied  bool // a person has set it up already
	drags   int  // so far
	seconds float64
	askedAt time.Time

	pointed  bool            // at the square that it is about to ask about
	pointsAt *physical.Point // it only wiggles the piece there
}

func (j *job) byHand() bool { return j.HandFrom != nil }

// queue is the jobs that are waiting. The first is the one in hand.
type queue []*job

// maxJobsInFault is how many jobs a stopped board collects before it skips to the last of them.
const maxJobsInFault = 4

// Add asks for a placement after all that are waiting.
func (b *Board) Add(j Job) {
	b.update(func() {
		b.takeUpUnfinished()
		b.push(j)
	})
}

// Divert asks for a placement instead of those that are waiting. With showLast, the last of those is still reached,
// and stays up for a moment.
func (b *Board) Divert(j Job, showLast bool) {
	b.update(func() {
		b.takeUpUnfinished()
		switch {
		case b.speed == 0 && !b.fault.Stands(): // an instant board is never behind, so what it does never depends on timing
		case showLast && len(b.queue) > 0:
			b.queue = b.queue.shortened()
			b.queue[len(b.queue)-1].final = true
		default:
			b.queue = b.queue.essentials()
		}
		pause := showLast || len(b.queue) > 0 && b.queue[len(b.queue)-1].final
		b.push(j).pause = pause
	})
}

// Point has the gantry wiggle the piece on a square, after all that is waiting. It gives way to any hand, and does
// nothing on a board that has stopped.
func (b *Board) Point(square physical.Square) {
	b.update(func() {
		if !b.fault.Stands() && !b.personDrags() && b.stuck == nil {
			b.push(Job{Want: b.wanted(), HandNext: true, Yields: true}).pointsAt = new(b.machine.Centre(square))
		}
	})
}

// TakeUp goes on with the work that the last process left unfinished, as any new job would.
func (b *Board) TakeUp() { b.update(b.takeUpUnfinished) }

// Restore adds a job that the last process was asked for and did not record. It waits as unfinished work does.
func (b *Board) Restore(j Job) {
	b.update(func() {
		if !b.fault.Stands() {
			b.raiseFound(Unfinished, nil)
		}
		b.push(j).dormant = true
	})
}

func (b *Board) push(given Job) *job {
	j := &job{Job: given, askedAt: time.Now()}
	b.sensing.overtaken = false
	b.queue, b.want = append(b.queue, j), &given.Want
	if given.HandFrom == nil || given.Want != b.expected.from {
		b.expected = expectation{}
	}
	if b.fault.Stands() && len(b.queue) > maxJobsInFault {
		b.queue = b.queue.shortened()
	}
	return j
}

func (b *Board) takeUpUnfinished() {
	for _, j := range b.queue {
		j.dormant = false
	}
	if b.fault.Kind == Unfinished {
		b.clearFault()
	}
}

func (b *Board) dormant() bool { return len(b.queue) > 0 && b.queue[0].dormant }

// wanted returns the placement that the board is heading for, or shows.
func (b *Board) wanted() physical.Placement {
	if b.want != nil {
		return *b.want
	}
	return b.reached
}

// essentials returns the jobs that survive a change of course: moves made by hand, which have happened, with what
// led to them, and a game's end that is already being shown.
func (q queue) essentials() queue {
	for i, j := range slices.Backward(q) {
		if j.HandFrom != nil || i == 0 && j.final {
			return slices.Clone(q[:i+1])
		}
	}
	return nil
}

// shortened returns the essentials and the last two jobs, so that the last move is still seen as a move. The one
// before it is reached directly if any are dropped.
func (q queue) shortened() queue {
	kept := q.essentials()
	if len(kept) >= len(q)-2 {
		return q
	}
	q[len(q)-2].Move = false
	return append(kept, q[len(q)-2:]...)
}

func (q queue) without(j *job) queue {
	if len(q) > 0 && q[0] == j {
		q[0] = nil
		return q[1:]
	}
	return slices.DeleteFunc(q, func(other *job) bool { return other == j })
}
