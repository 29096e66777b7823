// Package tune measures a machine with its own pieces, on the empty ranks of the start position:
//
//	7  . p . p . . p .     1. squares.go: six pawns each step forward, and are put down across the edges of a
//	6  . o . o . . K .        sensor's reach (o). That gives the squares' places, the lag and the reach.
//	5  . <-------/ . .     2. pace.go: a pawn and a king each run along a lane (lane.go), more boldly each
//	4  . . /-------> .        time, until one is left behind.
//	3  . P . o . . o .
//	2  . P . P . . P .     Without sensors there is only the second part, and a person says what arrived.
//
// Every drag passes the safety check, and its piece is in doubt in the journal until it is known to stand on its place.
package tune

import (
	"context"
	"errors"
	"fmt"
	"io"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/sense"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/tool/bench"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

// Journal is told of each piece before it moves, and once its place is known.
type Journal interface {
	Begin(journal.Doubt) error
	End(at physical.Point) error
}

// Sensors gives the latest reading.
type Sensors interface{ Latest() sense.Update }

// Options is the machine to measure.
type Options struct {
	Launcher gantry.Launcher // calibrated
	Layout   physical.Layout // the start position
	Unsure   []belief.Place  // where the layout may be wrong
	Journal  Journal
	Sensors  Sensors       // nil with none
	Person   prompt.Person // is shown the progress, and asked if there are no sensors
}

// witness knows whether pieces arrive: the sensors, or a person.
type witness interface {
	// sees reports whether it can tell that a piece is on a square.
	sees(physical.Square) bool
	// confirm returns an error unless the pieces stand as in the layout, so far as it can tell unasked.
	confirm(ctx context.Context, layout physical.Layout) error
	// arrived reports whether a piece has followed the magnet to the end of its lane.
	arrived(ctx context.Context, l *lane) (bool, error)
	// retrieve has a piece that did not arrive brought to a square of its lane, and returns which.
	retrieve(ctx context.Context, l *lane) (physical.Square, error)
}

type tuner struct {
	mover
	witness witness
	sensors *feeler // nil with none
	out     io.Writer

	leastReachMM float64 // of the sensors that were measured
}

// Run measures, and returns the map with the new tuning in force. It stores nothing. The pieces end in the start
// position, unless the context ends or one cannot be found.
func Run(ctx context.Context, o Options) (tuned calibration.Map, err error) {
	believed := belief.New(o.Launcher.Map.Machine, belief.Ordinary, belief.Knowledge{Guess: o.Layout, Doubts: o.Unsure})
	t := &tuner{mover: mover{launcher: o.Launcher, journal: o.Journal, layout: believed.Layout(false), away: nobody}, out: o.Person.Out}
	for i := range t.layout.Pieces {
		t.layout = t.layout.Loosened(i) // even the gantry put them down by the calibration that is in question
	}
	if o.Sensors != nil {
		t.sensors = &feeler{mover: &t.mover, sensors: o.Sensors}
		t.witness = t.sensors
	} else {
		t.witness = &person{&t.mover, o.Person}
	}
	defer func() { err = errors.Join(err, t.close(ctx)) }()

	lanes, err := t.chooseLanes()
	if err == nil {
		err = t.witness.confirm(ctx, t.layout)
	}
	if err != nil {
		return tuned, err
	}
	s, err := t.newSearch(ctx, lanes)
	if err != nil {
		return tuned, err
	}
	found, err := s.run(ctx)
	if ctx.Err() == nil && t.away == nobody && !t.broken {
		t.say("Putting the pieces back.")
		err = errors.Join(err, t.arrange(ctx, s.careful, physical.StartPlacement()))
	}
	if err != nil {
		return tuned, err
	}
	return t.launcher.Map.With(found.on(t.launcher.Map.Tuning))
}

// arrange has the planner reach a placement.
func (t *tuner) arrange(ctx context.Context, p pace, want physical.Placement) error {
	if err := t.use(ctx, p); err != nil {
		return err
	}
	plan, err := bench.SafePlan(t.machine(), t.layout, want)
	if err != nil {
		return err
	}
	for _, d := range plan.Drags {
		if err := t.deliver(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// deliver makes a drag that is expected to work.
func (t *tuner) deliver(ctx context.Context, d physical.Drag) error {
	if err := t.witness.confirm(ctx, t.layout); err != nil {
		return err
	}
	if err := t.drag(ctx, d, d.To); err != nil {
		return err
	}
	if err := t.witness.confirm(ctx, t.layout); err != nil {
		return t.notFollowed(d.Piece, err)
	}
	return t.settle(d.To)
}

func (t *tuner) notFollowed(piece physical.Piece, cause error) error {
	p := paceOf(t.launcher.Map.Tuning)
	return fmt.Errorf("the %s did not follow the magnet even at %g mm/s with a grab of %g ms (%w); check the set-up with "+
		"`lodestone doctor --move`, then lower gantry.drag_speed_mm_s or raise magnet.grab_ms", piece.Name(), p.speedMMS, p.grabMS, cause)
}

func (t *tuner) say(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }
