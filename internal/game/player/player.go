// Package player has the kinds of player that a side can have, and the one that is asked for its moves: the engine.
package player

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
