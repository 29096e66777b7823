package announce

// Words for the ear.

import (
	"regexp"
	"strconv"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/words"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

// spokenMove says "knight f3", "rook a1 takes d1" or "pawn e8, promotes to queen".
func spokenMove(position rules.Position, move rules.Move) string {
	san := strings.TrimRight(position.SAN(move), "+#")
	switch first := san[0]; {
	case first == 'O':
		return forEar(san)
	case len(san) == 2:
		return "pawn " + san
	case first >= 'a' && !strings.Contains(san, "x"):
		return "pawn " + san[:2] + ", promotes to " + move.Promotion.String()
	case first >= 'a' && position.Placement()[move.To] == physical.NoPiece:
		return forEar(san) + ", en passant"
	case first < 'a' && len(strings.ReplaceAll(san, "x", "")) > len("Nf3"): // a file alone is hard to hear
		return forEar(san[:1] + move.From.String() + strings.TrimLeft(san[1:len(san)-2], "abcdefgh12345678") + move.To.String())
	}
	return forEar(san)
}

// notation matches a move in SAN or UCI, and also a bare square.
var notation = regexp.MustCompile(`\b(?:O-O(?:-O)?\b|([KQRBN]?)([a-h]?[1-8]?)(x?)([a-h][1-8])(?:=?([QRBNqrbn]))?\b)([+#]?)`)

// forEar spells out the moves in a text, and makes it one line of a bounded length.
func forEar(text string) string {
	const maxCharacters = 300
	return notation.ReplaceAllStringFunc(textfile.Excerpt(text, maxCharacters), func(move string) string {
		parts := notation.FindStringSubmatch(move)
		piece, from, takes, to, promotion, check := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
		var spoken []string
		switch {
		case strings.HasPrefix(move, "O-O-O"):
			spoken = []string{"castles queenside"}
		case strings.HasPrefix(move, "O-O"):
			spoken = []string{"castles kingside"}
		case piece != "":
			spoken = []string{physical.Piece(piece[0]).Kind().String(), from}
		case len(from) == 1 && takes != "":
			spoken = []string{"pawn"}
		default:
			spoken = []string{from}
		}
		if takes != "" {
			spoken = append(spoken, "takes")
		} else if from != "" {
			spoken = append(spoken, "to")
		}
		text := join(append(spoken, to))
		if promotion != "" {
			text += ", promotes to " + physical.Piece(promotion[0]).Kind().String()
		}
		return text + map[string]string{"+": ", check", "#": ", checkmate"}[check]
	})
}

func sentence(text string) string { return words.Capital(strings.TrimSuffix(text, ".")) + "." }

func list(items []string) string { return words.List(items, " and ") }

// listClauses is list with a pause before the last item, for items that may hold an "and" themselves.
func listClauses(items []string) string { return words.List(items, ", and ") }

// number spells small counts out, so that they do not read as part of a square.
func number(count int) string {
	if names := strings.Fields("no one two three four five six seven eight nine ten"); count < len(names) {
		return names[count]
	}
	return strconv.Itoa(count)
}
