package pgn_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
)

func TestAListReadsNoFurtherThanItShows(t *testing.T) {
	text := strings.Repeat("[Event \"A\"]\n\n1. e4 e5 2. Ke3 *\n\n", 5000)
	games, more, err := pgn.List(io.MultiReader(strings.NewReader(text), iotest.ErrReader(assert.AnError)), 3)
	require.NoError(t, err)
	assert.True(t, more)
	require.Len(t, games, 3)
	assert.NoError(t, games[2].Err, "no move is played")

	games, more, err = pgn.List(strings.NewReader("1. e4 * 1. d4 *"), 2)
	require.NoError(t, err)
	assert.False(t, more)
	assert.Len(t, games, 2)
}

func TestAGameIsNamedByItsChapterOrEvent(t *testing.T) {
	for tags, want := range map[string]string{
		`[Event "Cup"][ChapterName "Bird"]`: "Bird", `[Event "Mine: Bird"]`: "Mine: Bird", `[Event "?"][StudyName "Mine"]`: "Mine", `[Event "?"]`: "",
	} {
		games, _, err := pgn.List(strings.NewReader(tags+" 1. f4 *"), 1)
		require.NoError(t, err)
		assert.Equal(t, want, games[0].Name())
	}
}

func TestAnnotatorsSymbolsAreNoPartOfAMove(t *testing.T) {
	for mark := range strings.FieldsSeq("??±→ ↑ ↑↑ ⇆ ⨀ ⊕ =∞ ∆ Δ ○ ⟳ ⇔ ⊥ +− ⩱ ² µ -> <=> N !N TN N→ →N !?□⨀N↑ ⬆️") {
		for _, space := range []string{"", " "} {
			text := strings.ReplaceAll("1. e4_ e5_\n2. Nf3_ Nc6 3. Bc4 Bc5_ 4.O-O_\nNf6_ *", "_", space+mark)
			assert.Equal(t, []string{"e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 g8f6"}, read(t, text), text)
		}
	}
	const promotion = `[FEN "8/4P3/8/8/8/8/k7/4K2R w"] `
	for text, want := range map[string]string{
		promotion + "1. e8N→": "^e7e8n$", promotion + "1. e8=QN": "^e7e8q$", promotion + "1. Rh8N": "^h1h8$", promotion + "1. e8=♘↑": "^e7e8n$",
		"1. ∆e4 RR Δe5 2. >=d4 ∇d5": "^e2e4 e7e5 d2d4 d7d5$",
		"⌓1. e4 ≤e5":                "^e2e4 e7e5$", "1. e4 --→ 2. d4": "^e2e4 0000 d2d4$", "1. e4 e5 2. Sf3→ Sc6N": "^e2e4 e7e5 g1f3 b8c6$",
		"1. ♘ f3": "not a move", "1. ¤ f3": "not a move", "1. e4 \ufffdf6": "not a move",
	} {
		assert.Regexp(t, want, read(t, text)[0], text)
	}
}

func TestAStaleEnPassantSquareIsDroppedWithANote(t *testing.T) {
	for _, square := range []string{"c3", "c4", "c6", "h1"} {
		text := `[FEN "rnbqkbnr/pppppppp/8/8/2P5/8/PP1PPPPP/RNBQKBNR w KQkq ` + square + ` 0 1"] 1. g3 *`
		assert.Equal(t, []string{"g2g3"}, read(t, text))
		assert.Contains(t, notes(text), "en passant on "+square+" was dropped")
	}
	assert.Contains(t, read(t, `[FEN "4k3/8/8/3nP3/8/8/8/4K3 w - d6"] 1. exd6`)[0], "illegal move")
}

func BenchmarkList(b *testing.B) {
	var text strings.Builder
	for seed := range uint64(100) {
		text.WriteString("[Event \"Cup\"]\n[Site \"Riga\"]\n[Date \"1999.11.03\"]\n[White \"Ann\"]\n[Black \"Bob\"]\n[Result \"*\"]\n\n")
		for i, step := range rules.RandomGame(rand.New(rand.NewPCG(seed, 1)), 80).Since(0) {
			before := step.At(i).Position()
			if i%2 == 0 {
				text.WriteString(before.MoveNumber() + " ")
			}
			text.WriteString(before.SAN(step.Last()) + string(" \n"[i%13/12]))
		}
		text.WriteString("*\n\n")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		games, _, err := pgn.List(strings.NewReader(text.String()), 100)
		require.NoError(b, err)
		require.Len(b, games, 100)
	}
}
