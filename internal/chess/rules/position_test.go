package rules

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/physical"
)

func mustFEN(t *testing.T, fen string) Position {
	t.Helper()
	p, err := ParseFEN(fen)
	require.NoError(t, err)
	return p
}

func perft(p Position, depth int) int {
	moves := p.Moves()
	if depth == 1 {
		return len(moves)
	}
	total := 0
	for _, m := range moves {
		total += perft(p.After(m), depth-1)
	}
	return total
}

// The counts are the published ones for these well-known test positions.
func TestPerft(t *testing.T) {
	for fen, count := range map[string]int{
		Start().FEN(): 8902,
		"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -": 97862,
		"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -":                            2812,
		"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": 9467,
		"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8":        62379,
	} {
		t.Run(fen, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, count, perft(mustFEN(t, fen), 3))
		})
	}
}

func TestGainsAgreeWithTheLibrary(t *testing.T) {
	for seed := range uint64(6) {
		for _, game := range RandomGame(rand.New(rand.NewPCG(seed, 3)), 250).Since(0) {
			p := game.Position()
			want := slices.DeleteFunc(p.Moves(), func(m Move) bool {
				return m.Promotion != physical.Queen && (m.Promotion != physical.Unknown || p.placement[m.To] == physical.NoPiece)
			})
			require.ElementsMatch(t, want, p.Gains(), p.FEN())
		}
	}
}

func TestUnderPromotionDoesNotCheckLikeAQueen(t *testing.T) {
	_, err := ParseGame("fen 4k2r/P7/8/8/8/8/8/4K3 w k - 0 1 moves a7a8n e8g8", nil)
	require.NoError(t, err)

	game, err := ParseGame("fen k7/2P5/1K6/8/8/8/7B/8 w - - 0 1 moves c7c8n", nil)
	require.NoError(t, err)
	assert.Empty(t, game.Position().Moves())
	assert.False(t, game.Position().InCheck(), "stalemate")
}

func TestLeadCountsMaterialInPawns(t *testing.T) {
	p := mustFEN(t, "1nb1k3/p7/8/8/8/8/8/R2QK3 w")
	assert.Equal(t, 7, p.Lead(physical.White))
	assert.Equal(t, -7, p.Lead(physical.Black))
}
