// Package board knows what may stand where, and gets the pieces to the placements that it is asked for. It knows
// millimetres, and no games. One worker plans each job, checks the plan, and journals and makes its drags one by one:
//
//	queue.go -> worker.go -> plan.go (belief, pathing, safety) -> drag.go (journal, gantry) -> check.go
//
// Four rules hold throughout, and model_test.go checks them:
//
//  1. After a halt, nothing moves until a resume that came later.
//  2. A resume acknowledges only the fault that stood when it came.
//  3. While the magnet may be on, the status says so, and the board keeps trying to switch it off.
//  4. The record never claims more than is known, and unfinished work is finished or reported.
package board

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/sense"
	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
	"lodestone/pathing"
	"lodestone/physical"
)

// Backend is a gantry.Launcher. What it knows of the magnet and the head outlasts the process, and means nothing while
// a gantry is open.
type Backend interface {
	Open(ctx context.Context) (*gantry.Gantry, error)
	// SwitchOff moves nothing, and succeeds if the controller confirms that the magnet is off.
	SwitchOff(ctx context.Context) error
	MagnetMayBeOn() bool
	HeadLost() bool
	HeadPlaced() error
	// CountDrag returns a slower machine, which holds from the next Open, if pieces have slipped too often.
	CountDrag(slips int) *physical.Machine
}

// Options says which board it is.
type Options struct {
	Config      *config.Config
	Backend     Backend
	Sensors     Sensors         // nil for none
	Planner     pathing.Planner // for jobs that name none
	Journal     string          // its path, or empty to keep none
	Tidy        bool            // the pieces are in the start position, unless the journal has a reason to doubt it
	AskIfTidied bool            // only a person can say whether they are
	Passive     bool            // it only keeps the record: the backend is used for nothing but a halt
	Probe       bool            // look for the controller at once, and not at the first need
	Private     bool            // a simulator that nobody can reach, so what would be asked of a person is taken as done
	Log         *slog.Logger
}

// Board is safe for concurrent use.
type Board struct {
	options    Options
	machine    *physical.Machine
	places     []physical.Point // the machine's
	backend    Backend
	speed      float64 // of the gantry against real time; 0 is instant
	haltMark   atomicfile.Mark
	recordedAt time.Time // when an earlier process last wrote the journal

	// stepLock is held for each step of the worker, and by a command that must come between two steps. Its holder alone
	// uses the journal and the backend, and changes the belief. Take it before mu.
	stepLock  chan struct{}
	journal   *journal.Journal
	gantry    *gantry.Gantry
	securedAt time.Time
	outpaced  bool // the gantry was opened at a speed that has since been lowered

	mu         sync.Mutex
	changed    chan struct{} // closed and replaced at every change
	events     []Event
	paced      *physical.Machine // the machine, at the drag speed that slips have left it
	belief     belief.Belief
	want       *physical.Placement // the last one asked for
	reached    physical.Placement  // the last one reached
	refilled   []physical.Point    // where drags have ended since then
	queue      queue
	course     *course // the plan in hand
	motion     *Motion
	restedAt   time.Time           // when the last job ended
	attendedAt time.Time           // when a game or a person last vouched for the pieces; zero if not in this process
	stuck      error               // why the last job could not be planned
	putAway    []physical.Handover // what the last move by hand left for the person to do
	link       Link
	fault      Fault
	faults     int             // how many there have been
	stopping   int             // halts and failures whose outcome is not known yet
	moving     context.Context // of all motion, so that a halt can cancel it
	cancel     context.CancelFunc
	closing    bool
	aborted    bool
	probe      probe
	expected   expectation
	sensing    sensing
	exchange   exchange

	done chan struct{} // closed when the worker has ended
}

// New reads the journal and starts the worker. The caller must call Close.
func New(options Options) *Board {
	c := options.Config
	b := newBoard(options)
	if c.Backend.Simulated() {
		b.speed = 0
		if c.Backend.TimeScale != nil {
			b.speed = *c.Backend.TimeScale
		}
	}
	b.allowMotion()
	if options.Journal != "" {
		b.recover()
	}
	b.probe.wanted = options.Probe
	if b.hasSensors() {
		b.sensing = sensing{Update: sense.Update{Err: sense.ErrNoReading}, places: make([]history, len(b.places))}
		b.simulateGuess()
		go b.listen()
	}
	go b.work()
	return b
}

func newBoard(options Options) *Board {
	m := options.Config.Machine
	b := &Board{
		options: options, machine: m, paced: m, places: m.Places(), backend: options.Backend, speed: 1, haltMark: journal.HaltMark(options.Journal),
		stepLock: make(chan struct{}, 1), changed: make(chan struct{}), done: make(chan struct{}), reached: physical.StartPlacement(),
	}
	b.restore(journal.State{Known: belief.Knowledge{Guess: m.StartLayout()}})
	return b
}

// Machine returns the board's geometry and limits.
func (b *Board) Machine() *physical.Machine { return b.machine }

// Finish ends the move or the drag in hand, puts back what was moved aside, and closes the backend. What is left
// undone stays in the journal.
func (b *Board) Finish() {
	b.update(func() {
		b.closing = true
		b.probe.interrupt()
		if b.link == Connecting { // homing can take minutes, and no piece is at stake
			b.cancel()
		}
	})
	<-b.done
}

// Close stops the gantry where it is, and closes the backend.
func (b *Board) Close() {
	b.update(func() {
		if !b.aborted { // a second call must not cut the parking short
			b.closing, b.aborted = true, true
			b.probe.interrupt()
			b.cancel()
		}
	})
	<-b.done
}

func (b *Board) allowMotion() { b.moving, b.cancel = context.WithCancel(context.Background()) }

// update makes a change under the lock, and wakes the worker and all who wait.
func (b *Board) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.wake()
}

func (b *Board) wake() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// await blocks until a condition, which is tested under the lock, holds.
func (b *Board) await(ctx context.Context, holds func() bool) error {
	for {
		b.mu.Lock()
		met, changed := holds(), b.changed
		b.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// betweenSteps blocks until the worker is between two steps, and returns the function that lets it go on.
func (b *Board) betweenSteps() (release func()) {
	b.stepLock <- struct{}{}
	return func() { <-b.stepLock }
}

// RealTime converts the gantry's seconds to the clock's.
func (b *Board) RealTime(seconds float64) time.Duration {
	if b.speed == 0 {
		return 0
	}
	return time.Duration(min(seconds/b.speed, 1e6) * float64(time.Second))
}
