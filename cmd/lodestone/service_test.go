package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/fakelichess"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func TestTheBoardOutlastsItsEngines(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true, Speed: 20}, ports["tcp"], "")
	first := u.start()
	first.send("uci", "isready", "board")
	first.expect("board")
	assert.Zero(t, rig.State().Opens, "adding an engine to a GUI moves nothing")

	first.send("position startpos moves f2f3 e7e5 g2g4", "setoption name ReadyWait value 0", "move Qh4", "board")
	first.expect("board")
	first.kill()
	eventually(t, "the mate is shown", func() bool { return rig.State().Drags == 4 && u.status().Jobs == 0 })

	second := u.start()
	second.settle("ucinewgame", "position startpos")
	u.requireAgreement(rig)
	assert.Equal(t, 1, rig.State().Opens)
	assert.Equal(t, 1, strings.Count(strings.Join(rig.State().Lines, " "), "$H"))
	second.finish()
	u.requireNothingLeft()
}

func TestEnginesThatStartTogetherShareOneService(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	guis := []*conversation{u.start(), u.start(), u.start()}
	for _, gui := range guis {
		gui.send("position startpos moves e2e4")
	}
	for _, gui := range guis {
		gui.settle()
	}
	assert.Equal(t, 1, rig.State().Drags)
	assert.Equal(t, 1, rig.State().Opens)
}

func TestHaltOvertakesADrag(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Speed: 0.5}, ports["tcp"], "")
	gui := u.start()
	gui.send("position fen rnbqkbnr/pppppppp/8/8/7R/8/PPPPPPPP/1NBQKBNR w - - 0 1")
	eventually(t, "the magnet is on", func() bool { return rig.State().MagnetOn })
	assert.Contains(t, u.must("halt"), "put the white rook on h4")
	assert.False(t, rig.State().MagnetOn)
	assert.Contains(t, gui.expect("info string error"), "move it to (0, 0) by hand; a drag from a1 did not finish: put the white rook on h4, then run `lodestone resume`")
	assert.Contains(t, u.refused("setup", "startpos"), "halted")

	u.must("stop")
	assert.Contains(t, u.must("status"), "halted", "a halt outlasts the service")
	assert.Contains(t, u.refused("calibrate"), "halted")
	rig.Place(0, physical.Point{X: 475, Y: 175})
	rig.ParkByHand()
	u.must("resume")
	gui.settle()
	u.requireAgreement(rig)
	assert.Equal(t, 1, rig.State().Drags, "the drag is not repeated")
}

func TestResumeCatchesUpAfterAFault(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	gui := u.start()
	gui.settle("move e4")
	var tripped atomic.Bool
	rig.OnLine(func(string) testrig.Fault {
		if tripped.Swap(true) {
			return testrig.None
		}
		return testrig.Alarm
	})
	assert.False(t, gui.settles("move d5", "go depth 1 searchmoves e4d5"))
	assert.Contains(t, gui.heard, "bestmove e4d5")
	assert.Contains(t, u.must("status"), "ALARM:1")
	u.must("resume")
	gui.settle()
	assert.Contains(t, gui.board(), "/3P4/8/8/PPPP1PPP/RNBQKBNR stored Qpq")
	u.requireAgreement(rig)
}

func TestAClientThatAsksForAnotherBoardIsTold(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.start("serve", "--machine=compact", "--planner=squares", "--time-scale=0", "--view=off")
	server.expect("Serving")
	assert.Contains(t, u.refused("serve"), "is running")
	assert.Contains(t, u.refused("setup", "--machine=lanes", "startpos"), "runs the machine compact, not lanes")
	assert.Contains(t, u.run("move e4\nwait\n", "--backend=grbl").stdout, "runs the backend sim, not grbl")
	assert.Contains(t, u.run("move e4\nwait\n").stdout, "\nsettled")
	assert.Contains(t, u.must("status"), "4P3")
	assert.Contains(t, u.run("plan Nf3\n").stdout, "plan drags 3", "the service's planner is the default")
	if info, err := os.Stat(filepath.Join(u.home, "run")); assert.NoError(t, err) && filepath.Separator == '/' {
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	}
	u.must("stop")
	assert.Zero(t, server.finish())
}

