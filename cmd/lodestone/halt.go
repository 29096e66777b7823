package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
)

type haltCommand struct{ boardFlags }

// Run halts whichever board is running, whatever the flags and the machine file say.
func (c *haltCommand) Run(ctx context.Context, env *environment) error {
	var warned atomic.Bool
	warn := func() {
		if gantry.MagnetMark(env.home).IsSet() && !warned.Swap(true) {
			fmt.Fprintf(os.Stderr, "%s.\n", words.Capital(words.MagnetWarning))
		}
	}
	defer time.AfterFunc(board.MagnetWarningTime, warn).Stop()
	needs, err := client.Halt(ctx, c.options(env, ""))
	if err != nil {
		warn()
		return err
	}
	if warned.Load() {
		fmt.Fprintln(os.Stderr, "It is off now.")
	}
	fmt.Println(needs)
	return nil
}

type stopCommand struct{ boardFlags }

func (*stopCommand) Run(ctx context.Context, env *environment) error {
	online := client.PlaysOnline(ctx, env.home)
	err := client.Stop(ctx, env.home)
	state := "has ended"
	if errors.Is(err, service.ErrNotRunning) {
		state, err = "is not running", service.Sweep(env.home)
	}
	switch {
	case err != nil:
		return err
	case client.MagnetMayBeOn(ctx, env.home):
		return fmt.Errorf("%s. The board service %s", words.MagnetWarning, state)
	}
	fmt.Printf("The board service %s.\n", state)
	if online {
		fmt.Println("Your game on Lichess goes on, and so does its clock. `lodestone lichess join` takes it up again.")
	}
	return nil
}
