package action

import "lodestone/internal/game/modes/coach"

// Help in a local game. What comes of each is told as an event, and shown in the page's state.
var (
	// Hint points at the piece to move and, asked again, tells the move.
	Hint = query("hint", 0, func(c Call, _ None) (HintReply, error) {
		hint, err := coach.GiveHint(c, c.Games)
		if err != nil {
			return HintReply{}, err
		}
		return HintReply{hint.String()}, nil
	})
	Guard = command("guard", 0, func(c Call, b GuardBody) error { return coach.SetGuard(c.Games, b.On) })
	// KeepMove plays on after the guard has questioned a move.
	KeepMove = button("keep-move", 0, func(c Call) error { return coach.KeepMove(c.Games) })
)

// HintReply is a hint as a sentence.
type HintReply struct {
	Text string `json:"text"`
}

// GuardBody switches the blunder guard.
type GuardBody struct {
	On bool `json:"on"`
}
