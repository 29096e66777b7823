// Package testrig is a controller and a table of pieces for tests. It speaks GRBL 1.1 or Marlin 2 with their real
// buffer sizes, over TCP, a pty or memory, and shares no code with the backends or the planners' geometry.
//
//	rig := testrig.New(t, testrig.Options{Firmware: testrig.GRBL, Machine: m})
//	port := rig.ListenTCP() // for backend.port
//	...
//	require.Empty(t, rig.State().Accidents)
//
// The head moves at a constant speed, but takes time to brake. State outlasts connections, as on a controller with its own power.
package testrig

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"lodestone/physical"
)

// The firmwares, by the names of their backends.
const (
	GRBL   = "grbl"
	Marlin = "marlin"
)

// Options describes a rig.
type Options struct {
	Firmware    string
	Flavour     string // of GRBL: FluidNC, GrblHAL, or GRBL itself if empty
	Machine     *physical.Machine
	Speed       float64                             // 1 is real time, 0 is instant
	Homing      bool                                // it has switches, at the carriage's (0, 0)
	ResetOnOpen bool                                // like an Uno
	Settings    map[int]float64                     // of GRBL, over those that suit the machine
	WorkOffset  physical.Point                      // of GRBL: its stored G54
	HomesZ      bool                                // like a stock GRBL, which fails to home with no Z switch
	Banner      string                              // of GRBL, if not the usual
	Writable    bool                                // of GRBL: changing a setting is no accident
	NoFloodPin  bool                                // of FluidNC, which then ignores M8
	BadConfig   bool                                // of FluidNC
	Marlin      MarlinBuild                         // of Marlin
	Physics     *Physics                            // nil if the machine file tells all
	ToBoard     func(physical.Point) physical.Point // where the carriage is under the board, if not in line with it
}

// Fault is something that goes wrong as the controller takes up a line.
type Fault int

// The faults.
const (
	None       Fault = iota
	Error            // the line is refused, and those behind it still run
	Alarm            // a limit switch trips
	Restart          // the power dips
	FalseOK          // an "ok" that answers nothing
	Abort            // the queued moves are dropped, and the line is acknowledged regardless
	Silence          // nothing more is said on this connection, though lines still run
	Hangup           // the port closes, and can be opened again
	Garbage          // noise comes down the line
	Resend           // Marlin finds a bad checksum
	BareResend       // and sends no "ok" after asking again
)

type firmware interface {
	powerOn()
	receive(b byte)
	// next runs one line or goes on with one that waits, and reports whether it got anywhere.
	next() bool
}

type move struct {
	to       physical.Point // of the carriage
	speedMMS float64
	rapid    bool

	accelerationMMS2 float64 // along the path, if known
}

// Rig is safe for concurrent use.
type Rig struct {
	t       testing.TB
	options Options

	mu        sync.Mutex
	firmware  firmware
	port      *port
	onLine    func(line string) Fault
	at        physical.Point // of the carriage
	zero      physical.Point // where the controller's (0, 0) is on the carriage
	moves     []move
	held      bool    // moves wait
	braking   float64 // seconds until they do
	running   float64 // seconds since the head was at rest
	released  bool    // the motors have no current
	hardest   Effort
	dwell     float64 // seconds left
	seconds   float64 // that have passed
	accidents []string
	lines     []string
	opens     int
	table
}

const tickSeconds = 0.01

// New returns a rig with the pieces in the start position. It ends with the test.
func New(t testing.TB, options Options) *Rig {
	t.Helper()
	r := &Rig{t: t, options: options, onLine: func(string) Fault { return None }}
	r.table = newTable(options.Machine, r.accident)
	if options.Physics != nil {
		r.setPhysics(*options.Physics)
	}
	if options.ToBoard == nil {
		r.options.ToBoard = func(p physical.Point) physical.Point { return p }
	}
	r.firmware = &marlin{Rig: r}
	if options.Firmware == GRBL {
		r.firmware = newGRBL(r)
	}
	r.firmware.powerOn()
	var ticking sync.WaitGroup
	if options.Speed > 0 {
		ticking.Go(r.tick)
	}
	t.Cleanup(func() {
		ticking.Wait()
		r.locked(r.hangUp)
	})
	return r
}

func (r *Rig) tick() {
	period := max(time.Millisecond, time.Duration(tickSeconds/r.options.Speed*float64(time.Second)))
	for {
		select {
		case <-r.t.Context().Done():
			return
		case <-time.After(period):
			r.locked(func() {
				r.pass(period.Seconds() * r.options.Speed)
				r.run()
			})
		}
	}
}

func (r *Rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// run lets the firmware go as far as it can.
func (r *Rig) run() {
	for busy := true; busy; {
		if r.options.Speed == 0 {
			r.pass(1e9)
		}
		busy = r.firmware.next()
	}
}

func (r *Rig) pass(seconds float64) {
	r.seconds += seconds
	r.dwell = max(0, r.dwell-seconds)
	if r.held {
		seconds = min(seconds, r.braking)
		r.braking, seconds = r.braking-seconds, seconds/2 // at half speed, on average
	}
	r.running += seconds
	if len(r.moves) == 0 {
		r.running = 0
	}
	for len(r.moves) > 0 && seconds > 0 {
		m := r.moves[0]
		needed := r.at.Distance(m.to) / m.speedMMS
		to := m.to
		if needed > seconds {
			to = r.at.Add(m.to.Sub(r.at).Scale(seconds / needed))
		} else {
			r.moves = r.moves[1:]
		}
		r.at, seconds = to, seconds-needed
		r.moveHead(r.options.ToBoard(to), m)
	}
}

// planned returns where the carriage will be after the queued moves.
func (r *Rig) planned() physical.Point {
	if len(r.moves) == 0 {
		return r.at
	}
	return r.moves[len(r.moves)-1].to
}

func (r *Rig) busy() bool { return len(r.moves) > 0 || r.dwell > 0 }

func (r *Rig) dropMoves() { r.moves, r.dwell, r.held, r.braking, r.running = nil, 0, false, 0, 0 }

func (r *Rig) hold() {
	if len(r.moves) > 0 && !r.held {
		r.braking = min(r.running, r.moves[0].speedMMS/r.options.Machine.Gantry.AccelerationMMS2)
	}
	r.held = true
}

// take records a line, and returns the fault that it meets unless that is the same for every firmware.
func (r *Rig) take(line string) Fault {
	r.lines = append(r.lines, line)
	fault := r.onLine(line)
	switch fault {
	case FalseOK:
		r.say("ok")
	case Silence:
		r.mute()
	case Hangup:
		r.hangUp()
	case Garbage:
		r.say("\xfe\x81o#k<\x00")
	default:
		return fault
	}
	return None
}

func (r *Rig) accident(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.accidents, text) {
		r.accidents = append(r.accidents, text)
	}
}

// wait returns a test that starts a dwell once the head is at rest, and holds once that is over.
func (r *Rig) wait(seconds float64) func() bool {
	begun := false
	return func() bool {
		if !begun && !r.busy() && !r.held {
			if begun = true; r.options.Speed > 0 {
				r.dwell = seconds
			}
			r.pause(seconds)
		}
		return begun && !r.busy()
	}
}
