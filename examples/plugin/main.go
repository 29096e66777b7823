// This plugin is the least that a backend can be. It moves nothing, and writes each call to Lodestone's log.
package main

import (
	"context"
	"log"
	"math"
	"time"

	"lodestone/plugins/motion"
)

type gantry struct {
	config motion.Config
	head   motion.Point
}

func main() { motion.Serve(&gantry{}) }

// Simulated says that no hardware is at stake. Leave it out of a real backend.
func (*gantry) Simulated() bool { return true }

func (g *gantry) Open(_ context.Context, config motion.Config) (motion.Info, error) {
	g.config = config
	return motion.Info{Controller: "example"}, nil
}

func (g *gantry) Home(ctx context.Context) (motion.Point, error) {
	return motion.Point{}, g.Travel(ctx, motion.Point{})
}

func (g *gantry) Travel(ctx context.Context, to motion.Point) error {
	return g.move(ctx, to, g.config.SpeedMMS)
}

func (g *gantry) Drag(ctx context.Context, path []motion.Point) error {
	log.Print("magnet on")
	defer log.Print("magnet off") // however the drag ends
	for _, point := range path[1:] {
		if err := g.move(ctx, point, g.config.DragSpeedMMS); err != nil {
			return err
		}
	}
	return nil
}

func (*gantry) Close(context.Context) error { return nil }

// move is where a real backend commands its motors, and waits until they confirm the position.
func (g *gantry) move(ctx context.Context, to motion.Point, speedMMS float64) error {
	var seconds float64
	if g.config.TimeScale > 0 {
		seconds = math.Hypot(to.X-g.head.X, to.Y-g.head.Y) / speedMMS / g.config.TimeScale
	}
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		log.Print("at ", to)
		g.head = to
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
