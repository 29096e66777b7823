package pathing_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/pathing"
)

func cellNamed(name string) pathing.Cell {
	return pathing.Cell{File: int(name[0] - 'a'), Rank: int(name[1] - '1')}
}

func TestKnightPathBreaksTiesInAFixedWay(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"d4", "g7", "[d4 f5 g7]"},
		{"g2", "a8", "[g2 e3 d5 c7 a8]"},
		{"g2", "h2", "[g2 e3 f1 h2]"},
		{"d4", "d5", "[d4 f5 e7 d5]"},
		{"g1", "f3", "[g1 f3]"},
		{"e4", "e4", "[e4]"},
	} {
		path, err := pathing.KnightPath(cellNamed(c.from), cellNamed(c.to), 8)
		require.NoError(t, err)
		assert.Equal(t, c.want, fmt.Sprint(path))
	}
}

func isKnightMove(a, b pathing.Cell) bool {
	files, ranks := a.File-b.File, a.Rank-b.Rank
	return files*files+ranks*ranks == 5
}

// The distances come from Floyd and Warshall's method, which shares nothing with the search under test.
func TestKnightPathIsShortestBetweenAllCells(t *testing.T) {
	const never = 1000
	for size := 1; size <= 8; size++ {
		cells := make([]pathing.Cell, size*size)
		for i := range cells {
			cells[i] = pathing.Cell{File: i % size, Rank: i / size}
		}
		var distance [64][64]int
		for i, a := range cells {
			for j, b := range cells {
				if isKnightMove(a, b) {
					distance[i][j] = 1
				} else if i != j {
					distance[i][j] = never
				}
			}
		}
		for k := range cells {
			for pair := range len(cells) * len(cells) {
				i, j := pair/len(cells), pair%len(cells)
				distance[i][j] = min(distance[i][j], distance[i][k]+distance[k][j])
			}
		}
		for pair := range len(cells) * len(cells) {
			i, j := pair/len(cells), pair%len(cells)
			path, err := pathing.KnightPath(cells[i], cells[j], size)
			if distance[i][j] == never {
				require.ErrorIs(t, err, pathing.ErrUnreachable)
				continue
			}
			require.Len(t, path, distance[i][j]+1)
			require.Equal(t, [2]pathing.Cell{cells[i], cells[j]}, [2]pathing.Cell{path[0], path[len(path)-1]})
			for step := 1; step < len(path); step++ {
				require.True(t, isKnightMove(path[step-1], path[step]), "%v", path)
			}
		}
	}
}

func TestKnightPathCrossesTheLargestBoard(t *testing.T) {
	path, err := pathing.KnightPath(pathing.Cell{}, pathing.Cell{File: 25, Rank: 25}, pathing.MaxBoardSize)
	require.NoError(t, err)
	require.Len(t, path, 19)
	assert.Equal(t, "z26", path[18].String())
}

func TestKnightPathRefusesWhatIsOffTheBoard(t *testing.T) {
	_, err := pathing.KnightPath(pathing.Cell{}, pathing.Cell{}, 27)
	assert.EqualError(t, err, "the board's size is 27, not from 1 to 26")
	_, err = pathing.KnightPath(pathing.Cell{}, cellNamed("e4"), 4)
	assert.EqualError(t, err, "e4 is not on a board of size 4")
	_, err = pathing.KnightPath(pathing.Cell{File: -1}, pathing.Cell{}, 8)
	assert.EqualError(t, err, "(-1, 0) is not on a board of size 8")
}
