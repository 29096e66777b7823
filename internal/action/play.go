package action

import (
	"fmt"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/physical"
)

// What a player can do in the game in hand.
var (
	Move     = command("move", 0, func(c Call, b MoveBody) error { return c.Games.Enter(c, rules.FoldCase(b.Move)) })
	TakeBack = button("takeback", 0, func(c Call) error { return c.Games.TakeBack() })
	Swap     = button("swap", 0, func(c Call) error { return local.Swap(c.Games) })
	Watch    = button("watch", 0, func(c Call) error { return local.Watch(c.Games) })
	Draw     = button("draw", 0, func(c Call) error { return c.Games.AgreeDraw() })
	Resign   = command("resign", 0, resign)
	// AwaitTurn returns once it is a person's turn, or will not be without something more being done.
	AwaitTurn = button("await-turn", SocketOnly, func(c Call) error {
		_, err := c.Games.Await(c, func(s game.Status) bool { return !s.Busy() })
		return err
	})
)

// MoveBody is a move, in any notation.
type MoveBody struct {
	Move string `json:"move"`
}

// SideBody names a side.
type SideBody struct {
	Side string `json:"side"` // empty for the only person, or else the one to move
}

func resign(c Call, b SideBody) error {
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		if b.Side == side.String() {
			return c.Games.Resign(&side)
		}
	}
	if b.Side != "" {
		return fmt.Errorf("a side is white or black, not %.20q", b.Side)
	}
	return c.Games.Resign(nil)
}
