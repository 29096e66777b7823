package stock_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/internal/game/modes/puzzles/tour"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var everything = stock.Filter{Highest: puzzle.MaxRating, Unrated: true}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

func unwatched(int64) io.Writer { return io.Discard }

func builtin(t testing.TB) []puzzle.Puzzle {
	all, err := stock.In("").Sample(stock.Set{Name: stock.Builtin}, everything, seeded())
	require.NoError(t, err)
	return all
}

// writeRows writes the built-in puzzles over and over, rated from 1000 to 1999. The last row alone has the theme "rare".
func writeRows(t testing.TB, rows int) string {
	var text strings.Builder
	all := builtin(t)
	for i := range rows {
		p := all[i%len(all)]
		fmt.Fprintf(&text, "%d,%s,%s,%d,%s\n", i, p.Start.FEN(), rules.UCI(p.Line), 1000+i%1000, strings.Join(p.Themes, " "))
	}
	path := filepath.Join(t.TempDir(), "mine.csv")
	require.NoError(t, os.WriteFile(path, []byte(strings.TrimSpace(text.String())+" rare\n"), 0o600))
	return path
}

func TestTheBuiltInSetIsSoundAndSpansTheRatings(t *testing.T) {
	t.Parallel()
	assert.Zero(t, stock.In(t.TempDir()).Sets()[0].Bad)
	keys := map[uint64]bool{}
	for _, p := range builtin(t) {
		keys[p.Key()] = true
	}
	assert.Len(t, keys, len(builtin(t)))
	assert.Greater(t, len(keys), 200)
	for rating := 800; rating <= 1800; rating += 200 {
		near, err := stock.In("").Sample(stock.Set{Name: stock.Builtin}, stock.Filter{Lowest: rating - 200, Highest: rating + 200}, seeded())
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(near), 20, rating)
	}
}

func TestASampleHoldsWhatIsWanted(t *testing.T) {
	t.Parallel()
	s := stock.In(t.TempDir())
	set, err := s.Add(t.Context(), writeRows(t, 12_000), unwatched)
	require.NoError(t, err)
	assert.Equal(t, []int{12_000, 1000, 1999}, []int{set.Good, set.Lowest, set.Highest})

	sample, err := s.Sample(set, stock.Filter{Lowest: 1110, Highest: 1510, Theme: "MATE"}, seeded())
	require.NoError(t, err)
	assert.Greater(t, len(sample), 100)
	for _, p := range sample {
		require.InDelta(t, 1310, p.Rating, 200)
		require.Contains(t, p.Themes, "mate")
	}
	for theme, want := range map[string]int{"rare": 1, "unknown": 0} {
		sample, err = s.Sample(set, stock.Filter{Highest: 2000, Theme: theme}, seeded())
		require.NoError(t, err)
		assert.Len(t, sample, want)
	}
}

func TestAFileIsReadOnceUntilItChanges(t *testing.T) {
	t.Parallel()
	s, path, reads := stock.In(t.TempDir()), writeRows(t, 10), 0
	add := func(ctx context.Context) error {
		_, err := s.Add(ctx, path, func(int64) io.Writer {
			reads++
			return io.Discard
		})
		return err
	}
	require.NoError(t, add(t.Context()))
	require.NoError(t, add(t.Context()))
	assert.Equal(t, 1, reads)

	require.NoError(t, os.Rename(writeRows(t, 20), path))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, add(ended), context.Canceled)
	assert.Equal(t, 10, s.Sets()[1].Good, "a failure leaves the old index")
	require.NoError(t, add(t.Context()))
	assert.Equal(t, 20, s.Sets()[1].Good)

	files, err := filepath.Glob(filepath.Join(string(s), "*"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	require.NoError(t, os.Truncate(files[0], 100))
	assert.Len(t, s.Sets(), 1, "a damaged index is not listed")
	require.NoError(t, add(t.Context()))
	assert.Len(t, s.Sets(), 2)
}

var benchmarkRows = flag.Int("rows", 50_000, "how many puzzles BenchmarkChoose chooses from")

func BenchmarkChoose(b *testing.B) {
	c, err := config.Load("", "lanes")
	require.NoError(b, err)
	s, random := stock.In(b.TempDir()), seeded()
	_, err = s.Add(b.Context(), writeRows(b, *benchmarkRows), unwatched)
	require.NoError(b, err)
	for b.Loop() {
		sample, err := s.Sample(s.Sets()[1], stock.Filter{Lowest: 1100, Highest: 1500}, random)
		require.NoError(b, err)
		tour.Plan(c.Machine, physical.StartPlacement(), sample, 30, random)
	}
}
