package pathing_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/safety"
	"lodestone/pathing"
	"lodestone/physical"
)

// withEveryFreeSlotInDoubt is the table after 1. e4 d5 2. exd5, played by hand.
func withEveryFreeSlotInDoubt(m *physical.Machine) physical.Layout {
	from := m.StartLayout()
	from = from.Handed(physical.Handover{Index: 19, To: physical.OffTable}, physical.Handover{Index: 12, To: m.Centre(35)})
	for _, slot := range m.Slots {
		if from.PieceAt(slot) < 0 {
			from.Doubts.Obstacles = append(from.Doubts.Obstacles, physical.Obstacle{At: slot, Base: physical.Queen})
		}
	}
	return from
}

func TestLooksMakeRoomForAVictimAndTouchNothing(t *testing.T) {
	want := placement(t, "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR")
	for _, name := range []string{"lanes", "tournament", "compact", "magnetic"} {
		m := preset(t, name)
		planner, err := pathing.NewPlanner("fast", m)
		require.NoError(t, err)
		looker, from := pathing.Looker{Machine: m, Planner: planner}, withEveryFreeSlotInDoubt(m)
		for square := range physical.Squares {
			looker.Squares = append(looker.Squares, square)
		}
		blocked, err := pathing.PlanWithHelp(m, planner, from, want)
		require.NoError(t, err)
		require.NotEmpty(t, blocked.Remove, "no slot is known to be free")

		look, ok := looker.Towards(from, want, looker.InTheWay(from, want))
		require.True(t, ok, name)
		require.NoError(t, safety.Check(m, look.From, look.Plan.Drags), name)
		assert.Equal(t, look.From.Pieces, look.From.After(look.Plan.Drags...).Pieces, "it leaves all as it was")

		heedless, err := planner.Plan(physical.Layout{Pieces: from.Pieces}, want)
		require.NoError(t, err)
		require.ErrorContains(t, safety.Check(m, physical.Layout{Pieces: from.Pieces, Doubts: from.Doubts}, heedless.Drags), "whatever is on slot")

		from.Doubts = look.From.Doubts
		plan, err := pathing.PlanWithHelp(m, planner, from, want)
		require.NoError(t, err)
		require.Empty(t, plan.Remove, name)
		require.NoError(t, safety.Check(m, from, plan.Drags), name)
	}
}

func TestAPieceOfUnknownKindGetsTheWidestRoom(t *testing.T) {
	m := preset(t, "tournament")
	planner, err := pathing.NewPlanner("fast", m)
	require.NoError(t, err)
	from, want := m.StartLayout(), placement(t, "rnbqkbnr/pppppppp/8/8/8/3K4/PPPPPPPP/RNBQ1BNR")
	heedless, err := planner.Plan(from, want)
	require.NoError(t, err)
	from.Doubts.Bases = map[int]physical.Kind{10: physical.Queen, 11: physical.Queen, 12: physical.Queen}
	require.Error(t, safety.Check(m, from, heedless.Drags))
	plan, err := planner.Plan(from, want)
	require.NoError(t, err)
	assert.NoError(t, safety.Check(m, from, plan.Drags))
}

func TestANudgeIsLongEnoughToBeFelt(t *testing.T) {
	m := preset(t, "tournament")
	m.SensorMM = 20
	planner, err := pathing.NewPlanner("fast", m)
	require.NoError(t, err)
	plan, err := planner.Plan(m.StartLayout(), placement(t, "rnbqkbnr/pppppppp/8/8/8/3K4/PPPPPPPP/RNBQ1BNR"))
	require.NoError(t, err)
	nudges := slices.DeleteFunc(plan.Drags, func(d physical.Drag) bool { return !d.Aside })
	require.NotEmpty(t, nudges)
	for _, d := range nudges {
		assert.Greater(t, d.From.Distance(d.To), m.SensorMM+m.HandErrorMM)
	}
}

// A tidied board is the worst case: every slot is in doubt, and every piece is off centre, so many hem a slot in.
func BenchmarkLookOnATidiedBoard(b *testing.B) {
	m := preset(b, "tournament")
	m.SensorMM, m.Gantry.StopsAtCorners = 20, true
	planner, err := pathing.NewPlanner("fast", m)
	require.NoError(b, err)
	from, _, err := pathing.Arrange(m, m.StartLayout(), placement(b, "rnbqkbnr/1ppppppp/8/p7/1P6/P7/2PPPPPP/RNBQKBNR"))
	require.NoError(b, err)
	from.Head = m.Centre(32)
	from.Pieces = from.Pieces[:len(from.Pieces)-len(m.Spares)]
	for piece := range from.Pieces {
		from = from.Loosened(piece)
	}
	for _, slot := range m.Slots {
		from.Doubts.Obstacles = append(from.Doubts.Obstacles, physical.Obstacle{At: slot, Base: physical.Queen})
	}
	looker, want := pathing.Looker{Machine: m, Planner: planner}, placement(b, "rnbqkbnr/1ppppppp/8/8/1p6/P7/2PPPPPP/RNBQKBNR")
	for square := range physical.Squares {
		looker.Squares = append(looker.Squares, square)
	}
	for b.Loop() {
		_, ok := looker.Towards(from, want, looker.InTheWay(from, want))
		require.True(b, ok)
	}
}
