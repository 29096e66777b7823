package service

import (
	"encoding/json"
	"errors"
	"slices"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/view"
	"lodestone/physical"
)

// Version changes whenever a client and a service of different releases could misunderstand each other.
const Version = 3

// The requests that manage a connection. Any other is the name of an action, and must follow Hello. Halt and Stop keep
// their form in every version, so that the board can always be stopped.
const (
	Hello  = "hello"  // with Version, and a planner's name as the body; answered with Identity
	Cancel = "cancel" // the request of the same ID
	Leave  = "leave"  // answered by the end of the connection
	Stop   = "stop"   // ends the service, and is answered as Leave is
	Halt   = "halt"   // on the halt socket, where it is answered with Needs
)

// Request is a line of JSON from a client. Those with no ID take effect in order, and are answered only if they fail.
type Request struct {
	ID      int `json:",omitempty"`
	Op      string
	Version int             `json:",omitempty"`
	Body    json.RawMessage `json:",omitempty"`
}

// Reply is a line of JSON from the service: the answer to a request, or notices alone.
type Reply struct {
	ID      int             `json:",omitempty"`
	Notices []Notice        `json:",omitempty"`
	Body    json.RawMessage `json:",omitempty"`
	Needs   string          `json:",omitempty"` // the instruction of a halted board
	Refusal
}

// Refusal is an error that has crossed the socket. errors.Is still finds the sentinels in it, and errors.As the fault.
type Refusal struct {
	Text   string       `json:"Error,omitempty"` // in the commands' words
	Causes []string     `json:",omitempty"`      // a sentinel is known by its text, which is the same in both processes
	Fault  *board.Fault `json:",omitempty"`
}

func newRefusal(err error, text string) Refusal {
	r := Refusal{Text: text, Causes: causes(err)}
	if fault, ok := errors.AsType[board.Fault](err); ok {
		r.Fault = &fault
	}
	return r
}

// causes returns the texts of the innermost errors.
func causes(err error) (texts []string) {
	if inner := errors.Unwrap(err); inner != nil {
		return causes(inner)
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []string{err.Error()}
	}
	for _, inner := range joined.Unwrap() {
		texts = append(texts, causes(inner)...)
	}
	return texts
}

func (r *Refusal) Error() string { return r.Text }

// Is reports whether the service's error held a sentinel.
func (r *Refusal) Is(target error) bool { return slices.Contains(r.Causes, target.Error()) }

// Unwrap returns the fault, if that is why the request was refused.
func (r *Refusal) Unwrap() error {
	if r.Fault == nil {
		return nil
	}
	return *r.Fault
}

// Notice is an event, in words.
type Notice struct {
	Kind  game.EventKind
	Text  string
	Wrong bool   `json:",omitempty"` // it tells of something wrong
	Score string `json:",omitempty"` // of a game that has ended
}

// Identity says which board a service owns.
type Identity struct {
	PID         int
	Source      string // of the machine file
	Digests     map[Part]string
	LichessURL  string
	Backend     string
	Machine     *physical.Machine
	Simulated   bool
	Sensors     bool
	AssumeStart bool
	View        view.Addresses
}
