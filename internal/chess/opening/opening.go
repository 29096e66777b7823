// Package opening names a game's opening, in whatever order its moves were played.
package opening

import (
	"slices"
	"strings"
	"sync"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// longestLine is more plies than any named line has.
const longestLine = 40

// Opening is a name, such as "Ruy Lopez: Exchange Variation", and its ECO code.
type Opening struct{ Code, Name string }

type key struct {
	placement physical.Placement
	turn      physical.Colour
}

func keyOf(p rules.Position) key { return key{p.Placement(), p.Turn()} }

var book = sync.OnceValue(func() map[key]Opening {
	book := map[key]Opening{}
	for _, line := range rules.NamedLines() {
		position := rules.Start()
		for text := range strings.FieldsSeq(line.Moves) {
			move, _ := rules.ParseUCI(text)
			position = position.After(position.Resolve(move))
		}
		book[keyOf(position)] = Opening{line.Code, line.Name}
	}
	return book
})

// Of returns the opening of the latest position that has a name, in a game from the start position. The first call
// reads the book, which takes a moment.
func Of(game *rules.Game) (Opening, bool) {
	if !game.At(0).Position().Same(rules.Start()) {
		return Opening{}, false
	}
	for _, step := range slices.Backward(game.At(longestLine).Since(0)) {
		if named, ok := book()[keyOf(step.Position())]; ok {
			return named, true
		}
	}
	return Opening{}, false
}
