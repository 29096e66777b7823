package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/rules"
)

func TestFENsAsPeoplePasteThem(t *testing.T) {
	const fen = "4k3/8/8/8/8/8/4P3/4K2R w K - 0 1"
	for _, text := range []string{
		fen, `"` + fen + `"`, `[FEN "` + fen + `"]`, strings.ReplaceAll(fen, " ", "_"), "4k3/8/8/8/8/8/4P3/4K2R  w\tK -",
		`4k3/8/8/8/8/8/4P3/4K2R w K - bm O-O; id "x";`,
	} {
		position, err := rules.ParseFEN(text)
		require.NoError(t, err, text)
		assert.Equal(t, fen, position.FEN(), text)
	}
}

func TestImpossiblePositionsAreNamed(t *testing.T) {
	for arguments, complaint := range map[string]string{
		"":                                    "startpos",
		"fen 4k3/8/8/8/8/8/8/8 w":             "king",
		"fen 4k3/8/8/8/8/8/4K3 w":             "rank",
		"fen P3k3/8/8/8/8/8/8/4K3 w":          "pawn",
		"fen 4k3/4R3/8/8/8/8/8/4K3 w":         "check",
		"fen 4k3/8/8/8/8/8/8/4K3 x":           "side to move",
		"startpos moves e2e4 e7e5 e1g1":       "e1g1 at ply 3",
		"fen 8/P6k/8/8/8/8/8/K7 w moves a7a8": "a7a8 at ply 1",
	} {
		_, err := rules.ParseGame(arguments, nil)
		require.ErrorContains(t, err, complaint, arguments)
	}
}

func TestAKnownGameChangesNoResult(t *testing.T) {
	lines := []string{"startpos", "startpos moves e2e4", "startpos moves e2e4 e7e5", "startpos moves d2d4 e7e5", "fen 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4"}
	for _, earlier := range lines {
		known, err := rules.ParseGame(earlier, nil)
		require.NoError(t, err)
		for _, line := range lines {
			game, err := rules.ParseGame(line, known)
			require.NoError(t, err)
			assert.Equal(t, line, game.String())
			assert.Equal(t, strings.HasPrefix(line, earlier), game.Extends(known), "%s after %s", line, earlier)
		}
	}
}

func BenchmarkOneMoreMove(b *testing.B) {
	for _, plies := range []int{20, 2000, 20_000} {
		b.Run(fmt.Sprint(plies), func(b *testing.B) {
			line := "startpos moves" + strings.Repeat(" g1f3 g8f6 f3g1 f6g8", plies/4)
			known, err := rules.ParseGame(line, nil)
			require.NoError(b, err)
			for line += " e2e4"; b.Loop(); {
				game, err := rules.ParseGame(line, known)
				require.NoError(b, err)
				require.True(b, game.Extends(known))
			}
		})
	}
}
