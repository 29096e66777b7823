package main

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
)

// longDrag takes the rook on a1 across the board.
const longDrag = "position fen rnbqkbnr/pppppppp/8/8/7R/8/PPPPPPPP/1NBQKBNR w - - 0 1"

// cable is a link to the rig that can be pulled out.
type cable struct {
	mu     sync.Mutex
	pulled bool
	ends   []net.Conn
}

func (c *cable) plug(t *testing.T) func(*testrig.Rig) string {
	return func(rig *testrig.Rig) string {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				c.carry(conn, rig)
			}
		}()
		return "tcp://" + listener.Addr().String()
	}
}

func (c *cable) carry(conn net.Conn, rig *testrig.Rig) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pulled {
		_ = conn.Close()
		return
	}
	port, _ := rig.Dial()
	c.ends = append(c.ends, conn)
	go func() { _, _ = io.Copy(conn, port) }()
	go func() { _, _ = io.Copy(port, conn) }()
}

func (c *cable) setPulled(pulled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pulled = pulled
	for _, end := range c.ends {
		_ = end.Close()
	}
}

// startLongDrag returns once a slow rig has the magnet on.
func startLongDrag(u *testUser, rig *testrig.Rig) *conversation {
	gui := u.start()
	gui.send(longDrag)
	eventually(u.t, "the magnet is on", func() bool { return rig.State().MagnetOn })
	return gui
}

func requireMagnetFirst(t *testing.T, output string) {
	t.Helper()
	require.Regexp(t, `^(state: +|lodestone: |info string error: )?[Tt]he magnet may still be on`, output)
}

func TestAMagnetThatMayBeOnIsSaidFirstEverywhere(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u, link := newUser(t), &cable{}
	rig := u.withRig("lanes", testrig.Options{Speed: 0.2}, link.plug(t), "")
	server := u.start("serve")
	server.expect("Serving")
	gui := startLongDrag(u, rig)
	link.setPulled(true)
	requireMagnetFirst(t, gui.expect("info string error"))
	requireMagnetFirst(t, u.refused("halt"))
	requireMagnetFirst(t, u.must("status"))
	requireMagnetFirst(t, u.run("", "games").stderr)
	requireMagnetFirst(t, u.refused("stop"))
	assert.NotZero(t, server.finish())
	requireMagnetFirst(t, u.must("status"))

	simulator := []string{"--backend=sim", "--view=127.0.0.1:0"} // which then has the home's lock
	server, address := u.serveView(simulator...)
	requireMagnetFirst(t, u.refused("halt"))
	assert.Equal(t, "Magnet may be on", served{t, u, address}.state()["badge"])
	requireMagnetFirst(t, u.refused("stop"))
	assert.NotZero(t, server.finish())

	u.serveView(simulator...)
	requireMagnetFirst(t, u.refused("halt"))
	link.setPulled(false)
	eventually(t, "the magnet is off", func() bool { return !rig.State().MagnetOn })
	assert.NotContains(t, u.must("halt"), "magnet")
}

func TestWhateverStartsNextSwitchesTheMagnetOff(t *testing.T) {
	t.Parallel()
	needLinux(t)
	eachCase(t, map[string][]string{"halt": {"halt"}, "serve": {"serve"}, "a simulator": {"serve", "--backend=sim"}, "a GUI": {}, "doctor": {"doctor"}}, func(t *testing.T, command []string) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{Speed: 0.2}, ports["tcp"], "")
		gui := startLongDrag(u, rig)
		plugin := u.processes("plugin serve")
		gui.kill()
		signalAll(append(plugin, u.processes("")...), os.Kill)
		u.awaitGone("")
		require.True(t, rig.State().MagnetOn)
		requireMagnetFirst(t, u.must("status"))
		if slices.Contains(command, "--backend=sim") { // which starts whatever state the real board's files are in
			require.NoError(t, os.WriteFile(calibration.Path(u.home), []byte("damaged"), 0o600))
		}
		u.start(command...)
		eventually(t, "the magnet is off", func() bool { return !rig.State().MagnetOn })
	})
}

func TestHaltReachesACommandThatHasThePort(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string][]string{"doctor": {"doctor", "--move"}, "calibrate": {"calibrate"}}, func(t *testing.T, command []string) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{Speed: 0.1}, ports["tcp"], "")
		running := u.start(command...)
		running.send("x500")
		eventually(t, "the head moves", func() bool { return rig.State().Head.X > 1 })
		assert.Contains(t, u.must("halt"), "the board is halted")
		stoppedAt := rig.State()
		assert.False(t, stoppedAt.Moving)
		assert.NotZero(t, running.finish())
		assert.Equal(t, stoppedAt.Head, rig.State().Head)
		rig.ParkByHand()
		assert.Contains(t, u.must("resume"), "carries on")
	})
}

