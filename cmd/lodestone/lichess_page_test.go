package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/fakelichess"
)

func TestChallengesOffersAndCutsOnThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		server := fakelichess.New(fakelichess.Options{})
		u, _, _ := b.servePage("lanes", fmt.Sprintf("[lichess]\nurl = %q", server.Listen(t)))
		u.write("lichess-token", fakelichess.Token)
		b.until(`document.querySelector("#lichess-sign-in").hidden`)
		ask := func(kind, field, text string) {
			b.click("#open-lichess")
			evaluate[bool](b, `((e) => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector('#lichess-form [name="kind"]'))`, kind)
			if field != "" {
				b.paste(`#lichess-form [name="`+field+`"]`, text)
			}
			b.click("#lichess-start")
		}
		ask("game", "id", "mistyped")
		b.await("#lichess-outcome", `no game "mistyped"`)
		id := server.Challenge(fakelichess.GameOptions{Time: time.Hour})
		b.await("#lichess-waiting", "challenges you")
		b.shoot("lichess-challenge")
		assert.True(t, b.inView("#lichess-waiting button:last-child"))
		b.click("#lichess-waiting button:last-child")
		b.await("#far .name", fakelichess.OpponentName)
		b.awaitGone("#lichess-outcome")

		exchange := func(from, to, reply string) {
			b.move(from, to)
			require.Eventually(t, func() bool { return server.Game(id).Play(reply) == nil }, hangLimit, 10*time.Millisecond)
		}
		exchange("e2", "e4", "e7e5")
		g := server.Game(id)
		exchange("d2", "d4", "d7d5")
		g.OfferTakeback()
		x, y := b.reach("#lichess-grant")
		b.shoot("lichess-offer")
		b.click("#lichess-grant")
		b.press([2]float64{x, y})
		b.awaitGone("#lichess-grant")
		evaluate[bool](b, `document.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"}))`)
		require.NoError(t, g.Play("d7d6"))

		b.await("#moves", "d6")
		server.SetDown(true)
		b.move("g1", "f3")
		b.await("#lichess-notes", "not known to have reached")
		b.await("#near .clock.running", "")
		b.shoot("lichess-cut")
		assert.Equal(t, 1, strings.Count(evaluate[string](b, `document.querySelector("#lichess").innerText`), "Reconnecting"))
		server.SetDown(false)
		b.awaitGone("#lichess-notes")
		assert.Len(t, server.Requests("takeback/yes"), 1)

		eventually(t, "it listens again", func() bool { return server.Streams(fakelichess.Events) == 1 })
		g.Say("good game")
		g.Resign()
		b.await("#result", "1–0")
		b.await("#lichess-chat", "good game")
		g.OfferRematch()
		b.await("#lichess-waiting", "offers a rematch")
		b.shoot("lichess-over")
		b.click("#lichess-waiting button")
		b.awaitGone("#lichess-waiting button") // or the next press could decline the rematch again
		require.NoError(t, server.Command("challenge"))
		b.await("#lichess-waiting", "no clock")
		b.awaitGone("#lichess-chat")
		b.click("#lichess-waiting button")
		b.awaitGone("#lichess")

		ask("computer", "clock", "None")
		b.await("#far .name", "Lichess computer")
		b.click("#lichess-abort", `#confirm [value="yes"]`)
		b.await("#caption", "aborted")

		shown := server.StartGame(fakelichess.GameOptions{Time: time.Hour, Others: true, FEN: "4k3/8/8/8/8/8/4P3/4K3 w - - 0 41"})
		server.Feature(shown)
		ask("tv", "", "")
		b.await("#far .clock", "1:00:00")
		require.NoError(t, shown.PlayElsewhere("e2e4"))
		b.await("#moves", "41")
		b.shoot("lichess-tv")
	})
}
