package board

// While the engine thinks, the empty head goes to where the first drag of its likeliest move would start.
//
// A guess must hold for a moment before the head follows it, and for twice as long each time one that the head had
// followed is withdrawn, so a flickering variation cannot shake the gantry. The head goes in short legs, since a
// travel cannot be called back: a wrong guess delays the real move by one leg at most.

import (
	"math"
	"time"

	"lodestone/pathing"
	"lodestone/physical"
)

const (
	firstGuessDelay = 60 * time.Millisecond
	maxGuessDelay   = 4 * time.Second
	legSeconds      = 1.0
	nearEnoughMM    = 1.0
)

// expectation is the placement that is likely to be asked for next. A new job clears it, unless that leads up to it.
type expectation struct {
	from    physical.Placement // from which it will be
	want    *physical.Placement
	planner pathing.Planner
	madeAt  time.Time
	delay   time.Duration
	goal    *physical.Point // where the head should wait, once that is worked out
}

// Expect names the placement that is likely to be asked for after another, which a person may still be making. The
// planner may be nil.
func (b *Board) Expect(from, want physical.Placement, planner pathing.Planner) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.unattended() { // a long think in a match is no time to tidy
		b.attendedAt = time.Now()
	}
	if b.expected.want != nil && *b.expected.want == want {
		return
	}
	delay := max(b.expected.delay, firstGuessDelay)
	if b.expected.goal != nil {
		delay = min(2*delay, maxGuessDelay)
	}
	b.expected = expectation{from: from, want: &want, planner: b.planner(planner), madeAt: time.Now(), delay: delay}
	b.wake()
}

// anticipate is nextStep for a board at rest.
func (b *Board) anticipate() (step func(), again time.Time) {
	g := b.expected
	switch due := g.madeAt.Add(g.delay); {
	case g.want == nil || b.stuck != nil:
		return nil, again
	case time.Now().Before(due):
		return nil, due
	case g.goal == nil:
		return func() { b.chooseGoal(g) }, again
	case g.goal.Distance(b.belief.Guess.Head) > nearEnoughMM:
		return func() { b.travelLeg(*g.goal) }, again
	}
	return nil, again
}

func (b *Board) chooseGoal(g expectation) {
	goal := b.belief.Guess.Head
	believed := b.belief
	b.mu.Lock()
	if g.from != b.reached {
		if after, err := b.afterHandMove(b.reached, g.from); err == nil {
			believed = after
		}
	}
	r := b.requestFor(&job{Job: Job{Want: *g.want, Move: true, Planner: g.planner}}, believed)
	b.mu.Unlock()
	if s, err := r.solve(); err == nil && len(s.plan.Drags) > 0 {
		goal = s.plan.Drags[0].Path[0]
	}
	b.update(func() {
		if b.expected.want == g.want {
			b.expected.goal = &goal
		}
	})
}

func (b *Board) travelLeg(goal physical.Point) {
	head := b.belief.Guess.Head
	if legs := math.Round(b.machine.Gantry.TravelSeconds(head, goal) / legSeconds); legs > 1 {
		goal = head.Add(goal.Sub(head).Scale(1 / legs))
	}
	b.travel(goal)
}
