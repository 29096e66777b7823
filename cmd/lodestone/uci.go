package main

import (
	"context"
	"errors"
	"os"

	"lodestone/internal/engine"
	"lodestone/internal/service/client"
	"lodestone/protocol"
)

type uciCommand struct {
	boardFlags
	plannerFlag
}

func (c *uciCommand) Run(ctx context.Context, env *environment) error {
	if os.Getenv(engine.ChildVariable) != "" {
		return errors.New("it cannot be its own engine")
	}
	options := c.options(env, c.Planner)
	protocol.Run(ctx, os.Stdin, os.Stdout, protocol.Options{
		Board: client.NewFollower(options),
		Home:  env.home, Machine: options.Choice.Machine, Backend: options.Choice.Backend, Version: buildVersion(), Log: options.Log,
	})
	return nil
}
