package gantry

import (
	"context"
	"errors"
	"fmt"

	"lodestone/physical"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

// Gantry is an open backend, for one goroutine at a time. After an error that does not wrap motion.ErrRefused, only
// Close may be called.
type Gantry struct {
	launcher    *Launcher
	plugin      *host.Plugin
	head        physical.Point
	drags       int // since homing
	unparked    bool
	interrupted bool
	lost        bool
}

// Head returns where the head is.
func (g *Gantry) Head() physical.Point { return g.head }

// Travel moves the head with the magnet off, by way of a homing cycle if one is due.
func (g *Gantry) Travel(ctx context.Context, to physical.Point) error {
	if every := g.launcher.Config.Backend.RehomeDrags; every > 0 && g.drags >= every {
		at, err := g.plugin.Home(ctx)
		if err != nil {
			return g.failed(err)
		}
		g.head, g.drags = g.launcher.Map.ToBoard(physical.Point(at)), 0
	}
	if to == g.head {
		return nil
	}
	return g.move(to, func() error { return g.plugin.Travel(ctx, g.mapped(to)) })
}

// Drag carries a piece along a path, at whose start the head must be.
func (g *Gantry) Drag(ctx context.Context, path []physical.Point) error {
	mapped := make([]motion.Point, len(path))
	for i, point := range path {
		mapped[i] = g.mapped(point)
	}
	err := g.move(path[len(path)-1], func() error { return g.plugin.Drag(ctx, mapped) })
	g.drags++
	switch {
	case !g.lost || g.launcher.Config.Backend.Simulated():
		return err
	case g.launcher.switchOff() != nil:
		return fmt.Errorf("%w. The magnet may still be on: cut its power", err)
	}
	return fmt.Errorf("%w. The magnet is off", err)
}

func (g *Gantry) mapped(p physical.Point) motion.Point {
	return motion.Point(g.launcher.Map.ToController(p))
}

func (g *Gantry) move(to physical.Point, call func() error) error {
	if g.launcher.parks() && !g.unparked {
		if err := g.launcher.Unpark(); err != nil {
			return fmt.Errorf("%w: %w", motion.ErrRefused, err)
		}
		g.unparked = true
	}
	if err := call(); err != nil {
		return g.failed(err)
	}
	g.head = to
	return nil
}

func (g *Gantry) failed(err error) error {
	g.interrupted = g.interrupted || !errors.Is(err, motion.ErrRefused)
	g.lost = errors.Is(err, host.ErrLost)
	return g.launcher.named(err)
}

// Close parks the head of a machine that cannot home, if it can, and ends the plugin.
func (g *Gantry) Close() error {
	if g.lost {
		g.plugin.Kill()
		return nil
	}
	err := g.plugin.Close(context.Background())
	if err == nil && g.unparked && !g.interrupted {
		err = g.launcher.HeadPlaced()
	}
	return errors.Join(err, g.plugin.End())
}
