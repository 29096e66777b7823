package pgn_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/pgn"
)

func TestTheScoreComesFromTheTagOrTheEndOfTheMoves(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 1-0": "1-0", "1. e4 0–1": "0-1", "1. e4 1:0": "1-0", "1. e4 ½-½": "1/2-1/2", "1. e4 *": "", "1. e4": "",
		"[Result \"0-1\"]\n\n1. e4": "0-1", "[Result \"?\"]\n\n1. e4 1/2-1/2": "1/2-1/2",
	} {
		g, err := pgn.NewReader(strings.NewReader(text)).Next()
		require.NoError(t, err)
		assert.Equal(t, want, g.Score(), text)
	}
}
