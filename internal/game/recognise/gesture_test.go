package recognise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKingsThatLeftBeforeAResetAreLifted(t *testing.T) {
	for _, c := range []struct{ position, before, after, want string }{
		{"startpos", "e1e4", "e8d5", "1-0"},
		{"startpos", "-e1 -e8 +e4 +d5", "1500", "1-0"},
		{"startpos moves e2e4 e7e5", "-e4 -e5 -e1 +d4", "e8d5", "1/2-1/2"},
		{"fen 8/p7/8/3k4/8/8/P4K2/8 w - - 0 1", "-f2 +e4", "8500", "1-0"},
	} {
		b := newTable(t, c.position, byHand).do(c.before)
		b.Reset(b.Game(), byHand)
		assert.Equal(t, c.want, b.do(c.after).said(), c)
	}
}

func TestTheStartPositionCountsThoughTheNextGameHasBegun(t *testing.T) {
	const game, tidy = "startpos moves e2e4 e7e5 g1f3 b8c6", "-e4 -e5 -f3 -c6 500 +e2 +e7 +g1 +b8 "
	for script, want := range map[string]string{
		"1100 -d2 300":           "start, start begun",
		"200 -d2 300 +d4 600":    "start begun",
		"200 -e8 900":            "start begun",
		"200 -d1 -e1 2000":       "",
		"200 -d1 -e1 50 +d1 900": "",
		"200 -d2 300 +d4 3000":   "start begun, differs [g1 d2 e2 f3 d4 e4 e5 c6 e7 b8]",
	} {
		assert.Equal(t, want, newTable(t, game, byHand).do(tidy+script).said(), script)
	}

	b := newTable(t, game, byHand).do(tidy)
	b.Reset(b.Game(), byHand)
	assert.Empty(t, b.do("200 -e2 2000").said(), "nobody tidied these pieces: they are being set up")
}
