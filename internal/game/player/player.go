// Package player has the kinds of player that a side can have.
package player

import (
	"context"
	"time"

	"lodestone/internal/chess/rules"
)

// Kind says where a side's moves come from.
type Kind string

// The kinds of player.
const (
	Open   Kind = ""       // whoever moves first takes the side, and the engine the other
	Page   Kind = "page"   // a person who enters moves, which the gantry makes
	Hand   Kind = "hand"   // a person who moves their own pieces
	Engine Kind = "engine" // at the game's level
	Script Kind = "replay" // a game that was played before
	GUI    Kind = "gui"
	Remote Kind = "lichess" // the server brings the moves
)

// IsPerson reports whether the side's moves are entered, or felt.
func (k Kind) IsPerson() bool { return k == Open || k == Page || k == Hand }

// Player is the engine, which is asked for its moves. The other kinds bring theirs unasked.
type Player interface {
	// Choose returns a legal move. It returns false once the context has ended, or if it has no move to give.
	Choose(ctx context.Context, turn Turn) (rules.Move, bool)
	Name(level int) string
	Program() string
	Problem() error
	Close()
}

// Turn is all that a player is told.
type Turn struct {
	Game *rules.Game
	// Guess may be given the likeliest move, at any time.
	Guess func(rules.Move)

	Level     int
	Strength  float64          // between two levels, in place of Level; or 0
	Left      [2]time.Duration // on each side's clock; zero with none
	Increment time.Duration
}
