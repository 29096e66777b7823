package rules

import (
	"regexp"
	"strings"
)

// startsWithPiece tells the bishop of BC4 from the file of B4.
var startsWithPiece = regexp.MustCompile(`^([KQRNP]|B[^1-8])`)

// FoldCase rewrites a move that a person typed with capitals for its files, such as E4 or NF3, as ParseMove reads it.
// It is not for PGN, where Cxd4 is a Spanish knight's move. Any other text is returned as it is.
func FoldCase(text string) string {
	folded := strings.ToLower(text)
	if startsWithPiece.MatchString(text) {
		folded = text[:1] + folded[1:]
	}
	if IsMoveText(text) || !IsMoveText(folded) {
		return text
	}
	return folded
}
