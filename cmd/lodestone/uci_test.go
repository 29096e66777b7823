package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func TestExampleSessions(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../examples/sessions/*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		path, err := filepath.Abs(path)
		require.NoError(t, err)
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			assert.Contains(t, newUser(t).must("script", path), "ok "+path)
		})
	}
}

func TestTheLineLimit(t *testing.T) {
	t.Parallel()
	gui := newUser(t).start()
	shuffle := " g1f3 g8f6 f3g1 f6g8"
	gui.settle("position startpos moves"+strings.Repeat(shuffle, 5000)+" e2e4", "go movetime 50")
	assert.Contains(t, gui.board(), "4P3")
	gui.send("position startpos moves"+strings.Repeat(shuffle, 100_000), "go depth 1")
	assert.Contains(t, gui.expect("info string error"), "too long")
	assert.Equal(t, "bestmove 0000", gui.expect("bestmove"))
	assert.Zero(t, gui.finish())
}

func TestTextAsWindowsWritesIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	text, _ := config.PresetText("compact")
	u.write("mon  échiquier.toml", string(text))
	result := u.run("\xef\xbb\xbfuci\r\nsetoption name Machine value mon  \xe9chiquier.toml\r\n\r\nboard")
	assert.Contains(t, result.stdout, "uciok\nboard rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR stored -\n")
}

func TestABadMachineFileLeavesTheChessGoing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("machine.toml", "[board]\nsquare = 5\n")
	gui := u.start()
	gui.send("uci")
	assert.Contains(t, gui.expect("info string error"), "unknown key board.square")
	assert.False(t, gui.settles("position startpos", "go depth 1 searchmoves e2e4"))
	assert.Contains(t, gui.heard, "bestmove e2e4")
}

func TestIsReadyAndBestMoveDoNotWaitForASlowGantry(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	text, _ := config.PresetText("lanes")
	u.write("machine.toml", string(text)+"[backend]\ntime_scale = 0.0001\n")
	gui := u.start()
	gui.send("setoption name ReadyWait value 20", "position startpos moves e2e4", "isready")
	gui.expect("readyok")
	gui.send("go depth 1")
	gui.expect("bestmove")
	assert.Equal(t, startBoard, gui.board())
	assert.Zero(t, gui.finish())
}

func TestRandomGamesAndJumpsOnRandomMachines(t *testing.T) {
	t.Parallel()
	for seed := range uint64(long.Count(t, 2, 4)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			u, random := newUser(t), rand.New(rand.NewPCG(seed, 2))
			squareMM := 30 + random.IntN(30)
			u.must("init", fmt.Sprint("--square-mm=", squareMM), fmt.Sprint("--base-mm=", squareMM*(40+random.IntN(45))/100),
				"--storage="+[]string{"sides", "ends"}[random.IntN(2)])
			gui := u.start("--planner", []string{"fast", "squares"}[seed%2])
			for range long.Count(t, 1, 3) {
				game := rules.RandomGame(random, 70)
				for ply := random.IntN(50); ply <= game.Ply(); ply += 1 + random.IntN(6) - random.IntN(2)*3 {
					gui.settle(positionLine(game.At(ply)))
					shown, err := physical.ParsePlacement(strings.Fields(gui.board())[1])
					require.NoError(t, err)
					for square, piece := range game.At(ply).Position().Placement() {
						if shown[square] != piece {
							require.Equal(t, physical.NewPiece(piece.Colour(), physical.Pawn), shown[square])
							require.Contains(t, strings.Join(gui.heard, "\n"), fmt.Sprint("stands in for the ", piece.Name(), " on ", physical.Square(square)))
						}
					}
				}
			}
			assert.NotContains(t, strings.Join(gui.heard, "\n"), "error")
		})
	}
}
