package service

import (
	"lodestone/internal/board"
	"lodestone/physical"
)

// Version changes whenever a client and a service of different releases could misunderstand each other.
const Version = 1

// Op is what a Request asks for.
type Op string

// Hello, Halt and Stop keep their form in every version, so that any release can stop any other's board. All others
// must follow a Hello.
const (
	Hello Op = "hello" // Version, Planner; answered with Identity
	Halt  Op = "halt"
	Stop  Op = "stop" // answered by the end of the connection

	// These have no answer.
	HandMoves Op = "hand-moves" // On
	NewGame   Op = "new-game"
	Follow    Op = "follow" // Game or Moves
	Take      Op = "take"   // Game or Moves
	Think     Op = "think"  // FEN
	Expect    Op = "expect" // FEN, Moves
	Cancel    Op = "cancel" // the request of the same ID

	Wait   Op = "wait"
	Plan   Op = "plan"   // From, To; answered with Plan
	Status Op = "status" // answered with Status
	Resume Op = "resume"
	Assume Op = "assume" // To
	Leave  Op = "leave"  // answered by the end of the connection
)

// Request is a line of JSON from a client.
type Request struct {
	ID      int `json:",omitempty"` // of a request that is answered
	Op      Op
	Version int                `json:",omitempty"`
	Planner string             `json:",omitempty"`
	On      bool               `json:",omitempty"`
	Game    string             `json:",omitempty"` // as in a position command; empty to extend the last one sent
	Moves   []string           `json:",omitempty"`
	FEN     string             `json:",omitempty"`
	From    physical.Placement `json:",omitzero"`
	To      physical.Placement `json:",omitzero"`
}

// Reply is a line of JSON from the service: the answer to a request, or notices alone.
type Reply struct {
	ID       int            `json:",omitempty"`
	Notices  []string       `json:",omitempty"`
	Error    string         `json:",omitempty"`
	Identity *Identity      `json:",omitempty"`
	Status   *board.Status  `json:",omitempty"`
	Plan     *physical.Plan `json:",omitempty"`
}

// Identity says which board a service owns.
type Identity struct {
	PID         int
	Source      string // of the machine file
	Digest      string
	Backend     string
	Machine     *physical.Machine
	Simulated   bool
	AssumeStart bool
	View        string // the live view's address, or why there is none
}
