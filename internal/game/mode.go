package game

import (
	"encoding/json"
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Mode is the rules of one kind of game. A manager has one of each, and calls the one that Game.Mode names, under its
// lock. Embed local.Mode, and replace only what differs.
type Mode interface {
	Name() string
	// Policy says what may be done now. It changes nothing.
	Policy(*Table) Policy
	// Handle carries out what a person has done or asked for, or says why not.
	Handle(*Table, Request) error
	// Tick does what is due. It is called at every change, and at the time that it returns, if any.
	Tick(*Table, board.Status) (again time.Time)
	// Leave is called when another mode gets the board, and when the manager closes.
	Leave(*Table)
	// Save returns what Restore needs, to be kept as JSON.
	Save(*Game) any
	// Restore sets the State of a game after a restart. It returns ErrLapsed for a game that does not outlast one.
	Restore(g *Game, saved json.RawMessage) error
}

// ErrLapsed leaves a saved game's position to the first mode, with open seats.
var ErrLapsed = errors.New("the game has lapsed")

// Policy is how a game differs, at one moment, from one that people play here. Each error is a reason to refuse.
type Policy struct {
	Holds  error // no other game may take the board
	Fixed  error // the seats and the moves may not be changed, so pieces that are moved back are no takeback
	Locked error // a client plays the game: people may not touch it, though they may start another
	NoMove error // no person may move

	AwaitsHand bool // although it is locked, the side to move does so on the board
	Remote     bool // it is played elsewhere: the mode runs the clock, and a move does not wait for the gantry
	OwnResult  bool // the moves do not end it: only Table.End does
	Reopens    bool // a person may play on past a result that the moves do not show
	Browses    bool // going back may be only a look, so the later moves stay kept
	Unkept     bool // it is left out of the archive
	Paused     bool // the engine's move and the clock wait

	Strength float64 // of the engine, between two levels; 0 for the game's level

	Tags    []pgn.Tag // of the kept game, over the usual ones
	Caption string    // for the page, over the usual one
}

// open reports whether the pieces alone may end the game, or begin another.
func (p Policy) open() bool { return p.Holds == nil && p.Locked == nil }

// Request is one of the four types below.
type Request interface{ request() }

// Move is a legal move by the person whose turn it is.
type Move struct {
	rules.Move
	ByHand bool // the pieces show it already
}

// Resign gives the game up for a side or, with none, for the person who is asking.
type Resign struct{ Side *physical.Colour }

// TakeBack asks for the last turn of a person's again.
type TakeBack struct{}

// AgreeDraw agrees to a draw, or offers one.
type AgreeDraw struct{}

func (Move) request()      {}
func (Resign) request()    {}
func (TakeBack) request()  {}
func (AgreeDraw) request() {}

// Find returns a manager's mode of a type, which must have been among its options.
func Find[M Mode](m *Manager) (found M) {
	for _, mode := range m.table.modes {
		if found, ok := mode.(M); ok {
			return found
		}
	}
	return found
}

// StateOf returns a game's State if the game is of a mode, and else zero. The game may have come through JSON.
func StateOf[S any](g *Game, mode string) S {
	state, ok := g.State.(S)
	if !ok && g.Mode == mode {
		text, _ := json.Marshal(g.State)
		_ = json.Unmarshal(text, &state) // the same type wrote it
	}
	return state
}
