package rules_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// somePositions returns every seventh position of a few random games. Neighbours differ too little to be worth their time.
func somePositions(games int) (positions []rules.Position) {
	random := rand.New(rand.NewPCG(1, 2))
	for range games {
		for steps := range slices.Chunk(rules.RandomGame(random, 200).Since(0), 7) {
			positions = append(positions, steps[0].Position())
		}
	}
	return positions
}

// specialPositions has castling, promotions and en passant.
func specialPositions(t *testing.T) []rules.Position {
	game, err := rules.ParseGame("fen r3k2r/1P1p4/8/4P3/8/8/6p1/R3K2R b KQq - 0 1 moves d7d5", nil)
	require.NoError(t, err)
	return []rules.Position{game.At(0).Position(), game.Position()}
}

func allowed(p rules.Position, promotions ...physical.Kind) (moves []rules.Move) {
	for from := range physical.Squares {
		for to := range physical.Squares {
			for _, kind := range promotions {
				if m := (rules.Move{From: from, To: to, Promotion: kind}); p.Allows(m) {
					moves = append(moves, m)
				}
			}
		}
	}
	return moves
}

func TestAllowsAndSwappedColoursAgreeWithTheListOfMoves(t *testing.T) {
	t.Parallel()
	for _, p := range specialPositions(t) {
		all := allowed(p, physical.Unknown, physical.Pawn, physical.Knight, physical.Bishop, physical.Rook, physical.Queen, physical.King)
		require.ElementsMatch(t, p.Moves(), all, p.FEN())
	}
	for _, p := range append(specialPositions(t), somePositions(3)...) {
		var plain, swapped []rules.Move
		for _, m := range p.Moves() {
			require.True(t, p.Allows(m))
			if swapped = append(swapped, m.ColoursSwapped()); m.Promotion == physical.Unknown {
				plain = append(plain, m)
			}
		}
		require.ElementsMatch(t, plain, allowed(p, physical.Unknown), p.FEN())
		require.ElementsMatch(t, p.ColoursSwapped().Moves(), swapped, p.FEN())
		require.Equal(t, p, p.ColoursSwapped().ColoursSwapped())
	}
}

func TestWhichMovesExposeTheKing(t *testing.T) {
	const bothPawns, pinnedPawn = "fen 4r2k/3p4/8/b1P1P3/8/8/3N4/4K3 b - - 0 1 moves d7d5", "fen 4r2k/3p4/8/4P3/8/8/8/4K3 b - - 0 1 moves d7d5"
	for setup, moves := range map[string]map[string]bool{
		bothPawns:                 {"d2f3": true, "e5d6": true, "d2d4": false, "c5d6": false, "e5e6": false, "e8e5": false},
		pinnedPawn:                {"e5d6": true, "e5f6": false},
		pinnedPawn + " e1e2 h8h7": {"e5d6": false}, // it is too late anyway
	} {
		game, err := rules.ParseGame(setup, nil)
		require.NoError(t, err)
		for text, want := range moves {
			move, err := rules.ParseUCI(text)
			require.NoError(t, err)
			require.Equal(t, want, game.ExposesKing(move), "%s, then %s", setup, text)
		}
	}
}
