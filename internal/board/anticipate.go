package board

// While the engine thinks, the empty head goes to where the first drag of its likeliest move would start.
//
// A guess must hold for a moment before the head follows it, and for twice as long each time one that the head had
// followed is withdrawn, so a flickering variation cannot shake the gantry. The head goes in short legs, since a
// travel cannot be called back: a wrong guess delays the real move by one leg at most.

import (
	"math"
	"time"

	"lodestone/internal/rules"
	"lodestone/pathing"
	"lodestone/physical"
)

const (
	firstPatience = 60 * time.Millisecond
	mostPatience  = 4 * time.Second
	legSeconds    = 1.0
	nearEnoughMM  = 1.0
)

// anticipation is the guess at the next move of the board's game. A new job clears it.
type anticipation struct {
	guess    *physical.Placement
	planner  pathing.Planner
	madeAt   time.Time
	patience time.Duration
	goal     *physical.Point // where the head should wait, once that is worked out
}

// Expect names the likeliest next move in a position. It is ignored unless that is the board's.
func (s *Session) Expect(position rules.Position, move rules.Move) {
	o := s.owner
	next, err := position.Play(move)
	o.mu.Lock()
	defer o.mu.Unlock()
	byHand := s.handMoves && s.hand != nil && *s.hand == position.Turn()
	if err != nil || byHand || o.game == nil || s.epoch != o.epoch || !o.game.Position().Same(position) {
		return
	}
	guess := next.Placement()
	if o.guess != nil && *o.guess == guess {
		return
	}
	patience := max(o.patience, firstPatience)
	if o.goal != nil {
		patience = min(2*patience, mostPatience)
	}
	o.anticipation = anticipation{guess: &guess, planner: s.planner, madeAt: time.Now(), patience: patience}
	o.wake()
}

// anticipate is nextStep for a board at rest.
func (o *Owner) anticipate() (step func(), again time.Time) {
	a := o.anticipation
	switch due := a.madeAt.Add(a.patience); {
	case a.guess == nil || o.gantry == nil || o.stuck != nil:
		return nil, again
	case time.Now().Before(due):
		return nil, due
	case a.goal == nil:
		return func() { o.chooseGoal(a) }, again
	case a.goal.Distance(o.layout.Head) > nearEnoughMM:
		return func() { o.travelLeg(*a.goal) }, again
	}
	return nil, again
}

func (o *Owner) chooseGoal(a anticipation) {
	goal := o.layout.Head
	if plan, err := a.planner.Plan(o.layout, *a.guess); err == nil && len(plan.Drags) > 0 {
		goal = plan.Drags[0].Path[0]
	}
	o.update(func() {
		if o.guess == a.guess {
			o.goal = &goal
		}
	})
}

func (o *Owner) travelLeg(goal physical.Point) {
	head := o.layout.Head
	if legs := math.Round(o.machine.Gantry.TravelSeconds(head, goal) / legSeconds); legs > 1 {
		goal = head.Add(goal.Sub(head).Scale(1 / legs))
	}
	o.travel(goal)
}
