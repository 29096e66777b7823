// Package modes lists the kinds of game that a board can have.
package modes

import (
	"lodestone/internal/game"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/gui"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/modes/replay"
)

// All is for game.Options. The first has any game that names no other.
var All = []func(*game.Manager) game.Mode{
	coach.New, // the local game
	local.NewDemo,
	gui.New,
	replay.New,
	remote.New,
	puzzles.New,
}
