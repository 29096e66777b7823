// Package sim is the simulated gantry. It keeps the time and the travel limits of a real one, and moves nothing.
package sim

import (
	"context"
	"fmt"

	"lodestone/internal/sys/sleep"
	"lodestone/physical"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

type simulator struct {
	config motion.Config
	limits limits.Limits
	head   motion.Point
	open   bool
}

// New returns a simulator, whose head starts at (0, 0).
func New() motion.Backend { return &simulator{} }

func (s *simulator) Simulated() bool { return true }

func (s *simulator) Open(_ context.Context, config motion.Config) (motion.Info, error) {
	machine, err := limits.New(config)
	if err != nil {
		return motion.Info{}, err
	}
	*s = simulator{config: config, limits: machine, open: true}
	return motion.Info{Controller: "simulator"}, nil
}

func (s *simulator) Check(_ context.Context, config motion.Config) ([]motion.Finding, error) {
	if _, err := limits.New(config); err != nil {
		return nil, err
	}
	return []motion.Finding{{Message: "the simulator has no settings to compare"}}, nil
}

func (s *simulator) SwitchOff(context.Context, motion.Config) error { return nil }

func (s *simulator) Home(ctx context.Context) (motion.Point, error) {
	var home motion.Point
	return home, s.move(ctx, home, s.limits.TravelSeconds(s.head, home))
}

func (s *simulator) Travel(ctx context.Context, to motion.Point) error {
	seconds, err := s.limits.Travel(s.head, to)
	if err != nil {
		return err
	}
	return s.move(ctx, to, seconds)
}

func (s *simulator) Drag(ctx context.Context, path []motion.Point) error {
	grab, release := physical.Magnet{GrabSeconds: s.config.GrabSeconds, ReleaseSeconds: s.config.ReleaseSeconds}.DwellSeconds()
	seconds, err := s.limits.Drag(s.head, path, grab)
	if err != nil {
		return err
	}
	return s.move(ctx, path[len(path)-1], seconds+release)
}

// Close takes no time to park: nobody is watching, and the next simulator starts at (0, 0) anyway.
func (s *simulator) Close(context.Context) error {
	s.open = false
	return nil
}

func (s *simulator) move(ctx context.Context, to motion.Point, seconds float64) error {
	if err := limits.Admit(ctx, s.open); err != nil {
		return err
	}
	if scale := s.config.TimeScale; scale > 0 && sleep.For(ctx, limits.Duration(seconds/scale)) != nil {
		return fmt.Errorf("stopped on request: %w", ctx.Err())
	}
	s.head = to
	return nil
}
