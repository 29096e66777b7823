package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/gantry"
	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func TestTuningIsStoredOnlyIfAgreedAndCanBeUndone(t *testing.T) {
	long.Only(t)
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.refused("tune", "--yes"), "nothing to measure")
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	assert.Contains(t, u.refused("tune", "--yes"), "given up")
	require.Zero(t, rig.State().Drags)

	const questions = 1 + 2*(3+3+2) // to begin, and then of two pieces in each trial
	declined := u.run(strings.Repeat("y\n", questions)+"n\n", "tune")
	require.Zero(t, declined.code, declined.stderr)
	assert.Regexp(t, `(?s)drag_speed_mm_s +150 +225.*seconds a move.*gained.*Store.*Nothing was stored`, declined.stdout)
	assert.NoFileExists(t, calibration.TuningPath(u.home))

	require.Zero(t, u.run(strings.Repeat("y\n", questions), "tune", "--yes").code)
	assert.Contains(t, u.must("doctor"), "tuned: gantry.drag_speed_mm_s is 225, in place of 150")
	sent := len(rig.State().Lines)
	u.must("setup", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR")
	assert.Contains(t, strings.Join(rig.State().Lines[sent:], " "), "F13500")
	u.requireAgreement(rig)
	assert.Contains(t, u.refused("tune", "--undo"), "lodestone stop")
	u.must("stop")
	assert.Contains(t, u.refused("tune"), "lodestone setup startpos")
	u.must("tune", "--undo")
	assert.NoFileExists(t, calibration.TuningPath(u.home))
}

func TestTuningThatIsCutShortLeavesTheMagnetOffAndAsksForItsPiece(t *testing.T) {
	needLinux(t)
	t.Parallel()
	eachCase(t, map[string]func(*testUser){
		"halt": func(u *testUser) { u.must("halt") },
		"kill": func(u *testUser) { u.signal("tune --yes", "KILL") },
	}, func(t *testing.T, cut func(*testUser)) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{Homing: true, Speed: 2, Physics: &testrig.Physics{}}, ports["tcp"], "")
		text, err := os.ReadFile(filepath.Join(u.home, "machine.toml"))
		require.NoError(t, err)
		u.write("machine.toml", fmt.Sprintf("%s\n[sensors]\nname = 'lines'\nport = %q\n", text, rig.ListenSensors(testrig.SensorOptions{}).Port))
		u.start("tune", "--yes")
		eventually(t, "the magnet is on", func() bool { return rig.State().MagnetOn })
		cut(u)
		u.awaitGone("")
		assert.False(t, rig.State().MagnetOn)
		assert.Contains(t, u.run("", "status").stdout, "put the white pawn on d3")
		assert.Contains(t, u.refused("tune", "--yes"), "put the white pawn on d3")
		assert.NoFileExists(t, calibration.TuningPath(u.home))
	})
}

func TestABadTuningDoesNotKeepHaltFromTheMagnet(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	u.write("tuning.toml", "junk")
	require.NoError(t, gantry.MagnetMark(u.home).Set())
	assert.Contains(t, u.refused("halt"), "tune --undo")
	assert.Equal(t, 1, rig.State().Opens)
	assert.False(t, gantry.MagnetMark(u.home).IsSet())
}

func TestTuningTheExampleFirmware(t *testing.T) {
	if os.Getenv("LODESTONE_TUNE_FIRMWARE") != "1" {
		t.Skip("it takes minutes: set LODESTONE_TUNE_FIRMWARE=1")
	}
	u, board := firmwareCase{model: firmwareCases["cartesian"].model, extra: "\n[sensors]\nname = 'sketch'\n"}.start(t)
	board.Hurry()
	board.PullFrom(8)
	c, err := config.Load(u.home, "")
	require.NoError(t, err)
	require.NoError(t, calibration.Save(u.home, calibration.Points{ // a rough one
		A1: c.Machine.Centre(0).Add(physical.Point{X: 2, Y: -3}), H1: c.Machine.Centre(7).Add(physical.Point{X: 3, Y: -1}), A8: c.Machine.Centre(56).Add(physical.Point{Y: -2}),
	}))
	command := exec.CommandContext(t.Context(), binaryPath, "tune", "--yes") // with no limit on its time
	command.Env = u.command(binaryPath).Env
	command.Stdout, command.Stderr = t.Output(), t.Output()
	require.NoError(t, command.Run())

	tuned, err := calibration.Load(u.home, c)
	require.NoError(t, err)
	assert.Less(t, tuned.Tuning.ShiftMM(calibration.None(c.Machine).Tuning), 1.0)
	state := board.State()
	assert.Empty(t, state.Accidents)
	assert.False(t, state.CoilOn)
	for i, home := range c.Machine.StartLayout().Pieces {
		assert.Less(t, state.Pieces[i].At.Distance(home.At), 1.0)
	}
}
