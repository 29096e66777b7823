package tour_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/internal/game/modes/puzzles/tour"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
)

func builtin(t testing.TB) (*physical.Machine, []puzzle.Puzzle) {
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	all, err := stock.In("").Sample(stock.Set{Name: stock.Builtin}, stock.Filter{Highest: puzzle.MaxRating}, nil)
	require.NoError(t, err)
	for i := range all {
		all[i] = all[i].For(physical.White)
	}
	return c.Machine, all
}

func meanPieces(puzzles []puzzle.Puzzle) (mean float64) {
	for _, p := range puzzles {
		for _, letter := range p.Start.Placement().String() {
			if !strings.ContainsRune("12345678/", letter) {
				mean += 1 / float64(len(puzzles))
			}
		}
	}
	return mean
}

// setUpSeconds returns the planner's mean time to set the puzzles up in turn.
func setUpSeconds(t testing.TB, m *physical.Machine, puzzles []puzzle.Puzzle) (mean float64) {
	planner, err := pathing.NewPlanner("fast", m)
	require.NoError(t, err)
	layout := m.StartLayout()
	for _, p := range puzzles {
		plan, err := planner.Plan(layout, p.Start.Placement())
		require.NoError(t, err)
		mean += plan.Seconds / float64(len(puzzles))
		layout, _, err = pathing.Arrange(m, layout.AfterPlan(plan), p.End().Placement())
		require.NoError(t, err)
	}
	return mean
}

func TestATourIsQuickToSetUpAndDoesNotDriftIntoEndings(t *testing.T) {
	t.Parallel()
	m, all := builtin(t)
	random := rand.New(rand.NewPCG(1, 1))
	planned := tour.Plan(m, physical.StartPlacement(), all, 12, random)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	assert.Less(t, setUpSeconds(t, m, planned), 0.65*setUpSeconds(t, m, all[:12]))

	ending, err := physical.ParsePlacement("8/5k2/8/8/8/8/5K2/8")
	require.NoError(t, err)
	for _, count := range []int{1, 2, 30} {
		planned, ids := tour.Plan(m, ending, all, count, random), map[string]bool{}
		for _, p := range planned {
			ids[p.ID] = true
		}
		assert.Len(t, ids, count)
		assert.Greater(t, meanPieces(planned), meanPieces(all)-2, count)
	}
	assert.Len(t, tour.Plan(m, ending, all[:3], 30, random), 3)
	assert.Empty(t, tour.Plan(m, ending, nil, 30, random))
}

func BenchmarkRound(b *testing.B) {
	m, all := builtin(b)
	var planned []puzzle.Puzzle
	for b.Loop() {
		planned = tour.Plan(m, physical.StartPlacement(), all, 30, rand.New(rand.NewPCG(1, 1)))
	}
	b.ReportMetric(setUpSeconds(b, m, planned), "gantry-s/puzzle")
}
