package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/machine/config"
)

func TestTwoPeoplePlayOnThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		u, server, address := b.servePage("lanes", "")
		b.click("#new-game")
		b.submit(`[name="clock"]`, "soon")
		b.await("#toast", "as in 10+5")
		b.shoot("new-game")
		b.click(`#game-dialog [value=""]`)
		b.newGame("page", "page", "clock", "10+5")
		b.awaitGone("#toast")
		b.until(`/^\d:\d\d$/.test(document.querySelector("#near .clock.running")?.textContent)`)

		b.click(square("e2"))
		e4 := b.box(square("e4"))
		assert.GreaterOrEqual(t, e4.Width, 44.0)
		b.press([2]float64{e4.X + e4.Width/2, e4.Y + 0.9*e4.Height})
		b.await("#moves", "e4")
		b.drag("e7", "e5")
		b.await("#moves", "e5")
		b.do(chromedp.KeyEvent(kb.Tab), chromedp.Focus(chromedp.CSS("#table")))
		b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowDown + "\r" + strings.Repeat(kb.ArrowLeft+kb.ArrowUp, 3) + "\r"))
		b.await("#moves", "Bc4")
		b.submit("#move", "Nc6")
		b.move("g1", "f3")
		b.move("g8", "f6")
		b.move("e1", "h1")
		b.await("#moves", "O-O")
		b.move("f6", "e4")
		b.move("c4", "f7")
		b.await(`.check[data-on="e8"]`, "")
		b.await("#caption", "black is in check")
		b.shoot("check")

		b.click("#flip")
		u.must("stop")
		server.finish()
		b.await("#activity", "Reconnecting")
		b.await("#magnet", "Magnet unknown")
		u.serveView(viewFlag(address), "--time-scale=0")
		b.await("#held", "The clocks wait")
		b.open(address)
		b.await(`#near[data-side="black"]`, "")
		b.click("#start-clock")
		b.await("#near .clock.running", "")
		b.drag("e8", "f7")
		b.await("#moves", "Kxf7")

		b.click("#resign", `#resigner [value="white"]`)
		b.await("#caption", "White resigns: black wins")
		b.await("#result", "0–1")
		b.newGame("page", "hand")
		b.click("#draw", `#confirm [value="yes"]`)
		b.await("#result", "½–½")
		b.click("#open-library")
		b.await("#games li:last-child", "0-1")
		b.shoot("kept")
		const download = "fetch(document.querySelector(%q).href).then((reply) => reply.text())"
		assert.Equal(t, u.must("games", "--pgn"), evaluate[string](b, download, "#download-all"))
		assert.Equal(t, u.must("games", "--pgn", "1"), evaluate[string](b, download, "#games li:last-child a"))
		b.click("#games li:last-child button")
		b.await("#result", "0–1")
		b.await("#moves .current", "Kxf7")
	})
}

func TestAVisitorPlaysTheEngineAndSetsPositionsUp(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		u, _, _ := b.servePage("compact", "")
		b.move("e2", "e4")
		b.await("#moves .black", "")
		b.click("#takeback")
		b.awaitGone("#moves li")
		b.click("#swap")
		b.await("#caption", "pick a black piece")
		b.click("#takeback")
		b.submit("#fen", "4k3/8/8/8/8/8/8/4K3 yes")
		b.await("#toast", "yes") // by now the takeback is done, though the page may look as it did before
		eventually(t, "the engine moves again", func() bool { return u.gameStatus().Ply == 1 })
		b.await("#caption", "pick a black piece")
		b.await(`#near[data-side="black"]`, "")

		b.submit("#fen", "https://lichess.org/editor/3qk3/8/8/8/8/8/p7/4K3_b_KQ_-_0_30")
		b.click(answerYes)
		b.await("#toast.note", "astling")
		b.move("a2", "a1")
		b.await(`#promotion[data-side="black"]`, "")
		b.shoot("promotion")
		b.click(`#promotion [value=""]`)
		b.move("a2", "a1")
		b.click(`#promotion [value="q"]`)
		b.await("#moves", "30...a1=Q+")
		b.await(`.stand-in[data-on="a1"] [href="#queen"]`, "")
		b.await("#remarks", "A pawn stands in for the black queen on a1")
		b.shoot("stand-in")

		b.newGame("hand", "hand", "fen", "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1")
		b.move("e4", "d5")
		b.await("#tasks", "Put the black pawn that left the board on slot")
		b.click("#dismiss")
		b.awaitGone("#notes")

		b.click("#by-hand", `#confirm [value="yes"]`)
		eventually(t, "the pieces are assumed", func() bool { return strings.Contains(u.must("status"), rules.Start().FEN()) })
	})
}

