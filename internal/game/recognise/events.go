package recognise

import (
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Event is something that the recogniser has decided: one of the types below.
type Event interface{ Time() time.Time }

// Stamp is when an event was decided.
type Stamp struct{ At time.Time }

// Time implements Event.
func (s Stamp) Time() time.Time { return s.At }

// Move is a move that is final. The recogniser has gone on to the game after it.
type Move struct {
	Stamp
	Move rules.Move
	Game *rules.Game // with the move played
}

// Glimpse is the first sight of a move that is not final yet, and may never be.
type Glimpse struct {
	Stamp
	Move rules.Move
}

// Promotion follows the Glimpse of a promotion whose piece the sensors cannot tell. Move has the piece that it will
// be, unless Promote is called before it is final.
type Promotion struct {
	Stamp
	Move rules.Move
}

// Takeback is one or two plies undone by hand. The recogniser has gone back to the game before them.
type Takeback struct {
	Stamp
	Plies int
	Game  *rules.Game // without them
}

// Ambiguous says that a piece has left its square and was not seen to land. It is still in the air, or it has made
// one of these moves: a capture too quick for the sensors, or a move to a masked square. A second lift of the piece
// settles a capture, and Choose settles either.
type Ambiguous struct {
	Stamp
	Candidates []rules.Move
}

// Illegal says that the board has come to rest in no position that play can reach.
type Illegal struct {
	Stamp
	Squares  []physical.Square // that differ from the game, or whose piece must be lifted to end a takeback
	Plain    bool              // one piece went to an empty square, and nothing else has changed
	From, To physical.Square   // of the move that was tried, which may also be a capture or castling; equal if there is none
	Why      error             // that is no move
}

// Restored says that the board shows the game again, after a Glimpse, an Ambiguous or an Illegal.
type Restored struct{ Stamp }

// Kings says that both kings have been put on centre squares, to end the game.
type Kings struct {
	Stamp
	Result  string             // "1-0" on the white squares, "0-1" on the black ones, otherwise "1/2-1/2"
	Squares [2]physical.Square // switches cannot tell which king is on which
	Since   time.Time          // they have stood so
}

// StrayKing says that one king has joined the other in the centre, which may have been meant for a move. Kings follows,
// unless the pieces change first.
type StrayKing struct {
	Kings
	From physical.Square
}

// Start says that the pieces have been put in the start position, and not by a move or a takeback.
type Start struct {
	Stamp
	Turned bool // White is on ranks 7 and 8, which only a sensor of colours can tell
	Begun  bool // a piece has left it since. Unless the caller resets to a new game, an Illegal follows
}
