package action

import (
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/physical"
)

// The actions on the board itself.
var (
	Halt = button("halt", 0, func(c Call) error { return c.Halt() })
	// Resume says that the instruction of a fault has been followed.
	Resume = command("resume", 0, func(c Call, b FaultBody) error { return c.Games.Resume(c, b.Fault) })
	// CarryOn has the board connect, and take up unfinished work. It acknowledges no fault.
	CarryOn = button("carry-on", SocketOnly, func(c Call) error { return c.Games.Board().CarryOn(c) })
	// Dismiss says that the tasks which a move by hand left are done.
	Dismiss = button("dismiss", 0, func(c Call) error { c.Games.Board().Dismiss(); return nil })

	// AssumeStart and Assume record that a person has set a position up.
	AssumeStart = button("assume", 0, func(c Call) error { return c.Games.Assume(c, rules.Start()) })
	Assume      = command("assume-position", SocketOnly, assume)

	Status = query("status", SocketOnly, status)
	// State is Status as the page gets it.
	State = query("state", SocketOnly, func(c Call, _ None) (any, error) { return c.State(), nil })
	// Plan returns the drags between two placements, and moves nothing.
	Plan = query("plan", SocketOnly, func(c Call, b PlanBody) (physical.Plan, error) { return c.Client.Plan(c, b.From, b.To) })
	// AwaitRest returns once the board is at rest, or says why it cannot get there.
	AwaitRest = button("await-rest", SocketOnly, func(c Call) error { return c.Client.Rest(c) })
	// AwaitPosition is AwaitRest, but fails if the position is another client's.
	AwaitPosition = button("await-position", SocketOnly, func(c Call) error { return c.Client.Wait(c) })
)

// FaultBody names a fault.
type FaultBody struct {
	Fault int `json:"fault"` // its number; 0 for the one that stands
}

// PlanBody is two placements.
type PlanBody struct{ From, To physical.Placement }

func assume(c Call, b FENBody) error {
	position, err := rules.ParseFEN(b.FEN)
	if err != nil {
		return err
	}
	return c.Games.Assume(c, position)
}

func status(c Call, _ None) (game.Status, error) {
	c.Games.Board().Steady(c)
	status, _, _ := c.Games.Status()
	return status, nil
}
