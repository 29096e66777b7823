package pgn

import (
	"cmp"
	"strings"
)

// Score returns 1-0, 0-1 or 1/2-1/2, from the Result tag or else the end of the moves. It is empty for a game with none.
func (g *Game) Score() string { return cmp.Or(score(g.Tags["Result"]), score(g.closing)) }

func score(text string) string {
	switch text = withHyphens(text); {
	case !result.MatchString(text), strings.HasPrefix(text, "*"), strings.HasPrefix(text, "0:0"):
		return ""
	case strings.HasPrefix(text, "1-0"), strings.HasPrefix(text, "0-1"):
		return text[:3]
	}
	return "1/2-1/2"
}
