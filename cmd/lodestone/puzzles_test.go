package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
)

const (
	backRankPuzzle  = "back,2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,a7a5 e2e8 c8e8 e1e8,1000,mate mateIn2\n"
	promotionPuzzle = "promote,6k1/1P3p2/8/8/8/8/5PPP/6K1 b - - 0 1,f7f5 b7b8q,1500,promotion\n"
)

func TestPuzzlesAreTypedAtTheCommandLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	file := u.write("mine.csv", backRankPuzzle+"broken,8/8 w,e2e4,1000\n"+promotionPuzzle)
	assert.Contains(t, u.refused("puzzles", file, "--rating=2000"), "1000 to 1500")

	run := u.start("puzzles", file, "--rating=1100", "--count=1")
	assert.Contains(t, run.expect("Read"), "2 puzzles from mine.csv, and passed over 1 bad one. The first is line 2")
	assert.Equal(t, "puzzle back 2r3k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1", run.expect("puzzle"))
	run.expect("move a7a5")
	assert.Contains(t, u.must("status"), "game:    Puzzle 1 of 1, rated 1000")
	run.send("Re7", "Re8", "e1e8")
	for _, line := range []string{"wrong e2e7", "move e2e8", "move c8e8", "move e1e8", "solved back", "0 of 1"} {
		run.expect(line)
	}
	assert.Zero(t, run.finish())

	run = u.start("puzzles", "--count=3")
	for _, step := range [][2]string{{"solution", "shown"}, {"skip", "passed"}, {"stop", "0 of"}} {
		run.expect("puzzle")
		run.send(step[0])
		run.expect(step[1])
	}
	assert.Zero(t, run.finish())
}

func TestPuzzlesByHandOnTheRig(t *testing.T) {
	t.Parallel()
	long.Only(t) // the mode's own tests do the same on a virtual clock
	b := newSensedTable(t, testrig.SensorOptions{})
	file := b.write("mine.csv", backRankPuzzle+promotionPuzzle)
	server := b.start("serve")
	server.expect("Serving")
	run := b.start("puzzles", file, "--count=2")
	run.expect("move a7a5")
	b.play(1, "Re7")
	run.expect("wrong e2e7")
	b.play(1, "Re8")
	run.expect("move c8e8")
	b.play(3, "Rxe8")
	run.expect("solved back")
	run.expect("move f7f5")
	b.awaitRest(1)

	b.must("stop")
	server.finish()
	b.start("serve").expect("Serving")
	run = b.start("play", "--continue")
	run.expect("Enter moves")
	position := b.awaitRest(1)
	pawn := b.lift(49) // it is left to stand for the queen
	b.hand.Put(pawn, 57)
	assert.Equal(t, "6k1/1P6/8/5p2/8/8/5PPP/6K1", position.Placement().String())
	run.expect("solved promote")
	run.expect("1 of 2")
	assert.Empty(t, b.rig.State().Accidents)
}

func TestAPuzzleIsSolvedOnThePage(t *testing.T) {
	onEachScreen(t, func(t *testing.T, b *browser) {
		u, _, _ := b.servePage("lanes", "")
		u.must("puzzles", "--add", u.write("mine.csv", backRankPuzzle+promotionPuzzle))
		b.click("#open-puzzles")
		b.await("#puzzles-set", "mine.csv (2)")
		evaluate[bool](b, `((set) => (set.selectedIndex = 2, set.dispatchEvent(new Event("change"))))(document.querySelector("#puzzles-set"))`)
		b.await("#puzzles-theme", "AnyMateMate in 2Promotion")
		b.paste("#puzzles-solver", "<Ada>")
		b.shoot("puzzles-dialog")
		b.click("#start-puzzles")
		b.await("#puzzle-title", "Puzzle 1, rated 1000")
		b.move("e2", "e7")
		b.await("#puzzle-message", "Re7 is not it")
		b.shoot("puzzle-wrong")
		b.move("e2", "e8")
		b.await("#moves", "Rxe8")
		b.move("e1", "e8")
		b.await("#puzzle-title", "Puzzle 2, rated 1500")
		b.click("#puzzle-solution")
		b.await("#caption", "0 of 2 right at the first try")
		b.shoot("puzzles-over")
		assert.Contains(t, evaluate[string](b, `document.querySelector("#moves").textContent`), "b8=Q")
	})
}
