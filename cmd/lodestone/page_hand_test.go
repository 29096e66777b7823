package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// touches taps squares with the simulated hand, each once the last has been felt.
func (b *browser) touches(names ...string) {
	b.t.Helper()
	for _, name := range names {
		filled := b.count(".felt")
		b.click(square(name))
		b.until(`document.querySelectorAll(".felt").length !== %d`, filled)
	}
}

func (b *browser) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, `document.querySelectorAll(%q).length`, selector)
}

func TestPiecesAreHandedBackAndMistakesExplainedOnThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		b.servePage("bin", "[sensors]\nname = \"sim\"")
		b.newGame("hand", "hand", "fen", "4k3/8/8/b7/8/8/3N4/4K2R w -")
		b.await("#caption", "move a white piece")
		b.touches("d2", "b3")
		b.await("#remarks", "d2b3 is illegal: your king would be in check")
		b.await("#activity", "At rest")
		b.shoot("illegal")
		b.touches("a5", "h1", "a5")
		b.await("#prompt", "h1a5 is illegal")
		assert.Equal(t, 2, b.count(".wanted"), "the rook, and the bishop that it took")
		b.shoot("illegal-capture")
		b.touches("a5", "h1", "a5")
		b.awaitGone("#prompting")
		b.touches("e1", "g1", "h1", "f1")
		b.await("#prompt", "you may not castle")
		b.shoot("illegal-castling")
		b.touches("f1", "h1", "g1", "e1")
		b.awaitGone("#prompting")

		b.newGame("hand", "engine", "fen", "startpos")
		b.until(`document.querySelectorAll(".wanted").length === 27`)
		b.shoot("wanted")
		assert.Less(t, b.box("#fault").Height, 130.0)
		table := b.box("#table")
		b.touches("a2", "b2")
		b.until(`document.querySelectorAll(".wanted").length === 25`)
		assert.Zero(t, b.count(".differs"), "a right piece is no error")
		b.touches("c4")
		b.await(".differs", "")
		b.shoot("misplaced")
		assert.Equal(t, table, b.box("#table"), "the board stays where it is")
		b.touches("c4", "c2")
		b.awaitGone(".differs")
		b.shoot("handed")
	})
}
