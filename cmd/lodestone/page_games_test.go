package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	answerYes = `#confirm [value="yes"]`
	answerNo  = `#confirm [value=""]`
)

// The steps share a browser and a service, which cost more than all of them.
func TestNoGameOnThePageIsLostToOneTapOrTwo(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	u, _, address := b.servePage("lanes", "")
	routes := served{t, u, address}
	for _, step := range []func(*browser, served){
		aGameIsEndedOnlyAfterAQuestionAndTakenUpAgain, theLevelLastsAndIsShown, aDoubleClickActsOnce, theBoardFacesTheMover,
		thePromotionDialogGoesWhenTheGameEnds, aTakebackSetsTheClockBack, aReplayEndsInItsOwnResult,
		nobodyLosesToASideThatCannotMate, aResetLeavesNoNoteOrEmptyGame, aGUIIsNamedOnlyWhileItIsThere,
	} {
		step(b, routes)
	}
}

func aGameIsEndedOnlyAfterAQuestionAndTakenUpAgain(b *browser, _ served) {
	b.newGame("page", "page", "whiteName", "<b>Ann", "blackName", "Bö", "clock", "10+5")
	b.await("#near .name", "<b>Ann")
	b.submit("#move", "E4")
	b.await("#moves", "e4")
	b.move("e7", "e5")
	b.move("g1", "f3")
	b.await("#moves", "Nf3")
	for _, c := range []struct {
		presses []string
		asks    string
	}{
		{[]string{"#reset"}, "End this game?"}, {[]string{"#open-library", "#games button"}, "End this game?"},
		{[]string{"#by-hand"}, "take it up again"}, {[]string{"#swap"}, "Hand a side to the engine?"}, {[]string{"#watch"}, "Let the engine play"},
	} {
		b.click(c.presses...)
		b.await("#confirm", c.asks)
		b.click(answerNo)
	}
	b.await("#far .name", "Bö")
	b.click("#reset", answerYes)
	b.awaitGone("#moves li")
	b.click("#open-library")
	b.await("#games li", "<b>Ann – Bö")
	b.await("#games li", "2 moves · unfinished")
	b.until(`document.activeElement.id === "library-heading"`) // and no field, whose keyboard would cover the list
	b.shootOnAll("unfinished")
	b.click("#games .take-up")
	b.await("#moves .current", "Nf3")
	b.await("#far .name", "Bö")
	b.await("#near .clock", "10:")
	b.move("b8", "c6")
	b.await("#moves", "Nc6")
}

func theLevelLastsAndIsShown(b *browser, routes served) {
	b.click("#new-game")
	b.await("#game-ends", "is kept")
	b.await("label:has(#level)", "EasyHard")
	b.shootOnAll("names")
	b.click(`#game-dialog [value=""]`)
	routes.must("start", `{"white": "page", "black": "engine", "level": 1}`)
	b.await("#far .name", "level 1")
	b.move("d2", "d4")
	b.await("#moves .black", "")
	b.click("#by-hand", answerYes)
	b.await("#open-level", "level 1")
	b.move("e2", "e4")
	b.await("#far .name", "level 1")
	b.click("#reset", answerYes)
	b.await("#open-level", "level 1")
	b.await(square("a2")+".movable", "")
	b.submit("#fen", "4k3/8/8/8/8/8/4P3/4K3 w")
	b.awaitGone(square("a2") + ".movable")
	b.move("e2", "e4")
	b.await("#far .name", "level 1")
}

func aDoubleClickActsOnce(b *browser, routes served) {
	plies := func() int { return routes.user.gameStatus().Ply }
	routes.must("start", `{"white": "page", "black": "page"}`)
	b.move("e2", "e4")
	b.move("e7", "e5")
	b.await("#moves", "e5")
	b.doubleClick("#takeback")
	b.awaitGone("#moves .black")
	assert.Equal(b.t, 1, plies())

	routes.must("replay", `{"pgn": "1. d4 d5 2. c4 e6 3. Nc3 Nf6 1-0"}`)
	b.await("#result", "1–0")
	b.doubleClick(`#moves [data-index="3"]`)
	b.await("#moves .current", "e6")
	assert.Equal(b.t, 4, plies())
}

