package main

import (
	"context"
	"fmt"
	"os"

	"lodestone/internal/board/gantry"
	"lodestone/internal/game"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/service"
	"lodestone/internal/tool/calibrate"
	"lodestone/internal/tool/prompt"
)

type calibrateCommand struct {
	boardFlags
	Sensors bool `help:"Only learn how the sensors are wired."`
}

func (c *calibrateCommand) Run(ctx context.Context, env *environment) error {
	launcher, err := c.launcher(ctx, env)
	if err != nil {
		return err
	}
	sensors, owner := launcher.Config.Sensors, atKeyboard()
	wired := sensors.Present() && !sensors.Simulated()
	if c.Sensors && !wired {
		return game.ErrNoSensors
	}
	return service.Borrow(ctx, launcher, func(ctx context.Context) error {
		if !c.Sensors {
			if err := calibrateGantry(ctx, launcher, owner); err != nil || !wired {
				return err
			}
		}
		if err := launcher.Calibrate(); err != nil {
			return err
		}
		return calibrate.Sensors(ctx, *launcher, owner)
	})
}

func atKeyboard() prompt.Person { return prompt.Person{Lines: typedLines(os.Stdin), Out: os.Stdout} }

func calibrateGantry(ctx context.Context, launcher *gantry.Launcher, owner prompt.Person) error {
	points, err := calibrate.Corners(ctx, *launcher, owner, atTerminal() && !launcher.Config.Backend.Simulated())
	if err != nil {
		return err
	}
	mapping, err := calibration.New(launcher.Config.Machine, points)
	if err != nil {
		return fmt.Errorf("nothing has changed: %w", err)
	}
	fmt.Printf("The head will stay between %v and %v of the controller.\n", mapping.Min, mapping.Max)
	if launcher.Config.Backend.Simulated() {
		fmt.Println("The simulator needs no calibration, so none is saved.")
		return nil
	}
	if err := calibration.Save(launcher.Home, points); err != nil {
		return err
	}
	fmt.Printf("Saved %s. Try it with `lodestone doctor --move`.\n", calibration.Path(launcher.Home))
	return nil
}