func TestAServiceThatHasReadAnotherEngineOrServerIsNotUsedForThem(t *testing.T) {
	t.Parallel()
	u, first, second := newUser(t), fakelichess.New(fakelichess.Options{}), fakelichess.New(fakelichess.Options{})
	preset, _ := config.PresetText("lanes")
	const format = "%s\n[engine]\npath = %q\n[lichess]\nurl = %q\n"
	u.write("machine.toml", fmt.Sprintf(format, preset, "builtin", first.Listen(t)))
	u.serveView("--view=127.0.0.1:0", "--time-scale=0")
	u.write("machine.toml", fmt.Sprintf(format, preset, "another", second.Listen(t)))

	assert.Contains(t, u.refused("play"), "has changed since")
	assert.Contains(t, u.must("status"), "has changed since")
	assert.Contains(t, u.run(fakelichess.Token, "lichess", "login", "--token").stderr, "the board service talks to")
	u.write("lichess-token", fakelichess.Token)
	assert.Contains(t, u.refused("lichess", "join"), "has changed since")
	assert.Contains(t, u.refused("lichess", "list"), "has changed since")
	assert.Empty(t, first.Requests(""))
	u.must("setup", "startpos")
}

func TestAHomeTooLongForASocketPath(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.home = filepath.Join(u.home, strings.Repeat("long", 30))
	u.start("serve", "--view=off").expect("Serving")
	assert.Contains(t, u.must("status"), "service: running")
	u.requireNothingLeft()
}

func (u *testUser) editMachine(old, replacement string) {
	u.t.Helper()
	text, err := os.ReadFile(filepath.Join(u.home, "machine.toml"))
	require.NoError(u.t, err)
	require.Contains(u.t, string(text), old)
	u.write("machine.toml", strings.Replace(string(text), old, replacement, 1))
}

func TestAnIdleServiceLeaves(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.withRig("lanes", testrig.Options{}, ports["tcp"], "")
	u.editMachine("[service]\n", "[service]\nidle_minutes = 0.02\nassume_start = true\n")
	u.must("setup", "4k3/8/8/8/8/8/8/4K3", "--planner=squares")
	eventually(t, "it has left", func() bool {
		_, err := os.Stat(filepath.Join(u.home, "lock"))
		return err != nil
	})
	assert.Contains(t, u.must("status"), "board 4k3/8/8/8/8/8/8/4K3")
	assert.Contains(t, u.run("board\n").stdout, startBoard, "the next service will assume the start")
	assert.Contains(t, u.refused("assume", "4k3/8/8/8/8/8/8/4K3"), "would forget")
}

func TestAJournalThatCannotBeTrustedStopsMotion(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string]func(*testUser) string{
		"damage": func(u *testUser) string {
			text, err := os.ReadFile(filepath.Join(u.home, "journal"))
			require.NoError(u.t, err)
			u.write("journal", strings.Replace(string(text), "125", "126", 1))
			return "damaged"
		},
		"geometry": func(u *testUser) string {
			u.editMachine("a1_mm = [125.0", "a1_mm = [126.0")
			return "board.a1_mm"
		},
	}, func(t *testing.T, spoil func(*testUser) string) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{}, ports["tcp"], "")
		u.run("move e4\nwait\n")
		u.must("stop")
		cause := spoil(u)
		assert.Regexp(t, fmt.Sprintf("(?s)%s.*assume startpos.*unsettled", cause), u.run("move d4\nwait\n").stdout)
		assert.Contains(t, u.refused("resume"), cause)
		assert.Equal(t, 1, rig.State().Drags)
		assert.Contains(t, u.must("assume", "startpos"), "white queen on slot 8")
		assert.Contains(t, u.must("status"), "at rest")
		kept, _ := filepath.Glob(filepath.Join(u.home, "journal?*"))
		assert.Len(t, kept, 1, "the old journal is kept")
	})
}
