package main

import (
	"context"
	"errors"

	"lodestone/internal/board"
	"lodestone/internal/calibration"
	"lodestone/internal/gantry"
	"lodestone/internal/logfile"
	"lodestone/internal/service"
)

// launcher is for a command that drives the backend itself. It is not calibrated yet.
func (f boardFlags) launcher(ctx context.Context, env *environment) (*gantry.Launcher, error) {
	choice, err := f.choice()
	if err != nil {
		return nil, err
	}
	c, err := choice.Load(env.home)
	if err != nil {
		return nil, err
	}
	l := &gantry.Launcher{Home: env.home, Config: c, Map: calibration.None(c.Machine), Log: logfile.Open(env.home, "setup")}
	return l, l.Identify(ctx)
}

// takeGantry keeps the service away from the backend, and makes sure that the head may move.
func takeGantry(ctx context.Context, l *gantry.Launcher) (unlock func(), err error) {
	if unlock, err = service.Lock(ctx, l.Home); err != nil {
		return nil, err
	}
	if board.Halted(l.Home, l.Config) || l.HeadLost() {
		unlock()
		return nil, errors.New("the board is halted, or the head's place is not known: run `lodestone status`")
	}
	return unlock, nil
}
