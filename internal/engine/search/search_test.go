package search_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine/search"
)

func best(ctx context.Context, t *testing.T, fen string, depth int) uci.Info {
	t.Helper()
	position, err := rules.ParseFEN(fen)
	require.NoError(t, err)
	return search.Best(ctx, rules.NewGame(position), search.Limits{Depth: depth}, func(uci.Info) {})
}

func TestItFindsShortMates(t *testing.T) {
	for fen, moves := range map[string]int{
		"6k1/5ppp/8/8/8/8/8/R3K3 w":       1,
		"7k/8/5K2/8/8/8/8/R7 w":           2,
		"r6k/6pp/7N/8/2Q5/8/8/6K1 w":      2,
		"7k/8/6K1/8/8/8/8/R7 b":           -1,
		"8/7k/8/8/8/8/R7/1R4K1 w - - 0 1": 3,
	} {
		assert.Equal(t, fmt.Sprint("#", moves), best(t.Context(), t, fen, 5).Score.String(), fen)
	}
}

func TestItSeesARecapture(t *testing.T) {
	result := best(t.Context(), t, "4k3/8/2p5/3p4/6n1/8/8/3QK3 w", 1)
	assert.Equal(t, "d1g4", result.Moves[0].String())
	assert.Greater(t, result.Score, uci.Score(500))
}

func TestItMovesEvenWithNoTime(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Contains(t, rules.Start().Moves(), best(ctx, t, rules.Start().FEN(), 0).Moves[0])
}
