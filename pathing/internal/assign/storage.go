package assign

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"lodestone/physical"
)

// resetWeight is what a second of dragging at the coming reset is worth against a second now. It is over 1 because
// the empty head must also go out to the slot.
const resetWeight = 1.25

// store gives a slot to each piece that is not wanted on the board. Those in storage stay where they are.
func (t *Task) store(onBoard []bool) error {
	m := t.Machine
	taken := make([]bool, len(m.Slots))
	var leavers []int
	stored := 0
	for i, p := range t.From.Pieces {
		if onBoard[i] {
			continue
		}
		if slot, ok := m.SlotUnder(p.At); ok && !taken[slot] {
			t.Goals[i], taken[slot] = Goal{At: m.Slots[slot], Slot: slot}, true
			stored++
		} else {
			t.Goals[i], leavers = Goal{At: p.At}, append(leavers, i)
		}
	}
	if stored+len(leavers) > len(m.Slots) {
		return fmt.Errorf("the storage lacks %s: it has %d, and %d pieces must be off the board",
			countOf(stored+len(leavers)-len(m.Slots), "slot"), len(m.Slots), stored+len(leavers))
	}
	for _, i := range leavers {
		best, least := 0, math.Inf(1)
		for slot, price := range t.SlotPrices(i) {
			if price += t.From.Pieces[i].At.Distance(m.Slots[slot]) / m.Gantry.DragSpeedMMS; !taken[slot] && price < least {
				best, least = slot, price
			}
		}
		t.Goals[i], taken[best] = t.SlotGoal(best), true
	}
	return nil
}

// OpenSlots returns the slots on which no piece stays, the best for a piece first: by its way there and their prices.
func (t *Task) OpenSlots(piece int, prices []float64) []int {
	m, from := t.Machine, t.From.Pieces[piece].At
	var slots []int
	costs := make([]float64, len(m.Slots))
	for slot, at := range m.Slots {
		if !slices.Contains(t.Goals, Goal{At: at, Slot: slot}) {
			slots = append(slots, slot)
			costs[slot] = prices[slot] + from.Distance(at)/m.Gantry.DragSpeedMMS + m.Gantry.TravelSeconds(at, from)
		}
	}
	slices.SortStableFunc(slots, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	return slots
}

// SlotGoal returns the goal of a piece that moves to a slot.
func (t *Task) SlotGoal(slot int) Goal {
	return Goal{At: t.Machine.Slots[slot], Slot: slot, Moves: true}
}

// SlotPrices returns, for each slot, the seconds that storing a piece there is expected to cost later: its way home at
// the next reset, given the squares that its fellows will take.
func (t *Task) SlotPrices(piece int) []float64 {
	m := t.Machine
	letter := t.From.Pieces[piece].Piece
	homes := squaresOf(physical.StartPlacement(), letter)
	fellows := slices.DeleteFunc(t.like(letter), func(i int) bool { return i == piece })
	// fellowsMM returns the least way that the fellows have to some home squares.
	fellowsMM := func(squares []physical.Square) (total float64) {
		if len(squares) > len(fellows) {
			return touchMM
		}
		way := func(s, n int) float64 { return t.Goals[fellows[n]].At.Distance(m.Centre(squares[s])) }
		for s, n := range match(len(squares), len(fellows), way) {
			total += way(s, n)
		}
		return total
	}
	prices := slices.Repeat([]float64{fellowsMM(homes)}, len(m.Slots)) // a spare may stay in storage
	for h, home := range homes {
		restMM := fellowsMM(slices.Delete(slices.Clone(homes), h, h+1))
		for slot, at := range m.Slots {
			prices[slot] = min(prices[slot], restMM+at.Distance(m.Centre(home)))
		}
	}
	least := slices.Min(prices)
	for slot := range prices {
		prices[slot] = resetWeight * (prices[slot] - least) / m.Gantry.DragSpeedMMS
	}
	return prices
}
