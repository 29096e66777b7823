package bareking

import (
	"context"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

func position(t testing.TB, fen string) rules.Position {
	t.Helper()
	p, err := rules.ParseFEN(fen)
	require.NoError(t, err)
	return p
}

func (t *table) wins() (count int) {
	for _, a := range t.arrangements {
		count += bits.OnesCount64(uint64(a.won))
	}
	return count
}

// The longest mates of these endings are well known, and a slip in any rule of movement would change them.
func TestTheLongestMatesAreThoseOfTheBooks(t *testing.T) {
	t.Parallel()
	for fen, longest := range map[string]int{
		"8/8/8/4k3/8/8/8/3QK3 w": 10, "8/8/8/4k3/8/8/8/R3K3 w": 16, "8/8/8/4k3/8/8/8/2B1KB2 w": 19, "8/8/8/4k3/8/8/8/1N2KB2 w": 33,
	} {
		table, rounds := newTable(menOf(position(t, fen))), 0
		for known := 0; table.rounds == 0 || table.wins() > known; table.deepen() {
			known, rounds = table.wins(), int(table.rounds)
		}
		assert.Equal(t, longest, rounds, fen)
	}
}

func TestItKnowsPawnEndings(t *testing.T) {
	t.Parallel()
	var solver Solver
	for fen, only := range map[string]string{
		"8/k1P5/8/K7/8/8/8/8 w":    "c7c8r", // a queen stalemates
		"8/8/8/8/k7/8/K1p5/8 b":    "c2c1r",
		"8/8/4k3/8/8/3KP3/8/8 w":   "d3e4", // takes the opposition
		"8/8/8/8/8/k7/7P/K7 w":     "h2h4", // outruns the king
		"8/4k3/8/4K3/4P3/8/8/8 w":  "",
		"k7/8/8/PK6/8/8/8/2B5 w":   "", // the wrong bishop
		"8/8/8/4k3/8/8/8/4KB2 w":   "",
		"8/p7/8/4k3/8/8/8/3QK3 w":  "", // no bare king
		"8/8/8/4k3/8/8/8/RR1QK3 w": "", // too many men
	} {
		plan, ok := solver.Solve(t.Context(), position(t, fen))
		if assert.Equal(t, only != "", ok, fen) && ok {
			require.Len(t, plan.Quickest, 1, fen)
			assert.Equal(t, only, plan.Quickest[0].String(), fen)
		}
	}
}

func TestItCarriesOnAfterRunningOutOfTime(t *testing.T) {
	t.Parallel()
	var solver Solver
	rook := position(t, "8/8/8/4k3/8/8/8/R3K3 w")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, ok := solver.Solve(ended, rook)
	assert.False(t, ok)
	_, ok = solver.Solve(t.Context(), rook)
	assert.True(t, ok)
}

func BenchmarkBishopAndKnight(b *testing.B) {
	for b.Loop() {
		new(Solver).Solve(b.Context(), position(b, "8/8/8/4k3/8/8/8/1N2KB2 w"))
	}
}