func theBoardFacesTheMover(b *browser, routes served) {
	routes.must("start", `{"white": "engine", "black": "page"}`)
	b.await(`#near[data-side="black"]`, "")
	routes.must("setup", `{"fen": "4k3/8/8/8/8/8/4P3/4K3 w"}`)
	b.await(`#near[data-side="white"]`, "")
}

// A resignation ends the game under the dialog as a flag does, and cannot come too early on a busy computer.
func thePromotionDialogGoesWhenTheGameEnds(b *browser, routes served) {
	routes.must("start", `{"white": "page", "black": "page", "fen": "4k3/P6p/8/8/8/8/8/4K3 w"}`)
	b.move("a7", "a8")
	b.await("#promotion", "")
	routes.must("resign", "{}")
	b.awaitGone("#promotion")
}

func aTakebackSetsTheClockBack(b *browser, routes served) {
	routes.must("start", `{"white": "page", "black": "page", "clock": "100+600"}`)
	for range 3 {
		b.move("e2", "e4")
		b.await("#moves", "e4")
		b.click("#takeback")
		b.awaitGone("#moves li")
	}
	assert.LessOrEqual(b.t, routes.user.gameStatus().Game.Clock.Left[0], 100*time.Minute)
}

func aReplayEndsInItsOwnResult(b *browser, routes served) {
	routes.must("replay", `{"pgn": "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 e5 0-1"}`)
	b.await("#result", "0–1")
	b.click(`#moves [data-index="7"]`)
	b.await("#moves .current", "Ng8")
	b.until(`!document.querySelector("#result").textContent`)
}

func nobodyLosesToASideThatCannotMate(b *browser, routes served) {
	routes.must("start", `{"white": "page", "black": "page", "fen": "4k3/8/8/8/8/8/4P3/4K3 w"}`)
	b.awaitGone("#moves li")
	b.await(square("e2")+".movable", "")
	b.click("#resign", `#resigner [value="white"]`)
	b.await("#result", "½")
	routes.must("start", `{"white": "page", "black": "page", "clock": "1", "fen": "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w"}`)
	b.await("#caption", "neither side can ever mate")
}

func aResetLeavesNoNoteOrEmptyGame(b *browser, routes served) {
	routes.must("start", `{"white": "page", "black": "page"}`)
	for _, move := range []string{"e2e4", "e7e5", "f1e2", "d8e7"} {
		b.move(move[:2], move[2:])
	}
	b.await("#moves", "Qe7")
	b.click("#reset", answerYes)
	b.awaitGone("#moves li")
	b.await(square("e2")+".movable", "")
	b.until(`!document.querySelector("#notes").textContent.includes("stands in")`)
	kept := routes.user.must("games")
	routes.must("start", `{"white": "page", "black": "page", "blackName": "Cy"}`)
	b.await("#far .name", "Cy")
	b.move("e2", "e4")
	b.await("#moves", "e4")
	b.click("#takeback")
	b.awaitGone("#moves li")
	b.click("#reset")
	b.await("#open-level", "")
	assert.Equal(b.t, kept, routes.user.must("games"))
}

func aGUIIsNamedOnlyWhileItIsThere(b *browser, routes served) {
	gui := routes.user.start()
	gui.settle("position startpos moves e2e4 e7e5")
	b.await("#near .name", "in a GUI")
	b.click("#by-hand")
	b.await("#confirm", "takes the board from the GUI")
	b.click(answerNo)
	gui.finish()
	b.until(`!document.querySelector("#stage").textContent.includes("in a GUI")`)
}