func TestAMateIsAnnouncedOnceThePiecesShowIt(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	u, _, _ := b.serveCrawling("lanes", "15")
	u.must("assume", "7k/8/6K1/8/8/8/8/R7 w - - 0 1")
	b.move("a1", "a8")
	b.await("#caption", "Making the move")
	b.click("#by-hand", `#confirm [value="yes"]`)
	b.await("#toast", "the board is moving")
	b.await("#magnet", "Magnet on")
	b.click("#halt")
	b.await("#instruction", "put the white rook on a8")
	b.await("#caption", "Waiting for the board")
	b.click("#resume")
	b.await("#caption", "Checkmate: white wins")
	b.click("#reset")
	b.await("#caption", "Setting up")
	b.awaitGone(".movable")
}

func TestAReplayIsChosenSteppedAndPlayedOn(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		u, _, _ := b.servePage("lanes", "")
		b.click("#open-library")
		b.paste("#pgn", "1. e5")
		b.click("#read-pgn", "#games button")
		b.await("#toast", "move 1")

		file := filepath.Join(u.dir, "games.pgn")
		long := "1. d4 d5 " + strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 30) + "c4 Ke3 *"
		require.NoError(t, os.WriteFile(file, []byte("[White \"A\"]\n\n1. e4 *\n\n[White \"<b>R\xe9ti\"]\n\n"+long), 0o600))
		b.do(chromedp.SetUploadFiles(chromedp.CSS("#pgn-file"), []string{file}))
		b.await("#games li:last-child", "<b>Réti")
		b.click("#games li:last-child button")
		b.await("#toast.note", "the replay stops at game 2")
		b.await("#caption", "The replay has ended")
		b.await("#moves .current", "c4")
		b.shoot("replay")

		b.until(`document.querySelector("#moves").scrollTop > 100`)
		evaluate[bool](b, `new Promise((done) => { const list = document.querySelector("#moves"); list.addEventListener("scroll", () => done(true)); list.scrollTop = 0; })`)
		b.click("#back")
		b.await("#moves .current", "Ng8")
		assert.Zero(t, evaluate[float64](b, `document.querySelector("#moves").scrollTop`), "the list stays where it was scrolled")
		b.click(`#moves [data-index="0"]`)
		b.await("#moves .current", "d4")
		b.click("#forward")
		b.await("#moves .current", "d5")
		b.await("#caption", "paused")
		b.click("#play-on", "#start")
		b.move("c2", "c4")
		b.await("#moves", "2.c4")
	})
}

func TestTheBoardIsTakenFromAGUIOnlyAfterAQuestion(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	u, _, _ := b.serveCrawling("lanes", "5")
	gui := u.start()
	gui.send("position startpos")
	for move := range strings.FieldsSeq("e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Nf6 Nf3") {
		gui.send("move " + move)
	}
	b.await("#moves", "Nf3")
	b.await("#drags", "moves behind")
	b.until(`Number(document.querySelector("#time").textContent.match(/about (\d+) s/)?.[1]) > 30`)
	b.click("#reset")
	b.await("#question", "Take the board from the GUI?")
	b.click(`#confirm [value=""]`)
	b.await("#caption", "Following a GUI")
	b.click("#play-on", `#confirm [value="yes"]`, `[name="black"][value="page"]`, "#start")
	b.await("#caption", "Setting up")
	assert.Regexp(t, `game: +page against page.*\nfen: +rnb1kb1r/ppp1pppp/5n2/q7/3P4/2N2N2/`, u.must("status"))
}

