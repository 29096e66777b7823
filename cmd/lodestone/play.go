package main

import (
	"context"
	"fmt"
	"slices"

	"lodestone/internal/action"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
)

type playCommand struct {
	boardFlags
	plannerFlag
	White     string `default:"page" enum:"hand,page,engine" help:"Who plays White: hand (a person who moves their own pieces), page (one whose moves the gantry makes) or engine." placeholder:"PLAYER"`
	Black     string `default:"engine" enum:"hand,page,engine" help:"Who plays Black." placeholder:"PLAYER"`
	WhiteName string `help:"The name of the person who plays White, for the kept game." placeholder:"NAME"`
	BlackName string `help:"The name of the person who plays Black." placeholder:"NAME"`
	Level     *int   `xor:"level" help:"The engine's level, from 1 to 8. By default the last that was chosen, or the machine file's." placeholder:"N"`
	Adaptive  bool   `xor:"level" help:"Have the level follow your results, until you choose one again."`
	Guard     *bool  `negatable:"" help:"After a blunder, offer to put the move back. The choice lasts."`
	Clock     string `help:"Minutes for each side, and seconds added for a move, as in 10+5. By default there is no clock." placeholder:"M+S"`
	From      string `default:"startpos" help:"The position to start from." placeholder:"FEN"`
	Turned    bool   `help:"Turn the pieces round, so that Black sits where White does."`
	Continue  bool   `xor:"old" help:"Start nothing, and follow the game that the board has."`
	TakeUp    *int   `xor:"old" help:"Go on with an unfinished kept game, with its players, level and clocks." placeholder:"N"`
}

func (c *playCommand) Run(ctx context.Context, env *environment) error {
	body := action.GameBody{
		White: player.Kind(c.White), Black: player.Kind(c.Black),
		WhiteName: c.WhiteName, BlackName: c.BlackName, Clock: c.Clock, Turned: c.Turned, Adaptive: c.Adaptive,
	}
	if c.Level != nil {
		if body.Level = *c.Level; body.Level == 0 { // which the action would take for the one in force
			return game.CheckLevel(0)
		}
	}
	setup, err := body.Setup()
	if err != nil {
		return err
	}
	from, err := readPosition(c.From)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	body.FEN = from.FEN()
	options := c.options(env, c.Planner)
	if !c.Continue && slices.Contains(setup.Players[:], player.Engine) {
		options.Relies = []service.Part{service.EnginePart}
	}
	return followGame(ctx, options, func(ctx context.Context, board *client.Client) error {
		if c.Guard != nil {
			if err := action.Guard.Do(ctx, board, action.GuardBody{On: *c.Guard}); err != nil {
				return err
			}
		}
		if c.Continue {
			return action.Attend.Do(ctx, board)
		}
		if c.TakeUp != nil {
			return action.TakeUp.Do(ctx, board, action.KeptBody{Kept: *c.TakeUp})
		}
		return action.Start.Do(ctx, board, body)
	})
}
