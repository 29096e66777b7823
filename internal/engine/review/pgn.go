package review

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"lodestone/internal/chess/opening"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/uci"
)

// glyphs are PGN's numbers for ?!, ? and ??.
var glyphs = [...]int{Inaccuracy: 6, Mistake: 2, Blunder: 4}

// WritePGN writes the game under its tags, with each score as a %eval, and each better line as a variation.
func (r *Review) WritePGN(w io.Writer, tags map[string]string) error {
	var all []pgn.Tag
	if named, ok := opening.Of(r.Game); ok { // first, so that the game's own outrank them
		all = []pgn.Tag{{Name: "ECO", Value: named.Code}, {Name: "Opening", Value: named.Name}}
	}
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		all = append(all, pgn.Tag{Name: name, Value: tags[name]})
	}
	all = append(all, pgn.Tag{Name: "Annotator", Value: "Lodestone, with " + r.Engine})
	result := tags["Result"]
	if !slices.Contains([]string{"1-0", "0-1", "1/2-1/2"}, result) {
		result = r.Game.Outcome().Result()
	}
	var annotations []pgn.Annotation
	for _, m := range r.Moves {
		annotations = append(annotations, pgn.Annotation{Glyph: glyphs[m.Judgement], Comment: m.comment(), Variation: m.Better})
	}
	return pgn.Write(w, all, r.Game, result, annotations...)
}

func (m Move) comment() (text string) {
	if _, after := m.ForWhite(); m.After != uci.Checkmate {
		text = fmt.Sprintf("[%%eval %v]", after)
	}
	if name := m.Judgement.String(); m.Judgement != Sound {
		text += fmt.Sprintf(" %s%s. %s was best.", strings.ToUpper(name[:1]), name[1:], m.BetterName())
	}
	return text
}
