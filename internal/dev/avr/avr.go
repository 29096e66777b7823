// Package avr runs examples/firmware in simavr, for tests. It moves pieces by what the step and coil pins do, and closes
// the reeds under them. It needs Debian's gcc-avr, arduino-core-avr and libsimavr-dev.
package avr

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/dev/long"
	"lodestone/physical"
)

// State is the board at one moment. Times are the microcontroller's.
type State struct {
	Pieces    []physical.Placed // in the order of the machine's start layout
	Head      physical.Point
	CoilOn    bool
	Drags     int
	Accidents []string

	Now, SteppedAt, CoilSwitchedAt time.Duration
	// TopDragSpeedMMS is over a tenth of a second.
	TopDragSpeedMMS float64
}

// Board is a running microcontroller, with a machine's pieces in the start position.
type Board struct {
	Port string // for the machine file

	model   Model
	machine *physical.Machine
	input   io.Writer

	mu      sync.Mutex
	state   State
	pullMM  float64 // if more than usual
	carried int     // an index into the pieces, or -1
	mark    struct {
		head physical.Point
		at   time.Duration
	}
	host       net.Conn
	pulseBegan time.Duration
}

// Start builds the firmware and powers it on, until the test ends. It skips the test unless all tools are required.
func Start(t *testing.T, model Model, machine *physical.Machine) *Board {
	t.Helper()
	long.Only(t)
	harness, firmware := build(t, model)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	cmd := exec.Command(harness, append([]string{firmware}, strings.Fields(model.wiring)...)...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	events, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	b := &Board{
		Port: "tcp://" + listener.Addr().String(), model: model, machine: machine, input: input, carried: -1,
		state: State{Pieces: machine.StartLayout().Pieces, Head: model.head(0, 0)},
	}
	b.closeReeds()
	var running sync.WaitGroup
	running.Go(func() { b.follow(events) })
	running.Go(func() { b.accept(listener) })
	t.Cleanup(func() {
		_, _ = listener.Close(), input.Close()
		running.Wait()
		assert.NoError(t, cmd.Wait(), "%s", &complaints)
	})
	return b
}

// State returns a copy of the state.
func (b *Board) State() State {
	b.mu.Lock()
	defer b.mu.Unlock()
	state := b.state
	state.Pieces, state.Accidents = slices.Clone(state.Pieces), slices.Clone(state.Accidents)
	return state
}

// Hurry lets the microcontroller outrun the clock while its motors turn.
func (b *Board) Hurry() { b.tell("hurry", 1) }

// PullFrom lets the coil take a piece that is this far off, as on a machine that is out of true.
func (b *Board) PullFrom(mm float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pullMM = mm
}

// Restart pulls the reset pin.
func (b *Board) Restart() { b.tell("reset", 0) }

// Put moves a piece by hand.
func (b *Board) Put(piece int, at physical.Point) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state.Pieces[piece].At = at
	b.closeReeds()
}

func (b *Board) tell(name string, value uint64) { _, _ = fmt.Fprintln(b.input, name, value) }

// accept gives the serial port to each connection in turn. Opening it does not restart the firmware.
func (b *Board) accept(listener net.Listener) {
	for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
		b.mu.Lock()
		b.host = conn
		b.mu.Unlock()
		go func() {
			defer conn.Close()
			reader := bufio.NewReader(conn)
			for c, err := reader.ReadByte(); err == nil; c, err = reader.ReadByte() {
				b.tell("send", uint64(c))
			}
		}()
	}
}

func (b *Board) follow(events io.Reader) {
	for lines := bufio.NewScanner(events); lines.Scan(); {
		words := strings.Fields(lines.Text())
		microseconds, _ := strconv.Atoi(words[0])
		kind := words[1]
		first, _ := strconv.Atoi(words[2])
		second, _ := strconv.Atoi(words[len(words)-1]) // only a step has one
		b.mu.Lock()
		b.state.Now = time.Duration(microseconds) * time.Microsecond
		switch {
		case kind == "step":
			b.step(b.model.head(first, second))
		case kind == "coil":
			b.magnetPin(first == 1)
		case b.host != nil:
			_, _ = b.host.Write([]byte{byte(first)})
		}
		b.mu.Unlock()
	}
}
