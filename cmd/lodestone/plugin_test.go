package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/long"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
)

// buildPlugin builds the example, with some replacements in its source, as a module of its own.
func (u *testUser) buildPlugin(name string, replacements ...string) string {
	u.t.Helper()
	root, err := filepath.Abs("../..")
	require.NoError(u.t, err)
	dir := u.t.TempDir()
	require.NoError(u.t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "plugin"))))
	source, err := os.ReadFile(filepath.Join(dir, "main.go"))
	require.NoError(u.t, err)
	require.NoError(u.t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(strings.NewReplacer(replacements...).Replace(string(source))), 0o600))
	sums, err := os.ReadFile(filepath.Join(root, "go.sum")) // so that no network is needed
	require.NoError(u.t, err)
	require.NoError(u.t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600))
	path := filepath.Join(u.home, "plugins", name+filepath.Ext(binaryPath))
	for _, args := range [][]string{
		{"mod", "init", "example"},
		{"mod", "edit", "-require=lodestone@v0.0.0", "-replace=lodestone=" + root},
		{"build", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "."},
	} {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(u.t, err, "%s", output)
	}
	return path
}

func TestTheExamplePluginConformsAndPlaysAGame(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.NotContains(t, u.must("plugin", "test", u.buildPlugin("example")), "FAIL")
	gui := u.start()
	gui.settle("setoption name Backend value example", "move f3", "move e5", "move g4", "move Qh4")
	assert.Contains(t, gui.board(), "6Pq")
	gui.settle("position startpos")
	assert.Equal(t, startBoard, gui.board())
	assert.Contains(t, u.must("status"), "service: not running", "a plugin that says it is simulated stays private")
	log, err := os.ReadFile(filepath.Join(u.home, "lodestone.log"))
	require.NoError(t, err)
	assert.Contains(t, string(log), "magnet off")
}

func TestAFaultOfTheBoardReachesTheLogAsWellAsTheGUI(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	gui := u.start("--backend=" + filepath.Join(u.home, "absent"))
	gui.send("move e4")
	assert.Contains(t, gui.expect("info string error:"), "absent")
	log, err := os.ReadFile(filepath.Join(u.home, "lodestone.log"))
	require.NoError(t, err)
	assert.Regexp(t, "WARN.*absent", string(log))
}

func TestABrokenPluginFailsTheSuite(t *testing.T) {
	long.Only(t)
	t.Parallel()
	u := newUser(t)
	path := u.buildPlugin("broken", "case <-ctx.Done():", "case <-make(chan int):", `Controller: "example"`, "Head: motion.Point{X: 5}")
	result := u.run("", "plugin", "test", path)
	assert.NotZero(t, result.code)
	assert.Contains(t, result.stdout, "FAIL  stops a drag on request: the drag went on")
	assert.Contains(t, u.refused("plugin", "test", binaryPath+"-missing"), "does not exist")
}

func TestBuiltInBackendsConform(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string]string{"sim": "sim", "grbl": testrig.GRBL, "marlin": testrig.Marlin}, func(t *testing.T, name string) {
		u := newUser(t)
		if name != "sim" {
			u.withRig("lanes", testrig.Options{Firmware: name, Homing: true, Speed: 8}, (*testrig.Rig).ListenTCP, "")
			assert.Contains(t, u.refused("plugin", "test", name), "--yes")
		}
		assert.Contains(t, u.must("plugin", "test", name, "--yes"), "ok    stops a drag")
	})
}

func TestAPluginIsNeverTakenFromTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.NoError(t, os.WriteFile(filepath.Join(u.dir, "here"), []byte("#!/bin/sh\ntouch ran\n"), 0o700))
	for _, name := range []string{"here", "./here"} {
		result := u.run("setoption name Backend value " + name + "\nmove e4\nwait\n")
		assert.Regexp(t, `error: there is no backend.*\nunsettled`, result.stdout)
	}
}

func TestALostPluginIsReportedAndTheChessGoesOn(t *testing.T) {
	t.Parallel()
	needLinux(t)
	eachCase(t, map[string]string{"crashes": "KILL", "freezes": "STOP"}, func(t *testing.T, signal string) {
		u := newUser(t)
		text, _ := config.PresetText("lanes")
		u.write("machine.toml", string(text)+"[backend]\ntimeout_factor = 0.5\n")
		gui := u.start()
		gui.settle("setoption name Engine value builtin", "move e4")
		u.signal("plugin serve", signal)
		assert.False(t, gui.settles("move e5", "go depth 1 searchmoves g1f3"))
		assert.Contains(t, gui.heard, "bestmove g1f3")
		assert.Contains(t, strings.Join(gui.heard, "\n"), "error: backend sim: the plugin is lost")
		u.awaitGone("plugin serve")
	})
}

func TestAPortThatAnotherProgramHasIsOpenedOnlyToSwitchTheMagnetOff(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	var port string
	u.withRig("lanes", testrig.Options{Homing: true}, func(rig *testrig.Rig) string { port = rig.OpenPTY(); return port }, "")
	u.converse(u.command("sh", "-c", `exec 3<"$0"; echo open; exec sleep 600`, port)).expect("open")
	assert.Contains(t, u.run("move e4\nwait\n").stdout, port+" is in use by sleep")
	u.must("stop")
	u.write("magnet-on", "")
	assert.Contains(t, u.must("magnet-off"), "switched off")
}
