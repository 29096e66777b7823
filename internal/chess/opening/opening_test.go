package opening

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

func TestOpeningsAreNamed(t *testing.T) {
	for moves, want := range map[string]Opening{
		"startpos":                 {},
		"startpos moves e2e4 c7c5": {"B20", "Sicilian Defense"},
		"startpos moves e2e4 c7c5 a2a4 h7h5 a1a3":           {"B20", "Sicilian Defense: Myers Attack"},
		"startpos moves e2e4 e7e5 g1f3 b8c6 f1b5":           {"C60", "Ruy Lopez"},
		"startpos moves g1f3 b8c6 e2e4 e7e5 f1b5":           {"C60", "Ruy Lopez"},
		"startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 g8f6 e1g1": {"C65", "Ruy Lopez: Berlin Defense"},
		"fen 4k3/8/8/8/8/8/4P3/4K3 w moves e2e4":            {},
	} {
		game, err := rules.ParseGame(moves, nil)
		require.NoError(t, err)
		named, ok := Of(game)
		assert.Equal(t, want, named, moves)
		assert.Equal(t, want != Opening{}, ok, moves)
	}
	assert.Greater(t, len(book()), 3000)
}