func TestAHaltedHeadStaysHoweverTheServiceEnds(t *testing.T) {
	t.Parallel()
	needLinux(t)
	eachCase(t, map[string]string{"stop": "", "Ctrl-C": "INT", "kill": "KILL"}, func(t *testing.T, signal string) {
		u := newUser(t)
		rig := u.withRig("lanes", testrig.Options{}, ports["tcp"], "")
		u.run("move e4\nwait\n")
		u.must("halt")
		head := rig.State().Head
		if signal == "" {
			u.must("stop")
		} else {
			u.signal("serve --detached", signal)
		}
		u.awaitGone("")
		assert.Equal(t, head, rig.State().Head)
		assert.Contains(t, u.must("status"), "move it to (0, 0) by hand")
	})
}

func TestAResumeWithNoFaultDoesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true, Speed: 0.2}, ports["tcp"], "")
	assert.Contains(t, u.must("resume"), "nothing to resume")
	assert.Zero(t, rig.State().Opens)

	u.editMachine("home = true", "home = false")
	startLongDrag(u, rig)
	assert.Contains(t, u.refused("assume", "startpos"), "the board is moving")
	assert.Contains(t, u.must("resume"), "nothing to resume")
	assert.Contains(t, u.must("halt"), "put the white rook on h4")
	time.Sleep(100 * time.Millisecond)
	assert.False(t, rig.State().Moving)
}

func TestServePrintsAFaultThatComesAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server, _ := u.serveView("--view=127.0.0.1:0")
	for range 2 {
		u.must("halt")
		server.expect("Before the board can move: the board is halted")
		u.must("resume")
	}
}

func TestHaltSaysSoIfTheServiceIsFrozen(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	u.start("serve", "--view=off").expect("Serving")
	u.signal("serve", "STOP")
	assert.Contains(t, u.refused("halt"), "cut the board's power")
	u.signal("serve", "CONT")
	eventually(t, "it has halted", func() bool { return strings.Contains(u.must("status"), "halted") })
}

func TestHaltFindsALongHomeByAnyPath(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	link := filepath.Join(u.home, "link")
	u.home = filepath.Join(u.home, strings.Repeat("long", 30))
	u.start("serve", "--view=off").expect("Serving")
	require.NoError(t, os.Symlink(u.home, link))
	u.home = link
	u.must("halt")
	assert.Regexp(t, "halted.*\nservice: running", u.must("status"))
	u.must("stop")
}

func TestOurOwnMoveIsDraggedAfterTheServiceWasStoppedInItsSearch(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	gui := u.start()
	gui.settle("setoption name HandMoves value true", "position startpos")
	gui.send("go movetime 1500 searchmoves e2e4 d2d4")
	gui.expect("info depth")
	u.must("stop")
	gui.expect("bestmove")
	gui.settle()
	assert.Equal(t, 1, rig.State().Drags)
	u.requireAgreement(rig)
}

func TestServeSaysThatTheControllerIsMissingAndPicksItUp(t *testing.T) {
	t.Parallel()
	u, link := newUser(t), &cable{pulled: true}
	rig := u.withRig("lanes", testrig.Options{Homing: true}, link.plug(t), "")
	assert.Contains(t, u.start("serve").expect("Before the board can move"), "carries on when the controller answers")
	link.setPulled(false)
	eventually(t, "it is picked up", func() bool { return strings.Contains(u.must("status"), "at rest") })
	assert.NotContains(t, rig.State().Lines, "$H", "nothing has moved")
	u.start().settle("move e4")
}

func TestAResumeThatWaitedForTheBoardDoesNotAnswerALaterHalt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.withRig("lanes", testrig.Options{}, ports["tcp"], "")
	calibrate := u.start("calibrate")
	calibrate.expect("Jog the head")
	resume := u.start("resume")
	time.Sleep(time.Second) // until it waits for the lock
	u.must("halt")
	assert.NotZero(t, resume.finish())
	assert.Contains(t, u.must("status"), "halted")
}

func TestHaltFindsARealBoardThatOnlyAGUIsOptionChose(t *testing.T) {
	t.Parallel()
	needLinux(t)
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Speed: 0.2}, ports["tcp"], "")
	require.NoError(t, os.Rename(filepath.Join(u.home, "machine.toml"), filepath.Join(u.home, "real.toml")))
	gui := u.start()
	gui.send("setoption name Machine value real.toml", longDrag)
	eventually(t, "the magnet is on", func() bool { return rig.State().MagnetOn })
	signalAll(append(u.processes("plugin serve"), u.processes("")...), os.Kill)
	u.awaitGone("")
	assert.Regexp(t, "put the white rook on h4.*with --machine .*real.toml", u.must("halt"))
	assert.False(t, rig.State().MagnetOn)
}
