package order

import (
	"math"
	"math/rand/v2"
	"slices"

	"lodestone/pathing/internal/assign"
)

// tour is one solution.
type tour struct {
	order []int // of the pieces in play, some of which may stay where they are
	goals []int // by piece, a site
}

func (t *tour) set(from *tour) {
	t.order, t.goals = append(t.order[:0], from.order...), append(t.goals[:0], from.goals...)
}

// floor returns a tour's seconds if pieces could pass through each other.
func (m *model) floor(t *tour) (seconds float64) {
	head := m.head()
	for _, piece := range t.order {
		if l := &m.legs[piece][t.goals[piece]]; !l.stays {
			seconds += m.travel[head][piece] + l.seconds + l.price
			head = t.goals[piece]
		}
	}
	m.effort += len(t.order) / 2
	return seconds
}

// seconds returns a tour's cost, or infinity as soon as that is known to pass a limit. Unless it is to route, it
// heeds only the pieces that stand on another's goal.
func (m *model) seconds(t *tour, limit float64, route bool) float64 {
	seconds := m.floor(t)
	taken, head := m.start, m.head()
	for _, piece := range t.order {
		if seconds > limit {
			return math.Inf(1)
		}
		goal := t.goals[piece]
		if m.legs[piece][goal].stays {
			continue
		}
		// detour sends the head to a site on its way to the piece.
		detour := func(to int, work float64) {
			seconds += m.travel[head][to] + work + m.travel[to][piece] - m.travel[head][piece]
			head = to
		}
		taken.remove(piece)
		if occupants := taken.among(&m.sites[goal].overlaps); occupants != (sites{}) {
			for other := range occupants.all {
				detour(other, m.evictSeconds)
				taken.remove(other)
			}
		}
		if route {
			w := m.way(piece, goal, &taken)
			seconds += w.detourSeconds
			for _, blocker := range w.blockers {
				detour(blocker, m.nudgeSeconds)
				if m.settled(t, blocker) {
					seconds += m.nudgeSeconds + m.travel[goal][blocker]
				}
			}
		}
		taken.add(goal)
		head = goal
		m.effort += 2
	}
	return seconds
}

// settled reports whether the piece on a site is at its goal, and so must be put back after a nudge.
func (m *model) settled(t *tour, site int) bool {
	return site > m.head() || m.legs[site] == nil || m.legs[site][t.goals[site]].stays
}

// vary makes one random change to a tour.
func (m *model) vary(t *tour, random *rand.Rand) {
	i, j := random.IntN(len(t.order)), random.IntN(len(t.order))
	piece := t.order[i]
	switch choice := random.IntN(10); {
	case choice < 3 && len(m.like[piece]) > 0:
		other := m.like[piece][random.IntN(len(m.like[piece]))]
		t.goals[piece], t.goals[other] = t.goals[other], t.goals[piece]
		if choice > 0 { // the goals keep their turns, and not the pieces
			j = slices.Index(t.order, other)
			t.order[i], t.order[j] = other, piece
		}
		m.leaveStored(t, piece)
		m.leaveStored(t, other)
	case choice < 5 && m.sites[t.goals[piece]].slot != assign.OnBoard && m.sites[piece].slot == assign.OnBoard:
		m.takeSlot(t, piece, m.slots[piece][random.IntN(len(m.slots[piece]))])
	case choice < 4:
		t.order[i], t.order[j] = t.order[j], piece
	default: // two runs that follow each other change places; a run is never reversed, as a drag has a direction
		i, j = min(i, j), max(i, j)+1
		run, cut := t.order[i:j], random.IntN(j-i)
		if choice < 7 {
			cut = []int{1, j - i - 1}[choice&1]
		}
		slices.Reverse(run[:cut])
		slices.Reverse(run[cut:])
		slices.Reverse(run)
	}
}

// leaveStored keeps a stored piece where it is rather than take it to another slot.
func (m *model) leaveStored(t *tour, piece int) {
	if m.sites[piece].slot == assign.OnBoard || m.sites[t.goals[piece]].slot == assign.OnBoard {
		return
	}
	for _, site := range m.slots[piece] {
		if m.legs[piece][site].stays {
			m.takeSlot(t, piece, site)
		}
	}
}

// takeSlot gives a piece another slot. Whichever piece had that one takes the old one, if it may.
func (m *model) takeSlot(t *tour, piece, site int) {
	for other, goal := range t.goals {
		if other == piece || m.sites[goal].slot != m.sites[site].slot {
			continue
		}
		old := m.sites[t.goals[piece]].slot
		at := slices.IndexFunc(m.slots[other], func(s int) bool { return m.sites[s].slot == old })
		if at < 0 || m.legs[other][goal].stays {
			return
		}
		t.goals[other] = m.slots[other][at]
	}
	t.goals[piece] = site
}
