package assign

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"lodestone/physical"
)

// store gives a slot to each piece that is not wanted on the board, or failing that a bin, or a person's hand. Those
// in storage or off the table stay where they are.
func (t *Task) store(onBoard []bool) error {
	m := t.Machine
	taken := make([]bool, len(m.Slots))
	for slot, at := range m.Slots {
		taken[slot] = t.Doubtful(at)
	}
	var leavers []int
	stored := 0
	for i, p := range t.From.Pieces {
		switch slot, onSlot := m.SlotUnder(p.At); {
		case onBoard[i]:
		case !p.OnTable():
			t.Goals[i] = Goal{At: p.At, Slot: InHand}
		case onSlot && !taken[slot]:
			t.Goals[i], taken[slot] = Goal{At: m.Slots[slot], Slot: slot}, true
			stored++
		default:
			t.Goals[i], leavers = Goal{At: p.At}, append(leavers, i)
		}
	}
	// Where the slots are too few, pawns go without: any other piece may be needed for a promotion.
	lacking := t.slotsLacking(leavers, taken)
	if lacking > 0 {
		slices.SortStableFunc(leavers, func(a, b int) int {
			return cmp.Compare(t.From.Pieces[b].Piece.Kind(), t.From.Pieces[a].Piece.Kind())
		})
	}
	for n, i := range leavers {
		switch slot, ok := t.bestSlot(i, leavers[n+1:], taken); {
		case ok:
			t.Goals[i], taken[slot] = t.SlotGoal(slot), true
		case len(m.Bins) > 0:
			t.Goals[i] = BinGoals(m, t.From.Pieces[i].At)[0]
		case t.helped:
			t.Goals[i] = Goal{At: physical.OffTable, Slot: InHand, Moves: true}
		case stored+len(leavers) <= len(m.Slots):
			return fmt.Errorf("the storage lacks %s for %v pieces", countOf(lacking, "slot"), t.From.Pieces[i].Piece.Colour())
		default:
			return fmt.Errorf("the storage lacks %s: it has %d, and %d pieces must be off the board",
				countOf(lacking, "slot"), len(m.Slots), stored+len(leavers))
		}
	}
	return nil
}

// Doubtful reports whether a slot may hold a piece that the layout does not list.
func (t *Task) Doubtful(slot physical.Point) bool {
	return slices.ContainsFunc(t.From.Doubts.Obstacles, func(o physical.Obstacle) bool { return o.At == slot })
}

// slotsLacking returns how many of some pieces must go without a slot, however the free ones are shared out.
func (t *Task) slotsLacking(pieces []int, taken []bool) int {
	var beyondOwn [2]int // by colour, the pieces less the slots that are kept for them
	for _, i := range pieces {
		beyondOwn[t.From.Pieces[i].Piece.Colour()]++
	}
	shared := 0
	for slot := range taken {
		switch colour, kept := t.Machine.SlotColours[slot]; {
		case taken[slot]:
		case kept:
			beyondOwn[colour]--
		default:
			shared++
		}
	}
	return max(0, max(0, beyondOwn[physical.White])+max(0, beyondOwn[physical.Black])-shared)
}

// bestSlot returns the cheapest free slot for a piece, of those that leave the most room for the pieces after it.
func (t *Task) bestSlot(piece int, later []int, taken []bool) (best int, ok bool) {
	m, p := t.Machine, t.From.Pieces[piece]
	least := math.Inf(1)
	for slot, price := range t.SlotPrices(piece) {
		if taken[slot] || !m.SlotTakes(slot, p.Piece) {
			continue
		}
		price += p.At.Distance(m.Slots[slot]) / m.Gantry.DragSpeedMMS
		if len(m.SlotColours) > 0 {
			taken[slot] = true
			price += touchMM * float64(t.slotsLacking(later, taken))
			taken[slot] = false
		}
		if price < least {
			best, least, ok = slot, price, true
		}
	}
	return best, ok
}

// OpenSlots returns the slots that take a piece and on which none stays, the best first: by its way there and their prices.
func (t *Task) OpenSlots(piece int, prices []float64) []int {
	m, from := t.Machine, t.From.Pieces[piece].At
	var slots []int
	costs := make([]float64, len(m.Slots))
	for slot, at := range m.Slots {
		if m.SlotTakes(slot, t.From.Pieces[piece].Piece) && !t.Doubtful(at) && !slices.Contains(t.Goals, Goal{At: at, Slot: slot}) {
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
