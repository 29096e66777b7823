package main

import (
	"errors"
	"os"

	"lodestone/internal/client"
	"lodestone/internal/engine"
	"lodestone/internal/logfile"
	"lodestone/protocol"
)

type uciCommand struct {
	boardFlags
	plannerFlag
}

func (c *uciCommand) Run(env *environment) error {
	if os.Getenv(engine.ChildVariable) != "" {
		return errors.New("it cannot be its own engine")
	}
	choice, err := c.choice()
	if err != nil {
		return err
	}
	ctx, stop := untilSignal()
	defer stop()
	log := logfile.Open(env.home, "uci")
	protocol.Run(ctx, os.Stdin, os.Stdout, protocol.Options{
		Board: client.NewPlayer(client.Options{Home: env.home, Choice: choice, Planner: c.Planner, Log: log}),
		Home:  env.home, Machine: choice.Machine, Backend: choice.Backend, Version: buildVersion(), Log: log,
	})
	return nil
}
