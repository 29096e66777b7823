package progress_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/modes/puzzles/progress"
)

// A file of version 1, which every later release must open.
const version1 = `{"version":1,"solvers":{"Ada":{"rating":1234.5,"deviation":120,"tried":7,"solved":4,"seen":[9174596912936170349],
"again":[{"puzzle":{"id":"a","fen":"6k1/5ppp/8/8/8/8/8/RR4K1 b - - 0 1","lead":true,"line":"g8h8 a1a8","also":"b1b8",
"rating":900,"themes":["mate"],"note":"Look again."},"set":"builtin","due":12,"solved":1}]}}}`

func homeWith(t *testing.T, text string) (home, path string) {
	home = t.TempDir()
	path = filepath.Join(home, "puzzle-progress.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return home, path
}

func TestVersion1OpensWhole(t *testing.T) {
	t.Parallel()
	home, path := homeWith(t, version1)
	book, err := progress.Open(home)
	require.NoError(t, err)
	ada := book.Solver("ada")
	assert.Equal(t, 1235, ada.Points())
	assert.Equal(t, []uint64{ada.Again[0].Puzzle.Key()}, ada.Seen)
	require.NoError(t, book.Save())
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.JSONEq(t, version1, string(saved))
}

func TestAFileThatCannotBeReadIsRefused(t *testing.T) {
	t.Parallel()
	edited := func(old, text string) string { return strings.Replace(version1, old, text, 1) }
	for text, cause := range map[string]string{
		"": "damaged", "null": "damaged", version1[:90]: "damaged", `{"version":2,"solvers":[]}`: "later release",
		edited("1234.5", "1e300"): "damaged", edited(":120", ":0"): "damaged", edited(`"solved":1}`, `"solved":-9}`): "damaged",
		edited(`"puzzle"`, `"puzzlf"`): "damaged", edited(`"Ada"`, `"Bo":null,"Ada"`): "damaged",
	} {
		home, _ := homeWith(t, text)
		_, err := progress.Open(home)
		assert.ErrorContains(t, err, cause)
	}
}

func newSolver(t *testing.T) *progress.Solver {
	book, err := progress.Open(t.TempDir())
	require.NoError(t, err)
	return book.Solver("")
}

func TestTheRatingSettlesNearTheSolversStrength(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for _, strength := range []float64{700, 1400, 2100} {
		s := newSolver(t)
		for _, game := range rules.RandomGame(random, 80).Since(0) {
			p := puzzle.Puzzle{Start: game.Position(), Rating: s.Points() - 200 + random.IntN(401)}
			s.Record(p, "", random.Float64() < 1/(1+math.Pow(10, (float64(p.Rating)-strength)/400)))
		}
		assert.InDelta(t, strength, s.Rating, 200)
	}
}

func TestAFailedPuzzleComesBackUntilItIsSolvedTwice(t *testing.T) {
	t.Parallel()
	s, p := newSolver(t), puzzle.Puzzle{Start: rules.Start(), Rating: 1000}
	s.Record(p, "", false)
	rating := s.Rating
	assert.Less(t, rating, 1000.0)
	for _, try := range []struct {
		solved bool
		wait   int
	}{{true, 25}, {false, 5}, {true, 25}} {
		s.Record(p, "", try.solved)
		require.Len(t, s.Again, 1)
		assert.Equal(t, s.Tried+try.wait, s.Again[0].Due)
	}
	s.Record(p, "", true)
	assert.Empty(t, s.Again)
	assert.Equal(t, rating, s.Rating, "a puzzle that is known says nothing of strength")
}
