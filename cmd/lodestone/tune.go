package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/board/journal"
	"lodestone/internal/board/sense"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/service"
	"lodestone/internal/tool/prompt"
	"lodestone/internal/tool/tune"
	"lodestone/physical"
)

var errNotStart = errors.New("tuning begins from the start position")

type tuneCommand struct {
	boardFlags
	Yes  bool `xor:"undo" help:"Store what is measured without asking."`
	Undo bool `xor:"undo" help:"Forget what was measured, and go back to the machine file and the calibration."`
}

func (c *tuneCommand) Run(ctx context.Context, env *environment) error {
	if c.Undo {
		return undoTuning(ctx, env.home)
	}
	launcher, err := c.launcher(ctx, env)
	if err != nil {
		return err
	}
	if launcher.Config.Backend.Simulated() {
		return errors.New("a simulator has nothing to measure: name your controller in the machine file, as `lodestone init` does")
	}
	return service.Borrow(ctx, launcher, func(ctx context.Context) error {
		if err := launcher.Calibrate(); err != nil {
			return err
		}
		owner := atKeyboard()
		tuned, err := measure(ctx, *launcher, owner)
		if err == nil {
			err = tune.Compare(os.Stdout, launcher.Map, tuned)
		}
		store := c.Yes
		if err == nil && !store {
			store, err = owner.Agrees(ctx, "Store the new figures?")
		}
		switch {
		case err != nil:
			return fmt.Errorf("%w. Nothing was stored%s", err, whatIsLeft(launcher))
		case !store:
			fmt.Println("Nothing was stored.")
			return nil
		}
		if err := tuned.SaveTuning(env.home); err != nil {
			return err
		}
		fmt.Printf("Saved %s. `lodestone tune --undo` goes back.\n", calibration.TuningPath(env.home))
		return nil
	})
}

func measure(ctx context.Context, launcher gantry.Launcher, owner prompt.Person) (calibration.Map, error) {
	c := launcher.Config
	status := service.Recorded(launcher.Home, c, true)
	if status.Fault.Stands() {
		return calibration.Map{}, errors.New("the board is waiting for you")
	}
	if !inStartPosition(c.Machine, status.Layout) {
		return calibration.Map{}, errNotStart
	}
	record, err := journal.Open(board.JournalPath(launcher.Home, c), c.Machine)
	if err != nil {
		return calibration.Map{}, err
	}
	defer record.Close()
	options := tune.Options{Launcher: launcher, Layout: status.Layout, Journal: record, Person: owner}
	for _, unsure := range status.Unsure {
		options.Unsure = append(options.Unsure, unsure.Place)
	}
	if c.Sensors.Present() && !c.Sensors.Simulated() {
		sensors := sense.Open(launcher.Home, c, launcher.Log)
		defer sensors.Close()
		options.Launcher.Share(sensors.Motion)
		options.Sensors = sensors
		fmt.Println("This takes some minutes. Keep hands off the board; `lodestone halt` stops it.")
	} else if ready, err := owner.Agrees(ctx,
		"With no sensors, you will be asked whether each piece arrives. Are the pieces in the start position?"); !ready {
		return calibration.Map{}, cmp.Or(err, errNotStart)
	}
	return tune.Run(ctx, options)
}

func inStartPosition(m *physical.Machine, layout physical.Layout) bool {
	placement, _ := m.Survey(layout)
	return placement == physical.StartPlacement()
}

// whatIsLeft says what the board needs after tuning has stopped short.
func whatIsLeft(l *gantry.Launcher) string {
	service.MarkInstructionShown(l)
	switch status := service.Recorded(l.Home, l.Config, true); {
	case status.Fault.Stands():
		return ".\n" + words.Capital(words.Commands(l.Config.Machine).Fault(status.Fault))
	case !inStartPosition(l.Config.Machine, status.Layout):
		return ".\n`lodestone setup startpos` puts the pieces back; if you have done that by hand, run `lodestone assume startpos`"
	}
	return ""
}

func undoTuning(ctx context.Context, home string) error {
	lock, err := service.TakeLock(ctx, home) // a running service would go on with the old figures
	if err != nil {
		return err
	}
	defer lock.Release()
	switch err := os.Remove(calibration.TuningPath(home)); {
	case errors.Is(err, fs.ErrNotExist):
		fmt.Println("Nothing has been tuned.")
	case err != nil:
		return err
	default:
		fmt.Println("The machine file's figures and the calibration hold again.")
	}
	return nil
}
