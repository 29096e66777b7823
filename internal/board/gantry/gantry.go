package gantry

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/physical"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

// Plugin is a running motion plugin, as host.Plugin is.
type Plugin interface {
	motion.Backend
	motion.Checker
	motion.Switcher
	motion.Simulator
	Stay(ctx context.Context) error
	End() error
	Kill()
}

// Gantry is an open backend, for one goroutine at a time. After an error that does not wrap motion.ErrRefused, only
// Close may be called.
type Gantry struct {
	launcher    *Launcher
	plugin      Plugin
	controller  string
	head        physical.Point
	drags       int // since homing
	unparked    bool
	interrupted bool
	lost        bool
	staying     bool
}

// Controller returns the name that the controller gave.
func (g *Gantry) Controller() string { return g.controller }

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
	// The mark is set first, so that it is there however this process ends: the controller may outlast a power cut.
	magnet := g.launcher.magnetMark()
	if err := magnet.SetDurably(); err != nil {
		return fmt.Errorf("%w: %w", motion.ErrRefused, err)
	}
	err := g.move(path[len(path)-1], func() error { return g.plugin.Drag(ctx, mapped) })
	if !errors.Is(err, motion.ErrMagnetOn) {
		_ = magnet.Clear() // a stale mark only costs a false alarm
	}
	g.drags++
	return err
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
	g.head, g.staying = to, false
	return nil
}

func (g *Gantry) failed(err error) error {
	g.interrupted = g.interrupted || !errors.Is(err, motion.ErrRefused)
	g.lost = errors.Is(err, host.ErrLost)
	if errors.Is(err, motion.ErrMagnetOn) {
		g.launcher.DoubtMagnet()
	}
	return g.launcher.named(err)
}

// Stay keeps the head where it is until the next move, even if this process dies. A plugin that cannot promise that
// is killed, which is safe between calls.
func (g *Gantry) Stay() error {
	if !g.unparked || g.interrupted || g.lost || g.staying {
		return nil // it would not park
	}
	ctx, cancel := context.WithTimeout(context.Background(), stayTimeout)
	defer cancel()
	err := g.plugin.Stay(ctx)
	g.staying = true
	if err != nil {
		g.plugin.Kill()
		g.lost = true
	}
	return err
}

const stayTimeout = 2 * time.Second

// Close parks the head of a machine that cannot home, unless the context ends first, and ends the plugin.
func (g *Gantry) Close(ctx context.Context) error {
	var start motion.Point
	away := g.unparked && !g.interrupted && g.mapped(g.head) != start
	// A plugin parks as it closes, but that cannot be halted. It is left to it only where (0, 0) is out of the travel.
	if away && ctx.Err() == nil {
		if err := g.plugin.Travel(ctx, start); err == nil {
			away = false
		} else {
			_ = g.failed(err)
		}
	}
	if away && ctx.Err() != nil {
		_ = g.Stay()
	}
	parked := g.unparked && !g.interrupted && (!away || !g.staying)
	if g.lost {
		g.plugin.Kill()
		return nil
	}
	err := g.plugin.Close(context.Background())
	if err == nil && parked {
		err = g.launcher.HeadPlaced()
	}
	return errors.Join(err, g.plugin.End())
}