func TestAQuestionGoesWithItsGame(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	u, _, _ := b.servePage("lanes", "")
	b.move("e2", "e4")
	b.await("#moves .black", "")
	b.click("#resign", `#confirm [value="yes"]`)
	b.await("#result", "0–1")
	b.until(`document.querySelector("#takeback").disabled`)
	b.newGame("page", "engine")
	b.awaitGone("#moves li")
	b.click("#resign")
	b.await("#question", "Resign")
	u.must("setup", "startpos")
	b.awaitGone("#dialogs")
}

func TestTapsStandForAHandWhileAPieceIsAskedFor(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.servePage("lanes", "[sensors]\nname = \"sim\"")
	b.newGame("hand", "hand")
	for _, move := range [][]string{{"e4", "e2", "e4"}, {"d5", "d7", "d5"}, {"exd5", "e4", "d5", "d5"}} {
		b.await("#caption", "Your move: move a")
		for _, name := range move[1:] {
			filled := evaluate[int](b, `document.querySelectorAll(".felt").length`)
			b.click(square(name))
			b.until(`document.querySelectorAll(".felt").length !== %d`, filled)
		}
		b.await("#moves", move[0])
	}
	b.click("#reset", answerYes)
	b.await("#instruction", "put back the pieces that are drawn")
	b.click(square("d7"))
	b.await("#activity", "At rest")
}

func TestEveryPresetFitsEveryScreen(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	for _, preset := range config.Presets {
		u, _, _ := b.servePage(preset, "")
		u.start().settle("position startpos moves e2e4 d7d5 e4d5 d8d5 b1c3 d5a5 d2d4 g8f6 g1f3 c8g4 h2h3 g4f3 d1f3 c7c6")
		b.await("#moves", "Qxf3")
		b.shootOnAll(preset)
		if preset == "bin" {
			b.await("#tray [aria-label='white knight']", "")
			b.click("#reset", `#confirm [value="yes"]`)
			b.await("#activity", "Waiting for you")
			b.await("#tray .doubt", "")
			b.await(".asked", "")
			b.shootOnAll("handover")
		}
	}
}

func TestMovesByHandOnSimulatedSensors(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		u, _, _ := b.servePage("lanes", "[sensors]\nname = \"sim\"\nconfirm = true")
		b.newGame("hand", "hand", "fen", "7k/P6p/8/2p1p3/3P4/8/8/4K3 w - - 0 1")
		b.await("#caption", "move a white piece")
		b.until(`document.querySelectorAll(".felt").length === 7`)

		b.click(square("d4"))
		b.await("#felt", "Not as recorded: d4")
		b.await(".piece.lifted", "")
		b.await("#candidates", "dxe5")
		b.shoot("ambiguous")
		b.click("#touching", square("e5"))
		b.await("#moves", "dxe5")

		b.click("#touching")
		b.drag("h7", "h6")
		b.await("#confirm-move", "Confirm h6")
		b.shoot("confirm")
		b.click("#confirm-move", `#promoting [value="knight"]`)
		b.await(`#promoting [value="knight"][aria-pressed="true"]`, "")
		b.click(square("a7"), square("a8"), "#confirm-move")
		b.await("#moves", "a8=N")

		log := evaluate[string](b, `fetch(document.querySelector("#sensor-log").href).then((reply) => reply.text())`)
		assert.Contains(t, u.run(log, "recognise").stdout, "ambiguous d4c5 d4e5")

		u.must("assume", "startpos")
		b.click("#new-game", "#turned", `[name="white"][value="page"]`, `[name="black"][value="hand"]`, "#start")
		b.await("#table.flipped", "")
		b.await("#caption", "pick a white piece")
		b.submit("#move", "e4")
		b.await("#caption", "move a black piece")
		b.drag("c7", "c5")
		b.click("#confirm-move")
		b.await("#moves", "e4c5")
		b.shoot("turned")
		assert.Contains(t, u.must("status"), "board RNBKQBNR/PPP1PPPP/8/3P4/5p2/8/ppppp1pp/rnbkqbnr")
		b.click("#by-hand")
		b.await("#confirm", "turned round as before")
	})
}
