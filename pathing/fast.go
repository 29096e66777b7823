package pathing

import (
	"math"
	"slices"

	"lodestone/pathing/internal/assign"
	"lodestone/pathing/internal/order"
	"lodestone/physical"
)

const (
	// maxInMove is the most pieces that one chess move shifts: a pawn, what it takes and what it becomes.
	maxInMove  = 3
	slotsTried = 6
)

// planFast tries several orders and goals on the real geometry, and keeps the quickest.
func planFast(task *assign.Task) (*table, error) {
	c := contest{task: task, heedless: newTable(task), least: math.Inf(1)}
	c.heedless.nudges = true
	if anyLoose(task) {
		c.heedful = c.heedless.clone()
		c.heedful.allowForLoose(task.From)
	}
	if movers := task.Movers(); len(movers) <= maxInMove {
		c.tryMove(movers)
	} else {
		for _, advice := range order.Advise(task) {
			c.try(advice.Order, advice.Goals, 0)
		}
	}
	if c.best == nil {
		return planSquares(task)
	}
	return c.best.eased(), nil
}

// contest keeps the best of the plans that it is shown.
type contest struct {
	task              *assign.Task
	heedless, heedful *table // of loose pieces; the second is nil if there are none
	best              *table
	least             float64
}

// tryMove tries every order, and the likeliest slots for each piece that leaves. Like pieces never trade goals
// here, so that the piece which moves is the one that the player expects.
func (c *contest) tryMove(movers []int) {
	goals := slices.Clone(c.task.Goals)
	tryOrders := func(price float64) {
		for _, pieces := range permutations(movers) {
			c.try(pieces, goals, price)
		}
	}
	leaver := slices.IndexFunc(goals, func(g assign.Goal) bool { return g.Moves && g.Slot != assign.OnBoard })
	if leaver < 0 {
		tryOrders(0)
		return
	}
	if goals[leaver].Slot == assign.InBin {
		for _, goals[leaver] = range assign.BinGoals(c.task.Machine, c.task.From.Pieces[leaver].At) {
			tryOrders(0)
		}
		return
	}
	prices := c.task.SlotPrices(leaver)
	slots := slices.DeleteFunc(c.task.OpenSlots(leaver, prices), func(slot int) bool {
		return slot != goals[leaver].Slot && slices.ContainsFunc(goals, func(g assign.Goal) bool { return g.Slot == slot })
	})
	for _, slot := range slots[:min(slotsTried, len(slots))] {
		goals[leaver] = c.task.SlotGoal(slot)
		tryOrders(prices[slot])
	}
}

// try plans as if no piece were loose, and centres those that are then in the way. If any are loose it also plans to
// keep wider of them.
func (c *contest) try(pieces []int, goals []assign.Goal, price float64) {
	c.tryOn(c.heedless, pieces, goals, price)
	if c.heedful != nil {
		c.tryOn(c.heedful, pieces, goals, price)
	}
}

func (c *contest) tryOn(t *table, pieces []int, goals []assign.Goal, price float64) {
	for _, eager := range []bool{false, true} {
		t.rewind(0)
		copy(t.goals, goals)
		t.limitSeconds = c.least - price
		deferred := t.follow(pieces, eager)
		if len(t.waiting()) == 0 || c.best == nil && t == c.heedless && t.finishBySquares() == nil {
			c.judge(t, price)
		}
		if !deferred {
			return
		}
	}
}

func (c *contest) judge(t *table, price float64) {
	if t == c.heedless {
		var err error
		if t, err = withCentring(c.task, t); err != nil {
			return
		}
	}
	if seconds := price + t.seconds(0) + t.onward(t.head()); seconds < c.least {
		c.best, c.least = t.clone(), seconds
	}
}

// floor returns the seconds that deliveries would take if pieces could pass through each other.
func (t *table) floor(pieces []int) (seconds float64) {
	head := t.head()
	for _, piece := range pieces {
		if from, to := t.at(piece), t.goals[piece].At; !t.arrived(piece) {
			seconds += t.travel(head, from) + t.machine.DragSeconds([]physical.Point{from, to})
			head = to
		}
	}
	return seconds + t.onward(head)
}

// onward is a guess at the travel that the next plan will begin with.
func (t *table) onward(head physical.Point) float64 {
	if opening, ok := t.task.Opening(); ok {
		return t.travel(head, opening)
	}
	m := t.machine
	const spread = 2 // squares from the middle of the board
	middle := m.A1.Add(physical.Point{X: 3.5, Y: 3.5}.Scale(m.SquareMM))
	var seconds float64
	for _, corner := range []physical.Point{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		seconds += t.travel(head, middle.Add(corner.Scale(spread*m.SquareMM))) / 4
	}
	return seconds
}

// follow delivers pieces in an order, as far as it can within the limit. A piece that was nudged off its goal is put back at once if
// it is to be eager, else where the head passes closest. It reports whether it ever put that off.
func (t *table) follow(pieces []int, eager bool) (deferred bool) {
	for len(pieces) > 0 {
		piece := pieces[0]
		slack := func() float64 { return t.limitSeconds - t.seconds(0) - t.floor(pieces) }
		if slack() <= 0 {
			return deferred
		}
		if !t.arrived(piece) {
			t.attempt(func() bool { return t.evict(piece) && t.deliver(piece, slack(), false) })
		}
		pieces = pieces[1:]
		aside := slices.DeleteFunc(t.waiting(), func(p int) bool { return slices.Contains(pieces, p) })
		for len(aside) > 0 {
			aside = sortedBy(aside, func(p int) float64 { return t.travel(t.head(), t.at(p)) })
			if !eager && t.passesCloser(aside[0], pieces) {
				deferred = true
			} else {
				t.attempt(func() bool { return t.deliver(aside[0], math.Inf(1), true) })
			}
			aside = aside[1:]
		}
	}
	return deferred
}

// passesCloser reports whether the head will have less of a detour to a piece after some later delivery than now.
func (t *table) passesCloser(piece int, later []int) bool {
	detour := func(head physical.Point, next []int) float64 {
		seconds := t.travel(head, t.at(piece))
		if len(next) > 0 {
			seconds += t.travel(t.at(piece), t.at(next[0])) - t.travel(head, t.at(next[0]))
		}
		return seconds
	}
	now := detour(t.head(), later)
	for i, other := range later {
		if t.disc(piece, t.at(piece), other).Covers(t.goals[other].At) {
			return false
		}
		if detour(t.goals[other].At, later[i+1:]) < now {
			return true
		}
	}
	return false
}

func permutations(items []int) [][]int {
	if len(items) <= 1 {
		return [][]int{items}
	}
	var all [][]int
	for i, first := range items {
		for _, rest := range permutations(slices.Delete(slices.Clone(items), i, i+1)) {
			all = append(all, append([]int{first}, rest...))
		}
	}
	return all
}
