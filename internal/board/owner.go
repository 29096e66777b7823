// Package board is the one owner of a board. Clients say, each through a Session, which position they want. The
// owner decides whose game the board shows, plans the drags from the layout to that position, and runs them one by
// one:
//
//	Session -> arbiter.go -> queue.go -> worker.go -> pathing, safety -> journal, Gantry
package board

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"lodestone/internal/config"
	"lodestone/internal/journal"
	"lodestone/physical"
)

// Gantry is an open backend. An error that wraps motion.ErrRefused means that nothing moved.
type Gantry interface {
	Head() physical.Point
	Travel(ctx context.Context, to physical.Point) error
	Drag(ctx context.Context, path []physical.Point) error
	Close() error
}

// Backend opens a Gantry, and knows whether a machine that cannot home has lost its head.
type Backend interface {
	Open(ctx context.Context) (Gantry, error)
	HeadLost() bool
	HeadPlaced() error
}

// Options says which board to own.
type Options struct {
	Config  *config.Config
	Backend Backend
	Journal string // its path, or empty to keep none
	Tidy    bool   // the pieces are in the start position, whatever the journal says
	Log     *slog.Logger
}

// Owner owns a board. Its methods are safe for concurrent use. It opens the backend at the first need.
type Owner struct {
	config  *config.Config
	machine *physical.Machine
	backend Backend
	log     *slog.Logger
	speed   float64 // of the gantry against real time; 0 is instant

	// turn is held for each step of the worker, and by a command that must come between two steps. Its holder alone
	// uses the journal and the gantry, and changes the layout. Take it before mu.
	turn    chan struct{}
	journal *journal.Journal
	gantry  Gantry

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced at every change
	sessions map[*Session]struct{}
	layout   physical.Layout
	want     *physical.Placement // the last position asked for
	queue    queue
	course   *course // the plan in hand
	motion   *Motion
	restedAt time.Time // when the last job ended
	stuck    error     // why the last job could not be planned
	standIns []physical.Square
	errands  []string // of the last move by hand
	link     Link
	moving   context.Context // of all motion, so that halt can cancel it
	cancel   context.CancelFunc
	closing  bool
	table
	trouble
	anticipation

	done chan struct{} // closed when the worker has ended
}

// New reads the journal and starts the worker.
func New(options Options) *Owner {
	o := &Owner{
		config: options.Config, machine: options.Config.Machine, backend: options.Backend, log: options.Log, speed: 1,
		turn: make(chan struct{}, 1), changed: make(chan struct{}), done: make(chan struct{}),
		sessions: map[*Session]struct{}{}, layout: options.Config.Machine.StartLayout(),
	}
	if backend := o.config.Backend; backend.TimeScale != nil && backend.Simulated() {
		o.speed = *backend.TimeScale
	} else if backend.Simulated() {
		o.speed = 0
	}
	o.moving, o.cancel = context.WithCancel(context.Background())
	if options.Journal != "" {
		o.recover(options.Journal, options.Tidy)
	}
	go o.work()
	return o
}

// Finish ends the move or the drag in hand, puts back what was moved aside, and closes the backend.
func (o *Owner) Finish() {
	o.update(func() {
		if o.closing = true; o.link == Connecting { // homing can take minutes, and no piece is at stake
			o.cancel()
		}
	})
	<-o.done
}

// Close stops the gantry where it is, and closes the backend.
func (o *Owner) Close() {
	o.update(func() {
		o.closing = true
		o.cancel()
	})
	<-o.done
}

// update makes a change under the lock, and wakes the worker and all who wait.
func (o *Owner) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	o.wake()
}

func (o *Owner) wake() {
	close(o.changed)
	o.changed = make(chan struct{})
}

// await blocks until a condition, which is tested under the lock, holds.
func (o *Owner) await(ctx context.Context, holds func() bool) error {
	for {
		o.mu.Lock()
		met, changed := holds(), o.changed
		o.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// takeTurn blocks until the worker is between two steps, and returns the function that lets it go on.
func (o *Owner) takeTurn() (release func()) {
	o.turn <- struct{}{}
	return func() { <-o.turn }
}

// realTime converts the gantry's seconds to the clock's.
func (o *Owner) realTime(seconds float64) time.Duration {
	if o.speed == 0 {
		return 0
	}
	return time.Duration(min(seconds/o.speed, 1e6) * float64(time.Second))
}
