package puzzles_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/puzzles/stock"
	"lodestone/physical"
)

var eveningLength = flag.Int("puzzles", 3, "how many built-in puzzles to solve by hand")

// help does what the board asks, and requires that to be no more than giving back pieces that a position needs.
func (b *table) help(want physical.Placement) {
	b.t.Helper()
	for range 4 {
		status := b.rest().Board
		if status.State == board.AtRest {
			break
		}
		for _, ask := range status.Asks {
			square, onBoard := b.config.Machine.SquareUnder(ask.At)
			require.True(b.t, onBoard && want[square] == ask.Piece, "it asks for %q on %s", ask.Piece, b.config.Machine.Describe(ask.At))
			b.desk.Put(slices.Index(b.desk.State().Pieces, physical.Placed{Piece: ask.Piece, At: physical.OffTable}), ask.At)
		}
	}
	require.Equal(b.t, board.AtRest, b.rest().Board.State, b.rest().Board.Fault)
}

// isSpecial reports whether a hand would have more to do than move one piece, and take one.
func isSpecial(p rules.Position, m rules.Move) bool {
	plain := p.Placement()
	plain[m.From], plain[m.To] = physical.NoPiece, plain[m.From]
	return plain != p.After(m).Placement()
}

func hasSpecialMove(p puzzle.Puzzle) bool {
	for ply, m := range p.Line {
		if isSpecial(p.At(ply), m) {
			return true
		}
	}
	return false
}

func TestCapturedPiecesAreAskedForOnlyWhereTheyAreNeeded(t *testing.T) {
	onTable(t, sensors, func(b *table) {
		all, err := stock.In("").Sample(stock.Set{Name: stock.Builtin}, stock.Filter{Highest: puzzle.MaxRating, Theme: "advantage"}, nil)
		require.NoError(b.t, err)
		all = slices.DeleteFunc(all, hasSpecialMove)
		var list []puzzle.Puzzle
		for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(all))[:*eveningLength] {
			list = append(list, all[i])
		}
		b.rest()
		require.NoError(b.t, puzzles.StartList(b.games, list, [2]string{}, nil))
		for _, p := range list {
			b.help(p.Start.Placement())
			for _, m := range p.At(1).Gains() { // a wrong capture, if there is one
				if p.Judge(1, m) == puzzle.Wrong && !isSpecial(p.At(1), m) {
					b.byHand(m.From.String(), m.To.String())
					b.help(p.At(1).Placement())
					break
				}
			}
			for ply := 1; ply < len(p.Line); ply += 2 {
				b.requireShows(p.At(ply).Placement().String())
				b.byHand(p.Line[ply].From.String(), p.Line[ply].To.String())
			}
			require.Contains(b.t, b.heard(), "solved "+p.ID)
		}
	})
}
