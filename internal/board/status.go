package board

import (
	"context"
	"time"

	"lodestone/internal/rules"
	"lodestone/physical"
)

// Link is the state of the connection to the backend.
type Link string

// The states of the link.
const (
	Disconnected Link = ""
	Connecting   Link = "connecting"
	Connected    Link = "connected"
)

// Motion is a travel or a drag under way.
type Motion struct {
	Path    []physical.Point
	Piece   *int // the index of the piece being dragged; nil with the magnet off
	Began   time.Time
	Seconds float64
}

// Status is the board at one moment.
type Status struct {
	Layout   physical.Layout
	StandIns []physical.Square
	Want     *physical.Placement
	Link     Link
	Speed    float64 // of the gantry against real time; 0 is instant
	Players  int     // clients that follow a game

	Fault   string         // why nothing may move, and what to do about it
	Halted  bool           // by request
	Unknown bool           // the layout is not known
	Unasked bool           // nobody has been shown the fault's instruction before
	Doubt   *int           // the index of the piece that the fault asks for
	AskedAt physical.Point // and where to put it
	Stuck   string         // why the last position could not be reached
	Errands []string       // what the last move by hand asked of the player

	Jobs        int             // positions still to reach, the one in hand included
	Drags       []physical.Drag // left of the plan in hand
	DragsDone   int
	Seconds     float64 // of the plan in hand
	SecondsLeft float64
	Motion      *Motion

	Game *rules.Game `json:"-"`
}

// Status returns the board's state, and a channel that is closed when it next changes.
func (o *Owner) Status() (Status, <-chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	s := Status{
		Layout: o.layout, StandIns: o.standIns, Want: o.want, Link: o.link, Speed: o.speed, Errands: o.errands,
		Halted: o.halted, Unknown: o.unknown != nil, Unasked: o.unasked, Jobs: len(o.queue), Motion: o.motion, Game: o.game,
	}
	for session := range o.sessions {
		if session.last != nil && !session.visitor {
			s.Players++
		}
	}
	if err := o.fault(); err != nil {
		s.Fault = err.Error()
	}
	if o.stuck != nil {
		s.Stuck = o.stuck.Error()
	}
	if o.doubt != nil {
		s.Doubt, s.AskedAt = &o.doubt.Index, o.doubt.To
	}
	if c := o.course; c != nil {
		s.Jobs, s.Drags, s.DragsDone = max(s.Jobs, 1), c.plan.Drags[c.next:], c.next
		s.Seconds, s.SecondsLeft = c.plan.Seconds, o.machine.Seconds(o.layout.Head, s.Drags)
		if o.motion != nil {
			s.SecondsLeft -= min(o.motion.Seconds, time.Since(o.motion.Began).Seconds()*o.speed)
		}
	}
	return s, o.changed
}

// SteadyStatus is Status, but lets an instant board finish first, so that what a script sees never depends on timing.
func (o *Owner) SteadyStatus(ctx context.Context) Status {
	_ = o.await(ctx, func() bool { return o.speed > 0 || o.atRest() || o.fault() != nil })
	status, _ := o.Status()
	return status
}
