package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"slices"
	"strings"

	"lodestone/internal/board/gantry"
	"lodestone/internal/board/sense"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/plugins/builtin"
	"lodestone/plugins/motion/conformance"
	"lodestone/plugins/motion/host"
	sensorconformance "lodestone/plugins/sensor/conformance"
)

type pluginTestCommand struct {
	Plugin string `arg:"" name:"path" help:"A plugin's path or name, or a built-in one."`
	machineFlag
	Yes    bool `help:"The board is clear: move a real gantry without asking."`
	Sensor bool `help:"Test the sensors of a plugin that also serves motion."`
}

func (c *pluginTestCommand) Run(ctx context.Context, env *environment) error {
	onlySensor := slices.Contains(builtin.Names(builtin.Sensor), c.Plugin) && !slices.Contains(builtin.Names(builtin.Backend), c.Plugin)
	if c.Sensor || onlySensor {
		return c.testSensor(ctx, env)
	}
	launcher, err := boardFlags{c.machineFlag, c.Plugin}.launcher(ctx, env)
	if errors.Is(err, host.ErrNoMotion) {
		return c.testSensor(ctx, env)
	}
	if err != nil {
		return err
	}
	if err := launcher.Calibrate(); err != nil {
		return err
	}
	if launcher.Config.Backend.Simulated() {
		return testBackend(ctx, launcher)
	}
	wired := launcher.Config.Backend.Port != "" || len(launcher.Config.Backend.Options) > 0
	mayMove := c.Yes || !wired
	if !c.Yes && atTerminal() {
		mayMove, _ = atKeyboard().Agrees(ctx, "This moves the head and switches the magnet. Is the board clear of pieces?")
	}
	if !mayMove {
		return errors.New("the test moves the head and switches the magnet: clear the board, then add --yes")
	}
	return service.Borrow(ctx, launcher, func(ctx context.Context) error {
		if err := launcher.Unpark(); err != nil {
			return err
		}
		launcher.DoubtMagnet() // the suite drives the plugin itself, so the magnet is confirmed off afterwards
		return testBackend(ctx, launcher)
	})
}

func testBackend(ctx context.Context, launcher *gantry.Launcher) error {
	command := func() *exec.Cmd {
		cmd, _ := launcher.Command() // the launcher has found it
		return cmd
	}
	if err := printChecks(conformance.Run(ctx, command, gantry.Settings(launcher.Config, launcher.Map))); err != nil {
		return err
	}
	if launcher.HeadLost() {
		fmt.Println("Now move the head to (0, 0) by hand, and run `lodestone resume`.")
	}
	return context.Cause(ctx)
}

func (c *pluginTestCommand) testSensor(ctx context.Context, env *environment) error {
	machine, err := c.load(env)
	if err != nil {
		return err
	}
	name := typedProgram(c.Plugin)
	if _, err := builtin.Command(builtin.Sensor, env.home, name); err != nil {
		return err
	}
	settings := sense.Settings(machine.Sensors)
	if settings.Port != "" || len(settings.Options) > 0 { // a running service has the hardware
		lock, err := service.TakeLock(ctx, env.home)
		if err != nil {
			return err
		}
		defer lock.Release()
	}
	command := func() *exec.Cmd {
		cmd, _ := builtin.Command(builtin.Sensor, env.home, name)
		return cmd
	}
	return cmp.Or(printChecks(sensorconformance.Run(ctx, command, settings)), context.Cause(ctx))
}

func printChecks(checks iter.Seq2[string, error]) error {
	failures := 0
	for name, err := range checks {
		if err != nil {
			fmt.Printf("FAIL  %s: %s\n", name, strings.ReplaceAll(err.Error(), "\n", "; "))
			failures++
		} else {
			fmt.Println("ok   ", name)
		}
	}
	if failures > 0 {
		return fmt.Errorf("the plugin failed %s", words.Count(failures, "check"))
	}
	return nil
}
