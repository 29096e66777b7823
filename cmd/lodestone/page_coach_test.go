package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCoachHelpsAndReviewsOnThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		b.servePage("lanes", "")
		b.newGame("page", "engine", "fen", "6k1/1p3ppp/8/8/8/8/1r3PPP/R5K1 w")
		buttons := func() (places []box) { // within the page, wherever that is scrolled
			return evaluate[[]box](b, `["#takeback", "#new-game"].map((id) => document.querySelector(id)).map((e) => ({x: e.offsetLeft, y: e.offsetTop}))`)
		}
		b.await("#hint", "")
		before := buttons()
		b.click("#guard", "#hint")
		b.await(`.hinted[data-on="a1"]`, "")
		assert.Equal(t, before, buttons(), "a hint shifts no button")
		b.shoot("hint")
		b.move("a1", "a3")
		b.await("#blunder", "allows a mate")
		assert.Equal(t, before, buttons(), "nor does a warning")
		b.shoot("blunder")
		b.click("#keep-move")
		b.await("#open-review", "")
		assert.Equal(t, before, buttons(), "nor does the end")
		b.click("#open-review")
		b.await("#review-move", "1. Ra3 (#-1) is a blunder: Ra8# was best")
		b.await("#review-graph circle.blunder", "")
		b.await("#review-sides", "black: accuracy 100%")
		b.shoot("review")
		assert.True(t, b.inView("#review-pgn"))
		graph := b.box("#review-graph")
		b.press([2]float64{graph.X + graph.Width - 5, graph.Y + 20})
		b.await("#review-move", "1... Rb1#")

		b.click(`[data-again="white"]`)
		b.awaitGone("#dialogs")
		b.await("aside", "Find a better move")
		b.shoot("mistake")

		b.click("#open-library")
		b.await("#games", "Player")
		b.paste("#pgn", `[White "Ada"][FEN "7k/8/5K2/8/8/8/8/6Q1 w"] 1. Qg6`)
		b.click("#read-pgn")
		b.await("#games", "Ada")
		b.shoot("pasted")
		b.click("#games .review")
		b.await("#review-move", "Qg7# was best")
	})
}
