package board

import (
	"slices"

	"lodestone/physical"
)

// EventKind is the type of an Event.
type EventKind string

// The kinds of event.
const (
	Carried    EventKind = "carried"     // a move, in Drags and Seconds
	Arranged   EventKind = "arranged"    // any other placement, likewise
	Recorded   EventKind = "recorded"    // a move that a person made
	HandedOver EventKind = "handed over" // the record takes it that a person makes the Handover
	StoodIn    EventKind = "stood in"    // a pawn has become the StandIn
	Slowed     EventKind = "slowed"      // repeated slips have lowered the drag speed to SpeedMMS
	Stuck      EventKind = "stuck"       // a placement cannot be reached, for the reason in Err
)

// Event is something that became of a job.
type Event struct {
	Kind         EventKind
	Tag          any // the job's
	Drags        int
	Seconds      float64
	SpeedMMS     float64
	Handover     physical.Handover
	StandIn      StandIn
	Exchangeable bool // a person may put the real piece in the stand-in's place
	Err          error
}

// StandIn is a pawn that stands for a piece that the set lacks.
type StandIn struct {
	Square physical.Square
	For    physical.Piece
}

// maxEvents bounds what is kept when nobody takes the events. The oldest are dropped.
const maxEvents = 4096

// TakeEvents removes and returns the events so far.
func (b *Board) TakeEvents() []Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	events := b.events
	b.events = nil
	return events
}

func (b *Board) report(j *job, e Event) {
	if e.Tag = j.Tag; j.pointsAt != nil {
		return
	}
	b.events = append(b.events[max(0, len(b.events)-maxEvents+1):], e)
}

func (b *Board) reportStandIns(j *job, known []StandIn) {
	for _, standIn := range b.standIns() {
		if !slices.Contains(known, standIn) {
			b.report(j, Event{Kind: StoodIn, StandIn: standIn, Exchangeable: b.belief.May(b.machine.Centre(standIn.Square)).Has(standIn.For)})
		}
	}
}

// standIns compares the layout with the last placement that was reached.
func (b *Board) standIns() (standIns []StandIn) {
	shown := b.shown()
	for _, square := range shown.Differences(b.reached) {
		if piece := b.reached[square]; shown[square].PromotesTo(piece) && !slices.Contains(b.refilled, b.places[square]) {
			standIns = append(standIns, StandIn{Square: square, For: piece})
		}
	}
	return standIns
}
