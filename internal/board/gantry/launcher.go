// Package gantry runs a machine's motion plugin for the board. It speaks the machine file's millimetres, homes again
// when that is due, and remembers whether the magnet may be on, and whether a machine that cannot home has lost its head.
package gantry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"slices"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/builtin"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

// Launcher opens the backend of one machine.
type Launcher struct {
	Home   string
	Config *config.Config
	Map    calibration.Map
	Log    *slog.Logger
	// Start, if set, gives a motion session in a process that runs already, in place of a new one.
	Start func(context.Context) (Plugin, error)

	slips calibration.Slips
}

// Share has the backend run in the sensors' process, if one plugin serves both.
func (l *Launcher) Share(session func(context.Context) (*host.Plugin, error)) {
	if l.Config.SharesPlugin() {
		l.Start = func(ctx context.Context) (Plugin, error) { return session(ctx) }
	}
}

// Calibrate loads the home's calibration and tuning into Map, and the sensors' measured reach into Config.
func (l *Launcher) Calibrate() (err error) {
	l.Map, err = calibration.Load(l.Home, l.Config)
	l.Config.Sensors.ReachMM = cmp.Or(l.Map.Tuning.ReachMM, l.Config.Sensors.ReachMM)
	return err
}

// Identify starts a plugin that is not built in, only to ask whether it drives hardware, and notes that in Config.
func (l *Launcher) Identify(ctx context.Context) error {
	if slices.Contains(builtins, l.Config.Backend.Name) {
		return nil
	}
	plugin, err := l.start(ctx)
	if err != nil {
		return err
	}
	l.Config.Backend.SaysSimulated = plugin.Simulated()
	plugin.Kill()
	return nil
}

// Open starts the plugin and connects it to its controller.
func (l *Launcher) Open(ctx context.Context) (*Gantry, error) {
	plugin, err := l.start(ctx)
	if err != nil {
		return nil, err
	}
	g := &Gantry{launcher: l, plugin: plugin}
	info, err := plugin.Open(ctx, Settings(l.Config, l.Map))
	if err != nil {
		err = g.failed(err)
		_ = g.Close(ctx)
		return nil, err
	}
	_ = l.magnetMark().Clear()
	l.Log.Info("backend open", "backend", l.Config.Backend.Name, "controller", info.Controller)
	g.head, g.controller = l.Map.ToBoard(physical.Point(info.Head)), info.Controller
	return g, nil
}

// Check compares the controller's settings with the machine's, and moves nothing. With fix, it corrects them.
func (l *Launcher) Check(ctx context.Context, fix bool) ([]motion.Finding, error) {
	plugin, err := l.start(ctx)
	if err != nil {
		return nil, err
	}
	settings := Settings(l.Config, l.Map)
	settings.Fix = fix
	findings, err := plugin.Check(ctx, settings)
	_ = (&Gantry{launcher: l, plugin: plugin}).Close(ctx)
	return findings, err
}

func (l *Launcher) start(ctx context.Context) (Plugin, error) {
	if l.Start != nil {
		return l.Start(ctx)
	}
	cmd, err := l.Command()
	if err != nil {
		return nil, err
	}
	plugin, err := host.Start(ctx, cmd, l.Config.Backend.TimeoutFactor, l.Log)
	if err != nil {
		return nil, l.named(fmt.Errorf("it did not start: %w", err))
	}
	return plugin, nil
}

// Command returns the command that runs the machine's backend.
func (l *Launcher) Command() (*exec.Cmd, error) {
	return builtin.MagnetCommand(builtin.Backend, l.Home, l.Config.Backend.Name, l.Config.Magnet.OnHost())
}

func (l *Launcher) named(err error) error {
	return fmt.Errorf("backend %s: %w", filepath.Base(l.Config.Backend.Name), err)
}

// SwitchOff moves nothing, and succeeds if the controller confirms that the magnet is off. No Gantry may be open.
func (l *Launcher) SwitchOff(ctx context.Context) error {
	plugin, err := l.start(ctx)
	if err != nil {
		return err
	}
	err = plugin.SwitchOff(ctx, Settings(l.Config, l.Map))
	_ = (&Gantry{launcher: l, plugin: plugin}).Close(ctx)
	if errors.Is(err, motion.ErrMagnetOff) { // it is the host's, and only the controller is missing
		_ = l.magnetMark().Clear()
	}
	if err != nil {
		return l.named(err)
	}
	return l.magnetMark().Clear()
}
