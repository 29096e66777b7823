package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lodestone/internal/logfile"
	"lodestone/internal/service"
	"lodestone/internal/view"
)

type serveCommand struct {
	boardFlags
	plannerFlag
	TimeScale *float64 `help:"The simulator's speed: 1 is real time, 10 is ten times as fast, 0 is instant. By default the machine file's, else 1." placeholder:"N"`
	View      string   `help:"Where to serve the live view, as host:port, or off. By default the machine file's, else ${view}." placeholder:"ADDRESS"`
	Demo      bool     `help:"Have the engine play itself until a visitor or a GUI takes over."`

	Detached   bool `hidden:"" help:"Leave after a long idle time."`
	KeepLayout bool `hidden:"" help:"Believe the journal, whatever service.assume_start says."`
}

func (c *serveCommand) Run(ctx context.Context, env *environment) error {
	choice, err := c.choice()
	if err != nil {
		return err
	}
	if c.TimeScale != nil && !(*c.TimeScale >= 0 && *c.TimeScale <= 1e6) {
		return errors.New("--time-scale must be from 0 to 1000000")
	}
	log := logfile.Open(env.home, "service")
	s, err := service.Open(ctx, service.Options{
		Home: env.home, Choice: choice, Planner: c.Planner, Log: log,
		TimeScale: c.TimeScale, Detached: c.Detached, KeepLayout: c.KeepLayout,
	})
	if err != nil {
		log.Error("not started", "error", err)
		return err
	}
	defer s.Close() // after the page, so that the next service finds its port free
	page, err := view.Start(view.Options{
		Home: env.home, Address: cmp.Or(c.View, s.Config.Service.ViewAddress), Owner: s.Owner, Config: s.Config,
		Planner: c.Planner, Demo: c.Demo, Log: log,
	})
	var address string
	switch {
	case err != nil && c.View != "":
		return err
	case err != nil: // the board matters more than the page
		address = "none, as " + err.Error()
	default:
		defer page.Close()
		address = page.Address()
	}
	return s.Run(ctx, address, func() {
		fmt.Println("Live view:", address)
		fmt.Printf("Serving the machine %s with the backend %s. Ctrl-C or `lodestone stop` ends it.\n", s.Config.Source, s.Config.Backend.Name)
		if status, _ := s.Owner.Status(); status.Fault != "" {
			fmt.Printf("Before the board can move: %s.\n", status.Fault)
		}
	})
}
