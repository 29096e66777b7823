// Package tour picks and orders puzzles so that each is quick to set up from the end of the one before.
//
// Always taking the nearest puzzle leads into the endings, where there is little to move, and stays there. So a whole
// round is planned at once, as the quickest tour whose puzzles have nearly as many pieces as the candidates do on
// average. It is found by simulated annealing, with a fixed amount of work. The package is pure.
package tour

import (
	"math"
	"math/rand/v2"
	"slices"

	"lodestone/internal/chess/puzzle"
	"lodestone/physical"
)

const (
	// fewerPieces is how far the mean number of pieces in a tour may fall below that of the candidates.
	fewerPieces = 1.5
	// secondsPerPiece is the price of each piece that a tour is short of, which is more than it saves.
	secondsPerPiece = 4.0
	neighbours      = 16     // of a puzzle, which are tried as the next
	maxSteps        = 60_000 // ten times as many gain 1%
	// The annealing takes a change for the worse of about so many seconds at its start, and at its end.
	hot, cold = 2.0, 0.4
)

// Plan returns up to count of the candidates, in the order in which to set them up from a placement.
func Plan(m *physical.Machine, from physical.Placement, candidates []puzzle.Puzzle, count int, random *rand.Rand) []puzzle.Puzzle {
	if count = min(count, len(candidates)); count == 0 {
		return nil
	}
	g := newGraph(m, from, candidates, count)
	var planned []puzzle.Puzzle
	for _, i := range g.anneal(random.Perm(len(candidates))[:count], random) {
		planned = append(planned, candidates[i])
	}
	return planned
}

// graph has a node for each candidate, and a last one for the placement that the board starts from.
// What it holds of a node is worked out when a tour first passes there.
type graph struct {
	prices       *prices
	starts, ends []shape
	pieces       []int
	piecesWanted float64     // in a whole tour
	seconds      [][]float32 // from the end of one to the start of another, or 0 until it is needed
	near         [][]int     // the candidates that are fewest drags from the end of each
}

func newGraph(m *physical.Machine, from physical.Placement, candidates []puzzle.Puzzle, count int) *graph {
	g := &graph{prices: pricesOf(m), seconds: make([][]float32, len(candidates)+1), near: make([][]int, len(candidates)+1)}
	total := 0
	for _, p := range candidates {
		start := shapeOf(p.Start.Placement())
		pieces := drags(&start, &shape{})
		g.starts, g.ends, g.pieces = append(g.starts, start), append(g.ends, shapeOf(p.End().Placement())), append(g.pieces, pieces)
		total += pieces
	}
	g.ends = append(g.ends, shapeOf(from))
	g.piecesWanted = float64(count) * (float64(total)/float64(len(candidates)) - fewerPieces)
	return g
}

func (g *graph) origin() int { return len(g.starts) }

// cost returns the seconds of a tour, and the price of the pieces that it is short of.
func (g *graph) cost(tour []int) float64 {
	var seconds float32
	last, pieces := g.origin(), 0
	for _, next := range tour {
		if g.seconds[last] == nil {
			g.seconds[last] = make([]float32, len(g.starts))
		}
		known := &g.seconds[last][next]
		if *known == 0 {
			*known = float32(g.prices.seconds(&g.ends[last], &g.starts[next]))
		}
		last, seconds, pieces = next, seconds+*known, pieces+g.pieces[next]
	}
	return float64(seconds) + secondsPerPiece*max(0, g.piecesWanted-float64(pieces))
}

func (g *graph) nearest(from int) []int {
	if g.near[from] == nil {
		byDrags := make([][]int, 2*physical.Squares)
		for to := range g.starts {
			count := drags(&g.ends[from], &g.starts[to])
			byDrags[count] = append(byDrags[count], to)
		}
		g.near[from] = slices.Clone(slices.Concat(byDrags...)[:min(neighbours, len(g.starts))])
	}
	return g.near[from]
}

func (g *graph) anneal(tour []int, random *rand.Rand) []int {
	cost := g.cost(tour)
	best, least := tour, cost
	steps := min(maxSteps, 100*len(tour)*len(g.starts))
	cooling := math.Pow(cold/hot, 1/float64(steps))
	for heat := hot; heat > cold; heat *= cooling {
		trial := g.vary(tour, random)
		if trialCost := g.cost(trial); trialCost < cost+heat*random.ExpFloat64() {
			tour, cost = trial, trialCost
		}
		if cost < least {
			best, least = tour, cost
		}
	}
	return best
}

// vary returns a new tour in which some puzzle is followed by one that is near it. If that one is in the tour
// already, it brings some of its followers along. If not, another puzzle makes way.
func (g *graph) vary(tour []int, random *rand.Rand) []int {
	at, before := random.IntN(len(tour)+1), g.origin()
	if at > 0 {
		before = tour[at-1]
	}
	near := g.nearest(before)
	next := near[random.IntN(len(near))]
	if random.IntN(10) == 0 { // so that a tour can leave a cluster, and find the pieces that it lacks
		next = random.IntN(len(g.starts))
	}
	switch was := slices.Index(tour, next); {
	case was >= at:
		end := was + 1 + random.IntN(len(tour)-was)
		return slices.Concat(tour[:at], tour[was:end], tour[at:was], tour[end:])
	case was >= 0:
		end := was + 1 + random.IntN(at-was)
		return slices.Concat(tour[:was], tour[end:at], tour[was:end], tour[at:])
	}
	trial := slices.Concat(tour[:at], []int{next}, tour[at:])
	dropped := random.IntN(len(trial))
	if at < len(tour) && random.IntN(2) == 0 {
		dropped = at + 1
	}
	return slices.Delete(trial, dropped, dropped+1)
}
