package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
)

// firstPly returns the ply at which --from has the replay start.
func (c *replayCommand) firstPly(script *rules.Game) (int, error) {
	for _, step := range append([]*rules.Game{script.At(0)}, script.Since(0)...) {
		if number := step.Position().MoveNumber(); c.From == "" || number == c.From || strings.TrimRight(number, ".") == c.From {
			return step.Ply(), nil
		}
	}
	return 0, fmt.Errorf("--from %.20s is not a move of the game, which runs from %s to %s",
		c.From, script.At(0).Position().MoveNumber(), script.Position().MoveNumber())
}

func (c *replayCommand) play(ctx context.Context, env *environment, record *pgn.Game) error {
	script := record.Played()
	from, err := c.firstPly(script)
	if err != nil {
		return err
	}
	options := c.options(env, c.Planner)
	fmt.Println(title(record))
	progress := newProgress(script.Ply()-from, "playing")
	defer func() { _ = progress.Exit() }()
	options.Notice = func(notice service.Notice) {
		_ = progress.Clear()
		switch notice.Kind {
		case game.Moved:
			_ = progress.Add(1)
		case game.Stopped: // it goes on after a halt, so this may be all that is said
			fmt.Println(notice.Text)
		default:
			printNotice(notice)
		}
	}
	board, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer board.Close()
	err = action.ReplayToEnd.Do(ctx, board, action.ScriptBody{Game: script.String(), From: from, Replay: action.ReplayOf(record, title(record), c.Pause)})
	if ctx.Err() != nil {
		pausing, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		_ = action.PauseOwn.Do(pausing, board)
	}
	if err != nil {
		return err
	}
	if script.Ply() < len(record.Moves) {
		fmt.Printf("Stopped at %s, which is a null move.\n", script.Position().MoveNumber())
	}
	return nil
}
