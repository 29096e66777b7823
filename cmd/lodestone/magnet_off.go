package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/internal/sys/logfile"
)

// magnetOffCommand is what the systemd unit runs once the service has ended. Unlike halt, it leaves the next service
// free to carry on.
type magnetOffCommand struct{ machineFlag }

func (c *magnetOffCommand) Run(ctx context.Context, env *environment) error {
	mark := gantry.MagnetMark(env.home)
	if !mark.IsSet() {
		return nil
	}
	lock, err := service.TakeLock(ctx, env.home)
	if errors.Is(err, service.ErrRunning) || errors.Is(err, service.ErrHeld) {
		return nil // whoever has the board sees to its magnet
	}
	defer lock.Release() // a lock that cannot be made must not keep the magnet on
	choice, remembered := service.LastRealBoard(env.home)
	if !remembered {
		choice.Machine = c.source()
	}
	for range 3 { // a port or a line may not be free at once
		if err = choice.SwitchMagnetOff(ctx, env.home, logfile.Open(env.home, "service")); err == nil || !mark.IsSet() {
			fmt.Println("The magnet has been switched off.")
			return nil
		}
		time.Sleep(200 * time.Millisecond)
	}
	return fmt.Errorf("%s: %w", words.MagnetWarning, err)
}
