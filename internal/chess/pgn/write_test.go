package pgn_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
)

func TestTheExportFormat(t *testing.T) {
	game, err := rules.ParseGame("fen 4k3/8/8/8/8/8/8/4K2R b K - 0 12 moves e8d8 e1g1", nil)
	require.NoError(t, err)
	var text strings.Builder
	tags := []pgn.Tag{{Name: "Level", Value: "3"}, {Name: "White", Value: "A \"B\"\nC\\"}, {Name: "FEN", Value: "wrong"}, {Name: "Result", Value: "wrong"}}
	require.NoError(t, pgn.Write(&text, tags, game, "1-0"))
	assert.Equal(t, `[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "A \"B\" C\\"]
[Black "?"]
[Result "1-0"]
[SetUp "1"]
[FEN "4k3/8/8/8/8/8/8/4K2R b K - 0 12"]
[Level "3"]

12... Kd8 13. O-O 1-0

`, text.String())

	back, err := pgn.NewReader(strings.NewReader(text.String())).Next()
	require.NoError(t, err)
	assert.Equal(t, `A "B" C\`, back.Tags["White"])
	assert.Equal(t, game.String(), back.Played().String())
	assert.Error(t, pgn.Write(&text, nil, game, "won"))
	assert.Error(t, pgn.Write(&text, []pgn.Tag{{Name: "Two words", Value: "x"}}, game, "*"))
}

func TestRandomGamesSurviveBeingWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	var want []string
	for i := range 10 {
		game := rules.RandomGame(random, 25*i)
		require.NoError(t, pgn.Write(&text, nil, game, game.Outcome().Result()))
		want = append(want, strings.TrimPrefix(strings.TrimPrefix(game.String(), "startpos"), " moves "))
	}
	assert.Equal(t, want, read(t, text.String()))
	assert.NotRegexp(t, ".{80}", text.String())
}

func TestACommentStaysAComment(t *testing.T) {
	game, err := rules.ParseGame("startpos moves e2e4 e7e5", nil)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, pgn.Write(&text, nil, game, "", pgn.Annotation{Comment: "[%clk 0:01:00] } 1. d4\n"}))
	assert.Contains(t, text.String(), "1. e4 { [%clk 0:01:00] ) 1. d4 } 1... e5 *")
}
