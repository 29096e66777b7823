package client

import (
	"context"
	"errors"
	"log/slog"

	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/config"
	"lodestone/internal/service"
)

// Options says which board to reach.
type Options struct {
	Home       string
	Choice     service.Choice
	Relies     []service.Part // on a running service to have these as the file has them now, besides the board
	Planner    string
	Log        *slog.Logger
	Notice     func(service.Notice) // is told what the board reports, and must not block; it may be nil
	KeepLayout bool                 // a service that has to be started believes its journal, whatever service.assume_start says
	Shared     bool                 // a simulator too needs a service, so that the page can reach it
}

// Join joins the running service, or returns service.ErrNotRunning.
func Join(ctx context.Context, o Options) (*Client, error) {
	conn, err := service.Dial(o.Home)
	if err != nil {
		return nil, err
	}
	c, err := newClient(conn, o.Notice).greet(ctx, o)
	if errors.Is(err, ErrGone) {
		return nil, service.ErrNotRunning
	}
	return c, err
}

// Connect reaches a board that can move. With no service, a simulator is private to this process.
func Connect(ctx context.Context, o Options) (*Client, error) {
	if c, err := Join(ctx, o); !errors.Is(err, service.ErrNotRunning) {
		return c, err
	}
	machine, err := o.identify(ctx)
	if err != nil {
		return nil, err
	}
	if machine.Backend.Simulated() && !o.Shared {
		return inProcess(ctx, o, service.Private)
	}
	return spawn(ctx, o, machine)
}

// Inspect reaches the service, or else the record that it would start from. It starts no service.
func Inspect(ctx context.Context, o Options) (*Client, error) {
	c, err := Join(ctx, o)
	if errors.Is(err, service.ErrNotRunning) {
		c, err = inProcess(ctx, o, service.Inspect)
	}
	if errors.Is(err, service.ErrRunning) {
		return Join(ctx, o)
	}
	return c, err
}

// identify reads the machine file, and finds out whether its backend drives hardware.
func (o Options) identify(ctx context.Context) (*config.Config, error) {
	c, err := o.Choice.Load(o.Home)
	if err != nil {
		return nil, err
	}
	return c, (&gantry.Launcher{Home: o.Home, Config: c, Log: o.Log}).Identify(ctx)
}

// inProcess opens the board in this process, and joins it over a pipe.
func inProcess(ctx context.Context, o Options, mode service.Mode) (*Client, error) {
	own, err := service.Open(ctx, service.Options{Home: o.Home, Choice: o.Choice, Mode: mode, Planner: o.Planner, Log: o.Log})
	if err != nil {
		return nil, err
	}
	c := newClient(own.Pipe(), o.Notice)
	c.own = own
	return c.greet(ctx, o)
}

// greet joins the board, or closes the client.
func (c *Client) greet(ctx context.Context, o Options) (*Client, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, errors.New("the board service does not answer"))
	defer cancel()
	err := c.Call(ctx, service.Hello, o.Planner, &c.Identity)
	if err == nil && c.Served() {
		err = o.Choice.Accepts(o.Home, c.Identity, o.Relies...)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}
