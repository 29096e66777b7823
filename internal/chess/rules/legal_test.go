package rules_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

func TestAllowsAndSwappedColoursAgreeWithTheListOfMoves(t *testing.T) {
	t.Parallel()
	special, err := rules.ParseGame("fen r3k2r/1P1p4/8/4P3/8/8/6p1/R3K2R b KQq - 0 1 moves d7d5", nil)
	require.NoError(t, err)
	games := append(special.Since(0), special.At(0))
	random := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		games = append(games, rules.RandomGame(random, 120).Since(0)...)
	}
	for _, game := range games {
		p := game.Position()
		var allowed, swapped []rules.Move
		for from := range physical.Squares {
			for to := range physical.Squares {
				m := rules.Move{From: from, To: to}
				if p.Allows(m) {
					allowed = append(allowed, m)
				}
			}
		}
		var plain []rules.Move
		for _, m := range p.Moves() {
			require.True(t, p.Allows(m))
			if swapped = append(swapped, m.ColoursSwapped()); m.Promotion == physical.Unknown {
				plain = append(plain, m)
			}
		}
		require.ElementsMatch(t, plain, allowed, p.FEN())
		require.ElementsMatch(t, p.ColoursSwapped().Moves(), swapped, p.FEN())
		require.Equal(t, p, p.ColoursSwapped().ColoursSwapped())
	}
}

func TestWhichMovesExposeTheKing(t *testing.T) {
	position := setupOf(t, "4r2k/8/8/b1PpP3/8/8/3N4/4K3 w - d6")
	for text, want := range map[string]bool{"d2f3": true, "e5d6": true, "d2d4": false, "c5d6": false, "e5e6": false, "e8e5": false} {
		move, err := rules.ParseUCI(text)
		require.NoError(t, err)
		require.Equal(t, want, position.ExposesKing(move), text)
	}
}
