package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
)

const startBoard = "board rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR stored Qq"

// must runs a command that has to succeed, and returns its output.
func (u *testUser) must(args ...string) string {
	u.t.Helper()
	result := u.run("", args...)
	require.Zero(u.t, result.code, "%v: %s%s", args, result.stdout, result.stderr)
	return result.stdout
}

// refused runs a command that has to fail, and returns why it did.
func (u *testUser) refused(args ...string) string {
	u.t.Helper()
	result := u.run("", args...)
	require.NotZero(u.t, result.code, "%v: %s", args, result.stdout)
	return result.stderr
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hangLimit); !holds(); time.Sleep(5 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

func needLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("it needs /proc and /bin/sh")
	}
}

// processes returns those of this user's whose command line holds a text. It finds none but on Linux.
func (u *testUser) processes(text string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		command, _ := os.ReadFile(path + "/cmdline")
		if !strings.Contains(strings.ReplaceAll(string(command), "\x00", " "), text) {
			continue
		}
		if environment, _ := os.ReadFile(path + "/environ"); bytes.Contains(environment, []byte("LODESTONE_HOME="+u.home+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(path))
			pids = append(pids, pid)
		}
	}
	return pids
}

func signalAll(pids []int, signal os.Signal) {
	for _, pid := range pids {
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Signal(signal)
		}
	}
}

// signalByName takes a signal's name, since Windows has no constants for most. It waits for a STOP to take effect: one
// thread must first get a core to receive it, and the others work on meanwhile.
func signalByName(pid int, name string) error {
	err := exec.Command("sh", "-c", fmt.Sprint("kill -", name, " ", pid)).Run()
	for deadline := time.Now().Add(hangLimit); err == nil && name == "STOP" && anyThreadRuns(pid); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			err = fmt.Errorf("process %d does not stop", pid)
		}
	}
	return err
}

func anyThreadRuns(pid int) bool {
	paths, _ := filepath.Glob(fmt.Sprint("/proc/", pid, "/task/*/status"))
	return slices.ContainsFunc(paths, func(path string) bool {
		status, _ := os.ReadFile(path)
		return bytes.Contains(status, []byte("State:\tR")) || bytes.Contains(status, []byte("State:\tS"))
	})
}

func (u *testUser) signal(process, name string) {
	u.t.Helper()
	pids := u.processes(process)
	require.Len(u.t, pids, 1)
	require.NoError(u.t, signalByName(pids[0], name))
}

func (u *testUser) awaitGone(text string) {
	u.t.Helper()
	eventually(u.t, "no process is left of "+strconv.Quote(text), func() bool { return len(u.processes(text)) == 0 })
}

// requireNothingLeft stops the service, and looks for processes, sockets and locks.
func (u *testUser) requireNothingLeft() {
	u.t.Helper()
	u.must("stop")
	u.awaitGone("")
	assert.NoFileExists(u.t, filepath.Join(u.home, "lock"))
	assert.NoDirExists(u.t, filepath.Join(u.home, "run"))
}

// withRig gives the user a preset machine on a test controller. The text is added under [backend].
func (u *testUser) withRig(preset string, options testrig.Options, port func(*testrig.Rig) string, extra string) *testrig.Rig {
	u.t.Helper()
	c, err := config.Load("", preset)
	require.NoError(u.t, err)
	options.Machine, options.Firmware = c.Machine, cmp.Or(options.Firmware, testrig.GRBL)
	rig := testrig.New(u.t, options)
	text, err := config.Draft{Preset: preset, Backend: options.Firmware, Port: port(rig), Home: options.Homing}.Text()
	require.NoError(u.t, err)
	u.write("machine.toml", strings.NewReplacer(
		"[engine]\n", extra+"\n[engine]\npath = \"builtin\"\n", "[service]\n", "[service]\nview = \"off\"\n").Replace(string(text)))
	u.t.Cleanup(func() { signalAll(u.processes(""), os.Kill) })
	return rig
}

// status asks the running service.
func (u *testUser) status() board.Status {
	u.t.Helper()
	return u.gameStatus().Board
}

// requireAgreement compares the recorded layout with the rig's, piece by piece.
func (u *testUser) requireAgreement(rig *testrig.Rig) {
	u.t.Helper()
	recorded, state := u.status().Layout.Pieces, rig.State()
	require.Empty(u.t, state.Accidents)
	require.False(u.t, state.MagnetOn)
	for i, piece := range state.Pieces {
		require.Less(u.t, piece.At.Distance(recorded[i].At), 0.2, "%s at %v, recorded at %v", piece.Piece.Name(), piece.At, recorded[i].At)
	}
}

// settle sends lines, and requires the board to come to rest.
func (c *conversation) settle(lines ...string) {
	c.t.Helper()
	require.True(c.t, c.settles(lines...), strings.Join(c.heard, "\n"))
}

func (c *conversation) settles(lines ...string) bool {
	c.t.Helper()
	c.send(append(lines, "wait")...)
	for {
		line, ok := c.next()
		require.True(c.t, ok, "the output ended:\n%s", strings.Join(c.heard, "\n"))
		if strings.HasSuffix(line, "settled") {
			return line == "settled"
		}
	}
}

func (c *conversation) board() string {
	c.t.Helper()
	c.send("board")
	return c.expect("board")
}

// eachCase runs parallel subtests in a fixed order. The test must call t.Parallel itself, or all others wait for these.
func eachCase[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, cases[name])
		})
	}
}

func positionLine(game fmt.Stringer) string { return "position " + game.String() }
