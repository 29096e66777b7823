package main

// These tests run examples/firmware in simavr, and only when LODESTONE_REQUIRE_TOOLS=1.

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/avr"
	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/lines"
	"lodestone/plugins/sensor"
)

type firmwareCase struct {
	model   avr.Model
	folder  string  // in examples/machines; none for the lanes preset
	extra   string  // tables that are added
	dragMMS float64 // if set, the whole machine is made fast, as emulated motion is costly
}

var firmwareCases = map[string]firmwareCase{
	"cartesian":  {avr.Cartesian, "", "", 200},
	"ronitervo":  {avr.Ronitervo, "ronitervo", "[service]\n", 200},
	"pilotchess": {avr.PilotChess, "pilotchess", "[[bin]]\nfrom_mm = [330.0, 0.0]\nto_mm = [330.0, 294.0]\n[service]\n", 200},
}

// text returns the machine file, with some port.
func (c firmwareCase) text(t *testing.T) string {
	t.Helper()
	text, err := config.Draft{Preset: "lanes", Backend: config.Sketch, Port: "none", Home: true}.Text()
	if c.folder != "" {
		text, err = os.ReadFile("../../examples/machines/" + c.folder + "/machine.toml")
	}
	require.NoError(t, err)
	if c.dragMMS == 0 {
		return string(text) + c.extra
	}
	for key, value := range map[string]float64{
		"speed_mm_s": 450, "drag_speed_mm_s": c.dragMMS, "acceleration_mm_s2": 4000, "grab_ms": 100, "release_ms": 100,
	} {
		text = regexp.MustCompile("(?m)^"+key+" = .*").ReplaceAll(text, fmt.Appendf(nil, "%s = %g", key, value))
	}
	return string(text) + c.extra
}

func (c firmwareCase) machine(t *testing.T) *physical.Machine {
	t.Helper()
	parsed, err := config.Parse([]byte(c.text(t)), "machine.toml")
	require.NoError(t, err)
	return parsed.Machine
}

// start gives a new user the board.
func (c firmwareCase) start(t *testing.T) (*testUser, *avr.Board) {
	t.Helper()
	board, u := avr.Start(t, c.model, c.machine(t)), newUser(t)
	text := regexp.MustCompile(`(?m)^port = .*`).ReplaceAllString(c.text(t), fmt.Sprintf("port = %q", board.Port))
	// On a busy machine simavr runs slower than the clock by which the host times it.
	text = strings.Replace(text, "[backend]\n", "[backend]\ntimeout_factor = 10\n", 1)
	u.write("machine.toml", strings.Replace(text, "[service]\n", "[service]\nview = \"off\"\n", 1))
	t.Cleanup(func() { signalAll(u.processes(""), os.Kill) })
	return u, board
}

func TestFirmwareReadsEveryReed(t *testing.T) {
	t.Parallel()
	eachCase(t, firmwareCases, func(t *testing.T, c firmwareCase) {
		m := c.machine(t)
		board, reeds := avr.Start(t, c.model.WithoutGantry(), m), lines.New()
		_, err := reeds.Configure(sensor.Config{Port: board.Port})
		require.NoError(t, err)
		var latest atomic.Value
		go func() { _ = reeds.Watch(t.Context(), func(r sensor.Reading) { latest.Store(string(r.Inputs)) }) }()
		await := func(want string) { eventually(t, "it reads "+want, func() bool { return latest.Load() == want }) }

		await(strings.Repeat("1", 16) + strings.Repeat(".", 32) + strings.Repeat("1", 16))
		for piece := range board.State().Pieces {
			board.Put(piece, physical.OffTable)
		}
		for square := range physical.Squares {
			board.Put(0, m.Centre(square))
			await(strings.Repeat(".", int(square)) + "1" + strings.Repeat(".", 63-int(square)))
		}
	})
}

func TestFirmwarePlaysAGame(t *testing.T) {
	t.Parallel()
	eachCase(t, firmwareCases, func(t *testing.T, c firmwareCase) {
		u, board := c.start(t)
		board.Hurry()
		game, err := rules.ParseGame("startpos moves e2e4 e7e5 g1f3 d7d5 f1b5 c7c6 e1g1 c6b5", nil)
		require.NoError(t, err)
		gui := u.start()
		for _, step := range game.Since(0) {
			gui.settle(positionLine(step))
		}
		gui.finish()
		u.must("stop")

		m, state := c.machine(t), board.State()
		require.Empty(t, state.Accidents)
		var found physical.Placement
		for _, piece := range state.Pieces {
			if square, _ := m.SquareUnder(piece.At); m.Centre(square).Distance(piece.At) < 0.3 {
				found[square] = piece.Piece
			}
		}
		assert.Equal(t, "rnbqkbnr/pp3ppp/8/1p1pp3/4P3/5N2/PPPP1PPP/RNBQ1RK1", found.String())
		assert.False(t, state.CoilOn)
		assert.InEpsilon(t, m.Gantry.DragSpeedMMS, state.TopDragSpeedMMS, 0.03)
	})
}

