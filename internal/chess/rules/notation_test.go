package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

const (
	castlingReady  = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"
	promotionReady = "3r3k/4P3/8/8/8/8/8/K7 w - -"
	enPassantReady = "7k/8/8/3pP3/8/8/8/K7 w - d6"
	threeQueens    = "8/8/1k6/8/4Q2Q/8/8/K6Q w - -"
	pawnAndBishop  = "7k/8/8/8/2p5/1P1B4/8/K7 w - -"
	twoBishops     = "7k/8/8/4p3/3B4/8/1Q1B4/K7 w - -"
)

func setupOf(t testing.TB, text string) rules.Position {
	t.Helper()
	position, err := rules.ParseSetup(text)
	require.NoError(t, err)
	return position
}

func TestParseMoveReadsEverySpelling(t *testing.T) {
	for _, c := range []struct{ position, uci, san, others string }{
		{"startpos", "e2e4", "e4", "E2E4 e2-e4 e2–e4 Pe4 ♙e4 e4!? e4+/= e4±"},
		{"startpos", "g1f3", "Nf3", "nf3 Ng1f3 Ng1-f3 g1-f3 Ngf3 N1f3 ♘f3 ♞\ufe0ff3"},
		{"startpos", "b1c3", "Nc3", "B1C3"},
		{castlingReady, "e1g1", "O-O", "0-0 o-o OO 0–0 O-O! Ke1-g1 e1h1 Ke1-h1"},
		{castlingReady, "e1c1", "O-O-O", "0-0-0 OOO e1a1"},
		{"6k1/8/8/8/8/8/K7/4R3 w - -", "e1h1", "Rh1", "Re1h1"},
		{castlingReady, "a1a8", "Rxa8+", "Ra8 R:a8 Ra8: R×a8 RXa8 Ra1xa8++"},
		{promotionReady, "e7e8q", "e8=Q+", "e8Q e8q e8(Q) e8/Q e8=♕ e7-e8Q e7e8Q"},
		{promotionReady, "e7d8b", "exd8=B", "ed8B exd8b e7xd8=B"},
		{enPassantReady, "e5d6", "exd6", "exd6e.p. exd6ep exd6e.p.+ exd6+e.p. ed6 e5xd6"},
		{threeQueens, "h4e1", "Qh4e1", "Qh4-e1"},
		{threeQueens, "e4e1", "Qee1", "Qe4e1"},
		{threeQueens, "h1e1", "Q1e1", "Qh1e1"},
		{pawnAndBishop, "b3c4", "bxc4", "bc4"},
		{pawnAndBishop, "d3c4", "Bxc4", "Bc4"},
		{twoBishops, "d2c3", "B2c3", "Bd2c3"},
		{twoBishops, "b2c3", "Qc3", "B2C3"},
		{"4r2k/8/8/8/8/8/4N3/1N2K3 w - -", "b1c3", "Nc3", "Nbc3"}, // the other knight is pinned
		{"6k1/5ppp/8/8/8/8/8/R3K3 w - -", "a1a8", "Ra8#", "Ra8+"},
	} {
		position := setupOf(t, c.position)
		for _, text := range append(strings.Fields(c.others), c.uci, c.san) {
			move, err := position.ParseMove(text)
			require.NoError(t, err)
			assert.Equal(t, c.uci, move.String(), text)
			assert.Equal(t, c.san, position.SAN(move), text)
			assert.True(t, rules.IsMoveText(text), text)
		}
	}
}

func TestParseMoveNeverGuesses(t *testing.T) {
	for _, c := range []struct{ position, text, want string }{
		{"startpos", "", `"" is not a move`},
		{"startpos", "Sf3", `"Sf3" is not a move`},
		{"startpos", "e2m3", `"e2m3" is not a move`},
		{"startpos", "e5", "illegal move e5 for white"},
		{"startpos", "Nxf3", "illegal move Nxf3 for white"},
		{"startpos", "Bg1f3", "illegal move Bg1f3 for white"},
		{"startpos", "B1c3", "illegal move B1c3 for white"},
		{"startpos", "e4=Q", "illegal move e4=Q for white"},
		{"startpos", "O-O", "illegal move O-O for white"},
		{"startpos", "e2e5", "the white pawn on e2 has no legal move to e5"},
		{castlingReady, "Kg1", "illegal move Kg1 for white"},
		{"4k3/8/8/8/8/8/8/5K1R w - -", "f1h1", "Chess960"},
		{"4k3/8/8/8/8/8/8/4K2R w - -", "e1h1", "illegal move e1h1"},
		{enPassantReady, "d6", "illegal move d6 for white"},
		{promotionReady, "e7e8", "a promotion must name its piece"},
		{promotionReady, "e8", "ambiguous move e8: it could be e8=Q+ or "},
		{threeQueens, "Qhe1", "ambiguous move Qhe1: it could be Q1e1 or Qh4e1"},
	} {
		_, err := setupOf(t, c.position).ParseMove(c.text)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestEveryLegalMoveSurvivesItsSAN(t *testing.T) {
	t.Parallel()
	for _, position := range append(specialPositions(t), somePositions(4)...) {
		for _, move := range position.Moves() {
			read, err := position.ParseMove(position.SAN(move))
			require.NoError(t, err, position.FEN())
			require.Equal(t, move, read, position.FEN())
		}
	}
}

func TestPassGivesTheOtherSideTheMove(t *testing.T) {
	before := setupOf(t, enPassantReady+" 0 12")
	after, err := before.Pass()
	require.NoError(t, err)
	assert.Equal(t, "7k/8/8/3pP3/8/8/8/K7 b - - 1 12", after.FEN())
	assert.Equal(t, "12. 12...", before.MoveNumber()+" "+after.MoveNumber())

	_, err = setupOf(t, "4r2k/8/8/8/8/8/8/4K3 w - -").Pass()
	assert.ErrorContains(t, err, "in check")
}

func BenchmarkParseMove(b *testing.B) {
	position := setupOf(b, "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N2/PP1P1PPP/RNBQR1K1 w - -")
	for b.Loop() {
		_, _ = position.ParseMove("Nxe5")
	}
}
