package online

import (
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/lichess/api"
	"lodestone/physical"
)

// Snapshot is a match at one moment. Arrays are indexed by physical.Colour.
type Snapshot struct {
	ID      string
	Account string // its id; empty while that is being asked for
	Link    api.Link

	// Game is the server's move list. It is nil, and all that follows is empty, until the server has been heard.
	// From one snapshot to the next it may grow by several moves, shrink, or differ.
	Game *rules.Game
	api.Outcome
	Colour  physical.Colour // ours
	Players [2]api.Player
	Terms   api.Terms
	Created time.Time
	Clock   Clock

	Pending *rules.Game // Game and our move, while the server has yet to list it
	Delayed error       // why Pending has not got through yet
	Dropped error       // why our last move will not be played, if it will not

	Draw, Takeback [2]bool        // who offers or asks for one
	FirstMoveBy    time.Time      // when the game is aborted for want of a first move; else zero
	ClaimAt        time.Time      // when a win may be claimed, if the opponent has gone; else zero
	Chat           []api.ChatLine // the last maxChatLines
	ChatCount      int            // of all lines so far

	synced int // the number of the connection that last gave the whole game
}

// OurTurn reports whether Play would take a move.
func (s Snapshot) OurTurn() bool {
	return s.Game != nil && !s.Over() && s.Pending == nil && s.Game.Position().Turn() == s.Colour
}

// Clock is the server's last word on the clocks.
type Clock struct {
	Timed   bool
	Left    [2]time.Duration
	At      time.Time // when Left was heard
	Running bool      // the clocks start once both sides have moved
	Turn    physical.Colour
}

// Remaining returns a side's time at a moment.
func (c Clock) Remaining(side physical.Colour, now time.Time) time.Duration {
	if c.Running && side == c.Turn {
		return max(0, c.Left[side]-now.Sub(c.At))
	}
	return c.Left[side]
}
