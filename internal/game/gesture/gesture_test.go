package gesture

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/physical"
)

// play starts from the start position. In a script, a square is lifted or filled, and a duration passes. It returns the
// pieces of each hold.
func play(t *testing.T, script string) (h History, holds string) {
	t.Helper()
	now, filled := time.Unix(0, 0), Start
	h.Feel(now, filled)
	for word := range strings.FieldsSeq("1m " + script) {
		if pause, err := time.ParseDuration(word); err == nil {
			now = now.Add(pause)
			continue
		}
		square, err := physical.ParseSquare(word)
		require.NoError(t, err)
		filled ^= 1 << square
		holds += string(h.Feel(now, filled).Squares.Pieces(physical.StartPlacement()))
	}
	return h, holds
}

func TestAHoldIsToldFromAnAdjustmentAFallAndAMove(t *testing.T) {
	for script, want := range map[string]string{
		"e8 1s e8":                            "k",
		"e8 900ms e8":                         "",
		"e8 6s e8":                            "",
		"e1 400ms e8 2s e1 400ms e8":          "Kk",
		"e8 1s e8 5ms e8 5ms e8":              "k", // the switch bounces
		"e8 500ms e8 5ms e8 600ms e8":         "k",
		"e8 2s e1 300ms e1 300ms e8":          "", // the other was only knocked
		"e1 e8 d8 2s e1 300ms e8 300ms d8":    "",
		"e8 1s e6 1s e6 1s e8":                "",
		"e1 e8 1m e1 1s e8":                   "",
		"d1 1m e8 1s e8":                      "k", // the queen is left off
		"e2 300ms e4 1s e8 1s e8 1s e8 1s e8": "kk",
	} {
		_, holds := play(t, script)
		assert.Equal(t, want, holds, script)
	}
}

func TestAnOpeningIsMadeByThePieceThatWasLiftedLast(t *testing.T) {
	for script, want := range map[string]string{
		"e2 1s e4":                   "e2e4 ",
		"d1 1s e2 1s e3 1s e3 1s e4": "e2e4 Q",
		"e2 1s d1 1s e4":             "d1e4 P",
		"d1 1s e2":                   "",
		"d1 1m d1 1s e4":             "",
		"e1 1s e2 1s e4":             "",
		"e2 1s e4 1s e7 1s e5":       "",
	} {
		h, _ := play(t, script)
		var got string
		if o, ok := h.Opening(); ok {
			got = o.From.String() + o.To.String() + " " + string((^o.Before).Pieces(physical.StartPlacement()))
		}
		assert.Equal(t, want, got, script)
	}
}
