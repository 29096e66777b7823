package board

import (
	"cmp"
	"errors"
	"time"

	"lodestone/internal/board/journal"
	"lodestone/physical"
)

// State is what the board is doing. docs/service.md describes each.
type State string

// The states.
const (
	AtRest   State = "at rest" // all that was asked for is done, though the empty head may be anticipating
	Moving   State = "moving"
	Stopping State = "stopping" // after a halt or a failure, until it is known what a person must do
	Halted   State = "halted"
	Faulted  State = "faulted"
	Waiting  State = "waiting" // for a person, with nothing wrong
)

// FaultKind is the type of a Fault.
type FaultKind string

// The kinds of fault.
const (
	Halt          FaultKind = "halt"           // and nothing else is wrong
	BackendFailed FaultKind = "backend"        // a call failed
	NoController  FaultKind = "no-controller"  // it ends by itself once the controller answers
	Crashed       FaultKind = "crashed"        // the last process ended in a drag, or with the head astray
	Unfinished    FaultKind = "unfinished"     // the last process left jobs undone; a new job ends it too
	JournalFailed FaultKind = "journal"        // it cannot be written
	UnknownLayout FaultKind = "unknown-layout" // only Assume ends it
	HelpNeeded    FaultKind = "help"           // a person must make the handovers
	Mismatch      FaultKind = "mismatch"       // the sensors do not feel what the record says; it ends once they do
	Unwatched     FaultKind = "unwatched"      // no sensor can say that the pieces were not tidied, so a person must
	Closed        FaultKind = "closed"
)

// Fault is whatever keeps the board from moving, and what a person must do about it.
type Fault struct {
	Number int // rises whenever there is something new to acknowledge; 0 for no fault
	Kind   FaultKind
	Cause  string `json:",omitempty"` // the text of the error behind it

	Halted      bool                `json:",omitempty"`
	MagnetOn    bool                `json:",omitempty"` // it may be
	HeadLost    bool                `json:",omitempty"` // the head must be put at (0, 0)
	Doubt       *physical.Handover  `json:",omitempty"` // a piece whose drag did not finish, and where to put it
	Handovers   []physical.Handover `json:",omitempty"` // what a person must do, less what is felt to be done
	Checks      []physical.Placed   `json:",omitempty"` // what each of these places must hold, less those that a hand has filled since
	Look        []physical.Point    `json:",omitempty"` // the path of a look that did not finish, which must be cleared
	Sensed      bool                `json:",omitempty"` // the sensors will feel the handovers and checks, so no resume is needed
	Found       *physical.Point     `json:",omitempty"` // where the sensors have settled that the piece in doubt is
	OffCentre   bool                `json:",omitempty"` // they feel it where it is asked for, and no hand has put it there
	SetUp       bool                `json:",omitempty"` // the sensors feel just the position that is wanted, so resume says that a person has set it up
	Slipped     bool                `json:",omitempty"` // it stayed behind twice
	SlowedToMMS float64             `json:",omitempty"` // the drag speed, if this slip has lowered it
	Wrong       []physical.Point    `json:",omitempty"` // the places that do not read right

	Unseen   bool      `json:",omitempty"` // it was found at start-up, and no earlier process has shown it
	Since    time.Time `json:",omitzero"`  // before which nobody can have been shown it
	RaisedAt time.Time `json:"-"`          // in this process, so that a hand which was felt later may be answering it

	unfinished *journal.Doubt   // the drag behind Doubt or Look
	question   journal.Question // Handovers and Checks, done or not
}

// Stands reports whether there is a fault.
func (f Fault) Stands() bool { return f.Number != 0 }

// Error names the fault. Package words has the instruction that goes with it.
func (f Fault) Error() string { return "the board has stopped: " + cmp.Or(f.Cause, string(f.Kind)) }

// OnlyHalted reports whether the board is halted, with every piece where the record says.
func (f Fault) OnlyHalted() bool { return f.Kind == Halt && f.unfinished == nil && !f.MagnetOn }

// needsCheck reports whether a person must do or allow something, so that the fault may not end by itself.
func (f Fault) needsCheck() bool {
	return f.Halted || f.HeadLost || f.asksForPieces()
}

// asksForPieces reports whether hands may be changing the table in ways that the belief does not allow for yet.
func (f Fault) asksForPieces() bool { return f.unfinished != nil || f.question.Asks() }

// The refusals of a command that came at the wrong moment.
var (
	ErrStopping = errors.New("the board is still stopping, so it is not known yet what it needs")
	ErrMoving   = errors.New("the board is moving: wait until it rests, or halt it")
)

func (b *Board) state() State {
	switch {
	case b.stopping > 0:
		return Stopping
	case b.fault.Halted:
		return Halted
	case b.fault.Kind == HelpNeeded, b.fault.Kind == Unfinished, b.fault.Kind == Mismatch, b.fault.Kind == Unwatched:
		return Waiting
	case b.fault.Stands():
		return Faulted
	case len(b.queue) > 0 || b.course != nil:
		return Moving
	}
	return AtRest
}

// raise gives the fault a kind and a new number, so that no earlier resume answers it. What it asked for already, it
// still does.
func (b *Board) raise(kind FaultKind, cause error) {
	b.faults++
	b.fault.Number, b.fault.Since, b.fault.RaisedAt, b.fault.Unseen = b.faults, time.Now(), time.Now(), false
	if b.fault.Kind == UnknownLayout || kind == Halt && b.fault.Kind != "" && b.fault.Kind != Unfinished {
		return
	}
	b.fault.Kind, b.fault.Cause = kind, ""
	if cause != nil {
		b.fault.Cause = cause.Error()
	}
}
