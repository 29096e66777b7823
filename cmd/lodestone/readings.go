package main

import (
	"context"
	"fmt"

	"lodestone/internal/action"
	"lodestone/internal/service/client"
)

type readingsCommand struct{}

func (*readingsCommand) Run(ctx context.Context, env *environment) error {
	board, err := client.Join(ctx, client.Options{Home: env.home})
	if err != nil {
		return err
	}
	defer board.Close()
	log, err := action.SensorLog.Ask(ctx, board, action.None{})
	if err == nil {
		_, err = fmt.Print(log)
	}
	return err
}
