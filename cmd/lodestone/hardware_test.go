package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/physical"
)

var ports = map[string]func(*testrig.Rig) string{"tcp": (*testrig.Rig).ListenTCP, "pty": (*testrig.Rig).OpenPTY}

// TestWholeGamesOnControllers leaves the positions and the motion that was executed in $LODESTONE_EXPORT, if set.
func TestWholeGamesOnControllers(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string][3]string{
		"grbl-tcp-lanes":        {testrig.GRBL, "tcp", "lanes"},
		"grbl-pty-tournament":   {testrig.GRBL, "pty", "tournament"},
		"marlin-tcp-compact":    {testrig.Marlin, "tcp", "compact"},
		"marlin-pty-tournament": {testrig.Marlin, "pty", "tournament"},
	}, func(t *testing.T, c [3]string) {
		if c[0] == testrig.GRBL && c[1] == "tcp" || c[0] == testrig.Marlin && c[1] == "pty" { // the other two cover both firmwares and both ports
			long.Only(t)
		}
		u := newUser(t)
		rig := u.withRig(c[2], testrig.Options{Firmware: c[0], Homing: c[1] == "tcp"}, ports[c[1]], "")
		gui, game := u.start(), rules.RandomGame(rand.New(rand.NewPCG(5, 5)), 90)
		var positions, motion, exported string
		for _, step := range append(game.Since(0), game.At(0)) {
			gui.settle(positionLine(step))
			gcode := rig.State().GCode
			positions, motion, exported = positions+positionLine(step)+"\n", motion+gcode[len(exported):]+"; reached\n", gcode
		}
		u.requireAgreement(rig)
		assert.Contains(t, gui.board(), physical.StartPlacement().String())
		gui.finish()
		u.requireNothingLeft()
		assert.Equal(t, c[1] == "pty", rig.State().Head.Length() < 0.01, "parked, unless it can home")
		if dir := os.Getenv("LODESTONE_EXPORT"); dir != "" {
			name := filepath.Join(dir, filepath.Base(t.Name()))
			require.NoError(t, os.WriteFile(name+".positions", []byte(positions), 0o600))
			require.NoError(t, os.WriteFile(name+".gcode", []byte(motion), 0o600))
		}
	})
}

func TestItHomesAgainEverySoManyDrags(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "rehome_drags = 2")
	u.start().settle("move e4", "move e5", "move d4", "move d5", "move c4")
	assert.Len(t, slices.DeleteFunc(rig.State().Lines, func(line string) bool { return line != "$H" }), 3)
	u.requireAgreement(rig)
}

func TestCalibrationOfAMirroredAndTurnedNegativeWorkspace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sin, cos := math.Sincos(0.01)
	rig := u.withRig("lanes", testrig.Options{Homing: true, Settings: map[int]float64{130: 420, 131: 620}, ToBoard: func(p physical.Point) physical.Point {
		return physical.Point{X: 3 - p.Y*cos + p.X*sin, Y: 2 - p.X*cos - p.Y*sin}
	}}, ports["tcp"], "")
	toController := func(p physical.Point) physical.Point {
		x, y := p.X-3, p.Y-2
		return physical.Point{X: x*sin - y*cos, Y: -x*cos - y*sin}
	}
	var typed string
	var at physical.Point
	for _, corner := range []physical.Point{{X: 125, Y: 25}, {X: 475, Y: 25}, {X: 125, Y: 375}} {
		step := toController(corner).Sub(at)
		typed, at = typed+fmt.Sprintf("x9000\nx%.3f y%.3f\nok\n", step.X, step.Y), toController(corner)
	}
	assert.Contains(t, u.run("x10\nok\nok\nok\n", "calibrate").stderr, "a1 and h1 are 0.0 mm apart")
	assert.NoFileExists(t, filepath.Join(u.home, "calibration.toml"))
	result := u.run(typed, "calibrate")
	require.Zero(t, result.code, result.stderr)
	assert.Contains(t, result.stdout, "between (-400.0, -600.0) and (0.0, 0.0)")

	assert.Contains(t, u.must("doctor", "--move"), "carried a piece out and back")
	assert.Equal(t, 2, rig.State().Drags)
	u.must("setup", "4k3/8/8/8/8/8/PPP5/4K3")
	u.requireAgreement(rig)
	assert.Contains(t, u.refused("calibrate"), "lodestone stop")
	assert.Contains(t, u.run("", "doctor").stdout, "lodestone stop")
}

func TestDoctorNamesEachFix(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Settings: map[int]float64{1: 25, 110: 500}}, ports["tcp"], "")
	result := u.run("", "doctor", "--move")
	assert.NotZero(t, result.code)
	assert.Regexp(t, `(?s)fix: send \$1=255.*PROBLEM \$110.*fix: send \$110=15000`, result.stdout)
	assert.False(t, slices.ContainsFunc(rig.State().Lines, func(line string) bool { return strings.Contains(line, "X") }), "nothing moved")

	u.must("init", "--force", "--backend=grbl", "--port="+filepath.Join(u.dir, "ttyUSB9"))
	assert.Contains(t, u.run("", "doctor").stdout, "lodestone ports")
}

func TestASignalInADragEndsWithTheMagnetOff(t *testing.T) {
	t.Parallel()
	needLinux(t)
	eachCase(t, map[string][2]string{
		"service terminated": {"serve --detached", "TERM"},
		"plugin terminated":  {"plugin serve", "TERM"},
		"plugin frozen":      {"plugin serve", "STOP"},
	}, func(t *testing.T, c [2]string) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{Homing: true, Speed: 0.5}, ports["tcp"], "timeout_factor = 0.7")
		gui := u.start()
		gui.send("position fen rnbqkbnr/pppppppp/8/8/7R/8/PPPPPPPP/1NBQKBNR w - - 0 1")
		eventually(t, "the magnet is on", func() bool { return rig.State().MagnetOn })
		u.signal(c[0], c[1])
		eventually(t, "the piece is asked for", func() bool { return strings.Contains(u.run("", "status").stdout, "put the white rook on h4") })
		assert.False(t, rig.State().MagnetOn)
	})
}
