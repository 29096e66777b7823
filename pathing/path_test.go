package pathing_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/pathing"
	"lodestone/physical"
)

func square(name string) physical.Square {
	s, err := physical.ParseSquare(name)
	if err != nil {
		panic(err)
	}
	return s
}

func ExampleCandidates() {
	fmt.Println(pathing.Candidates(physical.Bishop, square("f1"), square("b5")))
	fmt.Println(pathing.Candidates(physical.Knight, square("g1"), square("f3")))
	// Output:
	// [[e2 d3 c4 b5]]
	// [[g2 g3 f3] [f1 f2 f3]]
}

func ExampleBest() {
	start := physical.StartPlacement()
	candidates := pathing.Candidates(physical.Knight, square("g1"), square("f3"))
	for _, path := range candidates {
		fmt.Printf("%v is blocked on %v\n", path, path.Blockers(start))
	}
	fmt.Printf("best: %v\n", pathing.Best(candidates, start))
	// Output:
	// [g2 g3 f3] is blocked on [g2]
	// [f1 f2 f3] is blocked on [f1 f2]
	// best: [g2 g3 f3]
}

func TestCandidates(t *testing.T) {
	for _, c := range []struct {
		kind           physical.Kind
		from, to, want string
	}{
		{physical.Pawn, "e2", "e3", "[[e3]]"},
		{physical.Pawn, "e7", "e5", "[[e6 e5]]"},
		{physical.Pawn, "e4", "d5", "[[d5]]"},
		{physical.Pawn, "e2", "f4", "[]"},
		{physical.Bishop, "h8", "e5", "[[g7 f6 e5]]"},
		{physical.Bishop, "c1", "c4", "[]"},
		{physical.Rook, "d1", "a1", "[[c1 b1 a1]]"},
		{physical.Rook, "a1", "c3", "[]"},
		{physical.Queen, "d1", "f3", "[[e2 f3]]"},
		{physical.Queen, "d1", "d3", "[[d2 d3]]"},
		{physical.Queen, "d1", "e3", "[]"},
		{physical.King, "e1", "g1", "[[g1]]"},
		{physical.King, "e1", "e1", "[]"},
		{physical.Knight, "b8", "d7", "[[b7 c7 d7] [c8 d8 d7]]"},
		{physical.Knight, "b1", "b4", "[]"},
		{physical.Unknown, "b1", "c3", "[[b2 b3 c3] [c1 c2 c3]]"},
		{physical.Unknown, "a1", "c3", "[[b2 c3]]"},
		{physical.Unknown, "a1", "c1", "[[b1 c1]]"},
		{physical.Unknown, "a1", "d3", "[[a2 a3 b3 c3 d3]]"},
	} {
		assert.Equal(t, c.want, fmt.Sprint(pathing.Candidates(c.kind, square(c.from), square(c.to))), "%v", c)
	}
}

func TestEveryCandidateEndsAtItsDestination(t *testing.T) {
	for kind := range physical.King + 2 {
		for from := range physical.Squares + 1 {
			for to := range physical.Squares + 1 {
				for _, path := range pathing.Candidates(kind, from, to) {
					if path[len(path)-1] != to || path[0] == from || len(path) > 14 {
						require.Failf(t, "bad path", "%v from %v to %v: %v", kind, from, to, path)
					}
				}
			}
		}
	}
}

func TestBest(t *testing.T) {
	var occupied physical.Placement
	candidates := pathing.Candidates(physical.Knight, square("g1"), square("f3"))
	occupied[square("f3")] = 'p'
	assert.Empty(t, candidates[0].Blockers(occupied), "the destination does not block")
	assert.Equal(t, candidates[0], pathing.Best(candidates, occupied), "a tie goes to the earlier")
	occupied[square("g3")] = 'P'
	assert.Equal(t, candidates[1], pathing.Best(candidates, occupied))
	assert.Empty(t, pathing.Best(nil, occupied))
	assert.Empty(t, pathing.Path{}.Blockers(occupied))
}
