package action

import (
	"errors"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// What an engine process says of its GUI's game. It posts all but the last with no wait for an answer, so that they
// take effect in order.
var (
	// HandMoves says whether the opponent moves their own pieces.
	HandMoves = command("hand-moves", SocketOnly, func(c Call, on bool) error { c.Client.SetHandMoves(on); return nil })
	// NewGame says that the next position is of another game.
	NewGame = command("new-game", SocketOnly, func(c Call, _ None) error { c.Client.NewGame(); return nil })
	// Follow asks for a game's last position.
	Follow = command("follow", SocketOnly, follow)
	// Think says that the client's engine is choosing a move for a side.
	Think = command("think", SocketOnly, func(c Call, side physical.Colour) error { c.Client.Think(side & 1); return nil })
	// Expect names the likeliest next move.
	Expect = command("expect", SocketOnly, expect)
	// ReportEngine says why the chosen engine is not the one playing, or nothing if it is.
	ReportEngine = command("report-engine", SocketOnly, func(c Call, why string) error { c.Client.ReportEngine(why); return nil })
	// AwaitHandMove returns the move that a person makes on the board in a game, given as in a position command.
	AwaitHandMove = query("await-hand", SocketOnly, awaitHandMove)
)

// FollowBody is a game, or the moves that extend the last one sent.
type FollowBody struct {
	Game  string   `json:",omitempty"` // as in a position command
	Moves []string `json:",omitempty"`
}

// ExpectBody is a move in a position.
type ExpectBody struct{ FEN, Move string }

func follow(c Call, b FollowBody) (err error) {
	moves := c.Client.followed
	if b.Game != "" || moves == nil {
		if moves, err = rules.ParseGame(b.Game, moves); err != nil {
			return err
		}
	}
	for _, text := range b.Moves {
		move, err := rules.ParseUCI(text)
		if err != nil {
			return err
		}
		if moves, err = moves.Play(move); err != nil {
			return err
		}
	}
	c.Client.followed = moves
	c.Client.Follow(moves)
	return nil
}

func expect(c Call, b ExpectBody) error {
	position, unread := rules.ParseFEN(b.FEN)
	move, err := rules.ParseUCI(b.Move)
	if err = errors.Join(unread, err); err == nil {
		c.Client.Expect(position, move)
	}
	return err
}

func awaitHandMove(c Call, text string) (string, error) {
	moves, err := rules.ParseGame(text, nil)
	if err != nil {
		return "", err
	}
	move, err := c.Client.AwaitHandMove(c, moves)
	return move.String(), err
}
