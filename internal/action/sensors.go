package action

import (
	"fmt"

	"lodestone/physical"
)

// The actions of a board with sensors.
var (
	// Confirm makes final the move that the board shows.
	Confirm = button("confirm", 0, func(c Call) error { return c.Games.Confirm() })
	// Promote chooses the piece of the next promotion by hand.
	Promote = command("promote", 0, promote)
	// Touch lifts a piece or puts one down, with simulated sensors.
	Touch = command("touch", 0, touch)
	// SensorLog returns the latest readings, as `lodestone recognise` reads them.
	SensorLog = query("sensor-log", SocketOnly, func(c Call, _ None) (string, error) { return c.Games.SensorLog() })
)

// SquareBody names a square of the game.
type SquareBody struct {
	Square string `json:"square"`
}

// KindBody names a kind of piece, such as "knight".
type KindBody struct {
	Kind string `json:"kind"`
}

func touch(c Call, b SquareBody) error {
	square, err := physical.ParseSquare(b.Square)
	if err != nil {
		return err
	}
	status, _, _ := c.Games.Status()
	return c.Games.Board().Touch(status.Game.Square(square))
}

func promote(c Call, b KindBody) error {
	for _, kind := range []physical.Kind{physical.Queen, physical.Rook, physical.Bishop, physical.Knight} {
		if b.Kind == kind.String() {
			return c.Games.Promote(kind)
		}
	}
	return fmt.Errorf("a pawn promotes to a queen, rook, bishop or knight, not %.20q", b.Kind)
}
