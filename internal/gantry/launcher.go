// Package gantry runs a machine's motion plugin for the board. It speaks the machine file's millimetres, homes again
// when that is due, and remembers whether a machine that cannot home has lost its head.
package gantry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"lodestone/internal/atomicfile"
	"lodestone/internal/calibration"
	"lodestone/internal/config"
	"lodestone/physical"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

// Launcher opens the backend of one machine.
type Launcher struct {
	Home   string
	Config *config.Config
	Map    calibration.Map
	Log    *slog.Logger
}

// Calibrate loads the home's calibration into Map.
func (l *Launcher) Calibrate() (err error) {
	l.Map, err = calibration.Load(l.Home, l.Config)
	return err
}

// Identify starts a plugin that is not built in, only to ask whether it drives hardware, and notes that in Config.
func (l *Launcher) Identify(ctx context.Context) error {
	if slices.Contains(Builtins, l.Config.Backend.Name) {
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
		_ = g.Close()
		return nil, l.named(err)
	}
	l.Log.Info("backend open", "backend", l.Config.Backend.Name, "controller", info.Controller)
	g.head = l.Map.ToBoard(physical.Point(info.Head))
	return g, nil
}

// Check compares the controller's settings with the machine's, and moves nothing.
func (l *Launcher) Check(ctx context.Context) ([]motion.Finding, error) {
	plugin, err := l.start(ctx)
	if err != nil {
		return nil, err
	}
	findings, err := plugin.Check(ctx, Settings(l.Config, l.Map))
	_ = (&Gantry{launcher: l, plugin: plugin}).Close()
	return findings, err
}

func (l *Launcher) start(ctx context.Context) (*host.Plugin, error) {
	cmd, err := Command(l.Home, l.Config.Backend.Name)
	if err != nil {
		return nil, err
	}
	plugin, err := host.Start(ctx, cmd, l.Config.Backend.TimeoutFactor, l.Log)
	if err != nil {
		return nil, l.named(fmt.Errorf("it did not start: %w", err))
	}
	return plugin, nil
}

func (l *Launcher) named(err error) error {
	return fmt.Errorf("backend %s: %w", filepath.Base(l.Config.Backend.Name), err)
}

// switchOff stands in for a plugin that was lost with the magnet perhaps on: a new one switches it off as it opens.
func (l *Launcher) switchOff() error {
	ctx := context.Background()
	plugin, err := l.start(ctx)
	if err != nil {
		return err
	}
	settings := Settings(l.Config, l.Map)
	settings.Home = false // so that nothing moves
	_, err = plugin.Open(ctx, settings)
	_ = (&Gantry{launcher: l, plugin: plugin}).Close()
	return err
}

// unparkedPath names a file that exists from the first move of a machine that cannot home until its head is parked.
func (l *Launcher) unparkedPath() string { return filepath.Join(l.Home, "head-unparked") }

func (l *Launcher) parks() bool { return !l.Config.Backend.Home && !l.Config.Backend.Simulated() }

// HeadLost reports whether the head of a machine that cannot home was left away from (0, 0). It means nothing while
// a Gantry is open.
func (l *Launcher) HeadLost() bool {
	_, err := os.Stat(l.unparkedPath())
	return l.parks() && err == nil
}

// HeadPlaced records that the head is at (0, 0).
func (l *Launcher) HeadPlaced() error {
	if err := os.Remove(l.unparkedPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Unpark records that the head is about to leave (0, 0), if that matters.
func (l *Launcher) Unpark() error {
	if !l.parks() {
		return nil
	}
	return atomicfile.Write(l.unparkedPath(), []byte("The head may be away from (0, 0). See `lodestone status`.\n"))
}
