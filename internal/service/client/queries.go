package client

import (
	"context"
	"errors"

	"lodestone/internal/action"
	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/words"
	"lodestone/internal/service"
	"lodestone/pathing"
	"lodestone/physical"
)

// query waits its turn behind all that has been asked for, and starts a service only to finish that. It then asks a
// board or, with none, the record that one would start from.
func (f *Follower) query(ctx context.Context, live func(*Client) error, recorded func(Options, *physical.Machine, physical.Layout) error) error {
	var c *Client
	var options Options
	var err error
	select {
	case <-f.enqueue(func() {
		if f.game != nil && !f.alive() {
			err = f.connect()
		}
		c, options = f.client, f.options
	}):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c == nil && err == nil {
		joining := options
		joining.Notice = nil // the answer tells of any fault
		if c, err = Join(ctx, joining); err == nil {
			defer c.Close()
		}
	}
	if errors.Is(err, service.ErrNotRunning) {
		machine, layout, err := options.recorded(ctx)
		if err != nil {
			return err
		}
		return recorded(options, machine, layout)
	} else if err != nil {
		return err
	}
	return live(c)
}

// recorded returns the layout that a board would start from. It is an error if the board could not move.
func (o Options) recorded(ctx context.Context) (*physical.Machine, physical.Layout, error) {
	c, err := o.identify(ctx)
	if err != nil {
		return nil, physical.Layout{}, err
	}
	if c.Backend.Simulated() {
		return c.Machine, c.Machine.StartLayout(), nil
	}
	status := service.Recorded(o.Home, c, o.KeepLayout)
	if status.Fault.Stands() {
		err = errors.New(words.Commands(c.Machine).Fault(status.Fault))
	}
	return c.Machine, status.Layout, err
}

func atRest(Options, *physical.Machine, physical.Layout) error { return nil }

// Wait blocks until the board is at rest, or says why it cannot get there.
func (f *Follower) Wait(ctx context.Context) error {
	return f.query(ctx, func(c *Client) error { return action.AwaitRest.Do(ctx, c) }, atRest)
}

// Settle is Wait, but also says so if the position is not ours.
func (f *Follower) Settle(ctx context.Context) error {
	return f.query(ctx, func(c *Client) error { return action.AwaitPosition.Do(ctx, c) }, atRest)
}

// AwaitHandMove returns the move that a person makes on the board, however long that takes. It outlasts the service.
func (f *Follower) AwaitHandMove(ctx context.Context, game *rules.Game) (move rules.Move, err error) {
	for err = ErrGone; errors.Is(err, ErrGone); {
		f.Follow(game)
		err = f.query(ctx, func(c *Client) error {
			text, err := action.AwaitHandMove.Ask(ctx, c, game.String())
			if err == nil {
				move, err = rules.ParseUCI(text)
			}
			return err
		}, func(Options, *physical.Machine, physical.Layout) error { return service.ErrNotRunning })
	}
	return move, err
}

// Layout returns where the pieces stand, and on which machine.
func (f *Follower) Layout(ctx context.Context) (machine *physical.Machine, layout physical.Layout, err error) {
	err = f.query(ctx, func(c *Client) error {
		status, err := c.Status(ctx)
		machine, layout = c.Identity.Machine, status.Board.Layout
		if fault := status.Board.Fault; fault.Kind == board.UnknownLayout {
			err = errors.New(words.Commands(machine).Fault(fault))
		}
		return err
	}, func(_ Options, m *physical.Machine, recorded physical.Layout) error {
		machine, layout = m, recorded
		return nil
	})
	return machine, layout, err
}

// Plan returns the drags between two placements, and moves nothing.
func (f *Follower) Plan(ctx context.Context, from, to physical.Placement) (machine *physical.Machine, plan physical.Plan, err error) {
	err = f.query(ctx, func(c *Client) (err error) {
		machine = c.Identity.Machine
		plan, err = action.Plan.Ask(ctx, c, action.PlanBody{From: from, To: to})
		return err
	}, func(o Options, m *physical.Machine, layout physical.Layout) error {
		planner, err := pathing.NewPlanner(o.Planner, m)
		if err == nil {
			machine = m
			plan, err = board.PlanBetween(m, planner, layout, from, to)
		}
		return err
	})
	return machine, plan, err
}