func TestFirmwareEndsADragWithTheCoilOff(t *testing.T) {
	t.Parallel()
	eachCase(t, map[string]func(*testing.T, *testUser, *avr.Board){
		"halted": func(t *testing.T, u *testUser, board *avr.Board) {
			u.must("halt")
			eventually(t, "the coil is off", func() bool { return !board.State().CoilOn })
			off := board.State().CoilSwitchedAt
			eventually(t, "a second has passed", func() bool { return board.State().Now > off+time.Second })
			assert.Less(t, board.State().SteppedAt, off+time.Millisecond, "the motors stop with the coil")
			assert.Less(t, board.State().Head.Y, 170.0, "short of e4")
		},
		"the host dies": func(t *testing.T, u *testUser, board *avr.Board) {
			needLinux(t)
			u.signal("serve --detached", "STOP") // or it would start another plugin, to switch the coil off
			u.signal("plugin serve", "KILL")
			eventually(t, "the coil is off", func() bool { return !board.State().CoilOn })
			assert.InDelta(t, 2, (board.State().CoilSwitchedAt - board.State().SteppedAt).Seconds(), 0.05)
		},
		"the controller restarts": func(t *testing.T, u *testUser, board *avr.Board) {
			board.Restart()
			eventually(t, "the restart is named", func() bool { return strings.Contains(u.run("", "status").stdout, "restarted") })
			assert.False(t, board.State().CoilOn)
		},
	}, func(t *testing.T, interrupt func(*testing.T, *testUser, *avr.Board)) {
		slow := firmwareCases["cartesian"]
		slow.dragMMS = 25
		u, board := slow.start(t)
		u.start().send("move e2e4")
		eventually(t, "the pawn is on its way", func() bool { s := board.State(); return s.CoilOn && s.Head.Y > 76 })
		interrupt(t, u, board)
	})
}

func TestFirmwarePassesThePluginTest(t *testing.T) {
	t.Parallel()
	u, board := firmwareCases["ronitervo"].start(t)
	board.Hurry()
	assert.Contains(t, u.must("plugin", "test", "--sensor", "sketch"), "sends a reading")
	assert.Contains(t, u.must("plugin", "test", "--yes", "sketch"), "stops a drag on request")
}

func TestFirmwareTurnsDownWhatIsUnsafe(t *testing.T) {
	t.Parallel()
	board := avr.Start(t, avr.Cartesian, firmwareCases["cartesian"].machine(t))
	port, err := net.Dial("tcp", strings.TrimPrefix(board.Port, "tcp://"))
	require.NoError(t, err)
	defer port.Close()
	require.NoError(t, port.SetDeadline(time.Now().Add(hangLimit)))
	replies, reading := bufio.NewScanner(port), regexp.MustCompile(`^[0-9A-F]{16}$`)
	next := func(isReading bool) string {
		for replies.Scan() {
			if reading.MatchString(replies.Text()) == isReading {
				return replies.Text()
			}
		}
		return fmt.Sprint("no line: ", replies.Err())
	}
	require.Equal(t, "FFFF00000000FFFF", next(true))
	for _, step := range [][2]string{
		{"go 5 5 100 700", "error send home or zero first"},
		{"on", "error send home or zero first"},
		{"zero", "ok"},
		{"go 5 5", "error write go X Y SPEED ACCEL"},
		{"go 5 nan 100 700", "error write go X Y SPEED ACCEL"},
		{"go 5 5 0 700", "error write go X Y SPEED ACCEL"},
		{"go 5 5000 100 700", "error that is beyond the frame"},
		{"go 5 5 100 700" + strings.Repeat("0", 60), "error the line is too long"},
		{"go 5 -2.5 100 700\r", "at 5.00 -2.50"},
		{"go 300 0 5 700\ngo 0 300 100 700", "error the head is moving"},
		{"go 0 3!", "stopped"},
		{"go 0 300 100 700", "error send home or zero first"},
	} {
		_, err := fmt.Fprintln(port, step[0])
		require.NoError(t, err)
		require.Equal(t, step[1], next(false), step[0])
	}
	assert.Zero(t, board.State().Drags)
}
