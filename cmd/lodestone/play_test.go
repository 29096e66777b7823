package main

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/game"
	"lodestone/internal/service/client"
	"lodestone/physical"
)

func (u *testUser) gameStatus() game.Status {
	u.t.Helper()
	c, err := client.Join(u.t.Context(), client.Options{Home: u.home})
	require.NoError(u.t, err)
	defer c.Close()
	status, err := c.Status(u.t.Context())
	require.NoError(u.t, err)
	return status
}

func TestTwoPeoplePlayAcrossARestartAndTheGameIsKept(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	assert.Contains(t, u.refused("play", "--level=9"), "from 1 to 8")
	assert.Contains(t, u.refused("play", "--clock=soon"), "10+5")
	first := u.start("play", "--white=page", "--black=page", "--clock=10+5")
	first.send("f3", "e7e5", "g4")
	first.expect("carried g2g4")
	u.must("stop")
	assert.NotZero(t, first.finish())
	assert.Contains(t, u.must("status"), "RNBQKBNR b KQkq - 0 2")

	second := u.run("Qh4\n", "play", "--continue")
	assert.Regexp(t, "(?s)\nmove d8h4\n.*\nresult 0-1\n", "\n"+second.stdout)
	assert.Zero(t, second.code)
	assert.Regexp(t, `^Game 1: Player - Player, .*, 2 moves, 0-1\n$`, u.must("games"))
	assert.Equal(t, "f2f3 e7e5 g2g4 d8h4\n", u.run(u.must("games", "--pgn"), "replay", "--moves", "-").stdout)
	eventually(t, "the mate is shown", func() bool { return u.status().State == board.AtRest })
	u.requireAgreement(rig)
}

func TestAReplayGoesOnAfterAHalt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	_, address := u.serveView("--view=127.0.0.1:0")
	page := served{t, u, address}
	replay := u.start("replay", "--pause=1h", u.write("game.pgn", "1. e4 e5 *")) // so that the halt finds it at rest
	page.await("game", "mode:replay")
	page.must("step", `{"plies": 1}`)
	replay.expect("carried e2e4")
	u.must("halt")
	replay.expect("the board is halted")
	u.must("resume")
	page.must("step", `{"plies": 1}`)
	assert.Zero(t, replay.finish())
	assert.Equal(t, 2, rig.State().Drags)
}

func TestAGameAndItsResetOnABoardWithABin(t *testing.T) {
	long.Only(t)
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("bin", testrig.Options{Homing: true}, ports["tcp"], "")
	gui, played := u.start(), rules.RandomGame(rand.New(rand.NewPCG(2, 2)), 80)
	asked := 0
	for _, step := range append(played.Since(0), played.At(0)) {
		for !gui.settles(positionLine(step)) {
			handovers := u.status().Fault.Handovers
			require.NotEmpty(t, handovers, gui.heard)
			for _, h := range handovers {
				assert.Contains(t, u.must("status"), "put a "+h.Piece.Name())
				rig.Place(h.Index, h.To)
			}
			asked += len(handovers)
			u.must("resume")
		}
	}
	assert.Positive(t, asked)
	assert.Contains(t, gui.board(), physical.StartPlacement().String())
	u.requireAgreement(rig)
}

func TestPlaySaysThatTheChosenEngineIsNotPlaying(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	u.editMachine(`path = "builtin"`, `path = "nosuchengine"`)
	assert.Contains(t, u.start("play", "--white=engine", "--black=page", "--level=1").expect("the engine"), "nosuchengine")
}

func TestPlayShowsItsProgressAndTakesWordsAsWellAsMoves(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Regexp(t, `^\{.*"activity":"At rest".*"service":null.*\}\n$`, u.must("status", "--json"))
	_, address := u.serveView("--view=127.0.0.1:0", "--time-scale=30")
	const from = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
	play := u.start("play", "--black=page", "--from="+from)
	assert.Regexp(t, `drag \d+ of 29, with \d s to go`, play.expect("setting up: "))
	play.send("help", "E4")
	play.expect("  takeback, undo")
	play.expect("carried e2e4")
	play.send("board", "undo")
	play.expect("board 4k3/8/8/8/4P3/8/8/4K3")
	play.expect("taken back")
	play.send("quit")
	play.expect("The game stays on the board")
	assert.Zero(t, play.finish())

	var status struct {
		Game    struct{ FEN string }
		Service struct{ View string }
	}
	require.NoError(t, json.Unmarshal([]byte(u.must("status", "--json")), &status))
	assert.Equal(t, []string{from, address}, []string{status.Game.FEN, status.Service.View})
}

func TestAnUnfinishedGameIsListedAndTakenUpWithItsPlayers(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	routes := u.serveRoutes()
	first := u.start("play", "--black=page", "--white-name=Ann", "--black-name=Bo", "--turned")
	first.send("f3", "e5", "g4")
	first.expect("carried g2g4")
	u.must("setup", "startpos")
	assert.NotZero(t, first.finish())
	assert.True(t, u.gameStatus().Game.Turned, "setup leaves the pieces facing as they did")
	assert.Regexp(t, `^Game 1: Ann - Bo, .*, 2 moves, unfinished\n$`, u.must("games"))

	assert.Contains(t, u.refused("play", "--take-up=2"), "no kept game 2")
	assert.Contains(t, u.run("Qh4\n", "play", "--take-up=1").stdout, "\nresult 0-1\n")
	routes.must("reset", "{}")
	assert.Regexp(t, `^Game 1: Ann - Bo, .*, 2 moves, 0-1\n$`, u.must("games"))

	result := u.run("1. e4 e5 2. Ke3 1-0", "replay", "--pause=0", "-")
	assert.Contains(t, result.stdout, "carried e7e5")
	assert.NotZero(t, result.code)
	assert.False(t, u.gameStatus().Game.Result.Over(), "the result is not that of the moves shown")
}
