package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/service"
	"lodestone/internal/sys/logfile"
	"lodestone/internal/view"
)

type serveCommand struct {
	boardFlags
	plannerFlag
	TimeScale *float64 `help:"The simulator's speed: 1 is real time, 10 is ten times as fast, 0 is instant. By default the machine file's, else 1." placeholder:"N"`
	View      string   `help:"Where to serve the live view, as host:port, or off. By default the machine file's, else ${view}." placeholder:"ADDRESS"`
	Demo      bool     `help:"Have the engine play itself until a person or a GUI takes over."`

	Detached   bool `hidden:"" help:"Leave after a long idle time."`
	KeepLayout bool `hidden:"" help:"Believe the journal, whatever service.assume_start says."`
}

func (c *serveCommand) Run(ctx context.Context, env *environment) error {
	if c.TimeScale != nil && !(*c.TimeScale >= 0 && *c.TimeScale <= 1e6) {
		return errors.New("--time-scale must be from 0 to 1000000")
	}
	if err := view.CheckAddress(c.View); err != nil && c.View != "" {
		return fmt.Errorf("the live view cannot be served: %w", err)
	}
	log := logfile.Open(env.home, "service")
	mode := service.Foreground
	if c.Detached {
		mode = service.Detached
	}
	s, err := service.Open(ctx, service.Options{
		Home: env.home, Choice: c.choice(), Mode: mode, Planner: c.Planner, Log: log, TimeScale: c.TimeScale, KeepLayout: c.KeepLayout,
		Warn: func(text string) { fmt.Fprintf(os.Stderr, "Warning: %s.\n", text) },
	})
	if err != nil {
		log.Error("not started", "error", err)
		return err
	}
	page := view.Start(view.Options{Host: &s.Host, Address: cmp.Or(c.View, s.Config.Service.ViewAddress), Log: log, Moved: printAddresses})
	err = c.serve(ctx, s, page)
	page.Close() // first, so that the next service finds its port free
	return errors.Join(s.Close(), err)
}

func (c *serveCommand) serve(ctx context.Context, s *service.Service, page *view.View) error {
	console, err := s.Games.Join(c.Planner)
	if err != nil {
		return err
	}
	if c.Demo {
		_ = local.StartDemo(s.Games) // a board that has stopped says why
	}
	return s.Run(ctx, page.Addresses, func() {
		printAddresses(page.Addresses())
		fmt.Printf("Serving the machine %s with the backend %s. Ctrl-C or `lodestone stop` ends it.\n", s.Config.Source, s.Config.Backend.Name)
		go printFaults(s, console)
	})
}

func printFaults(s *service.Service, console *game.Session) {
	const format = "Before the board can move: %s.\n"
	if status, _ := s.Board.Status(); status.Fault.Kind == board.Unfinished { // which is not told as an event
		fmt.Printf(format, s.Voice.Fault(status.Fault))
	}
	lastNumber, lastText := 0, "" // a fault is told again when its stop is over, often in the same words
	for range console.Told() {
		for _, event := range console.Events() {
			text, _ := s.Voice.Event(event)
			if text != "" && (text != lastText || event.Fault.Number != lastNumber) {
				fmt.Printf(format, text)
			}
			lastNumber, lastText = event.Fault.Number, text
		}
	}
}
