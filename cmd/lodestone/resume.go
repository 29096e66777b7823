package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/game/words"
	"lodestone/internal/service/client"
)

// startedAt is when this command was given.
var startedAt = time.Now()

type resumeCommand struct {
	boardFlags
	plannerFlag
}

func (c *resumeCommand) Run(ctx context.Context, env *environment) error {
	options := c.options(env, c.Planner)
	options.KeepLayout = true
	held, err := client.Inspect(ctx, options)
	if err != nil {
		return err
	}
	resumed, err := acknowledge(ctx, held)
	// With no service, that has only put the record right.
	needsService := !held.Served() && !held.Identity.Simulated
	held.Close()
	switch {
	case err != nil:
		return err
	case !resumed:
		fmt.Println("The board has not stopped, so there is nothing to resume.")
		return nil
	case needsService:
		served, err := client.Connect(ctx, options)
		if err != nil {
			return err
		}
		defer served.Close()
		if err := action.CarryOn.Do(ctx, served); err != nil {
			return err
		}
	}
	fmt.Println("The board carries on.")
	return nil
}

// acknowledge answers the fault that stands, unless the user cannot have seen its instruction.
func acknowledge(ctx context.Context, c *client.Client) (resumed bool, err error) {
	status, err := c.Status(ctx)
	fault := status.Board.Fault
	switch tooLate := fault.Since.After(startedAt) && fault.Since.Before(time.Now()); {
	case err == nil && !fault.Stands() && status.Game.Clock.Held && c.Served():
		return true, action.Resume.Do(ctx, c, action.FaultBody{Fault: board.NoFault})
	case err != nil || !fault.Stands():
		return false, err
	case status.Board.State == board.Stopping:
		return false, board.ErrStopping
	case tooLate, fault.Unseen && !c.Served():
		return false, errors.New(words.Commands(c.Identity.Machine).Fault(fault))
	}
	if err = action.Resume.Do(ctx, c, action.FaultBody{Fault: fault.Number}); err == nil && !c.Served() && c.Identity.Simulated {
		err = action.AwaitRest.Do(ctx, c)
	}
	return true, err
}
