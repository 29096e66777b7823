package client

import (
	"context"
	"errors"

	"lodestone/internal/board"
	"lodestone/internal/service"
	"lodestone/pathing"
	"lodestone/physical"
)

// sight is what a query has to go on: a link, or else the options by which to read the journal.
type sight struct {
	link    *Link
	options Options
	release func()
	err     error
}

// look waits its turn behind all that has been asked for. It starts a service only to finish that.
func (p *Player) look(ctx context.Context) sight {
	seen := make(chan sight, 1)
	p.do(func() {
		var err error
		if p.game != nil && !p.alive() {
			err = p.connect()
		}
		seen <- sight{link: p.link, options: p.options, release: func() {}, err: err}
	})
	select {
	case s := <-seen:
		if s.link == nil && s.err == nil {
			if s.link, s.err = Join(ctx, s.options); s.err == nil {
				s.release = s.link.Close
			} else if errors.Is(s.err, service.ErrNotRunning) {
				s.err = nil
			}
		}
		return s
	case <-ctx.Done():
		return sight{release: func() {}, err: context.Cause(ctx)}
	}
}

// Wait blocks until the board is at rest in the wanted position, or says why it cannot get there.
func (p *Player) Wait(ctx context.Context) error {
	s := p.look(ctx)
	defer s.release()
	if s.link == nil {
		_, _, err := s.recorded(ctx)
		return err
	}
	return s.link.Wait(ctx)
}

// Layout returns where the pieces stand, and on which machine.
func (p *Player) Layout(ctx context.Context) (*physical.Machine, physical.Layout, error) {
	s := p.look(ctx)
	defer s.release()
	if s.link == nil {
		return s.recorded(ctx)
	}
	status, err := s.link.Status(ctx)
	if err == nil && status.Unknown {
		err = errors.New(status.Fault)
	}
	return s.link.Identity.Machine, status.Layout, err
}

// Plan returns the drags between two placements, and moves nothing.
func (p *Player) Plan(ctx context.Context, from, to physical.Placement) (*physical.Machine, physical.Plan, error) {
	s := p.look(ctx)
	defer s.release()
	if s.link != nil {
		reply, err := s.link.Call(ctx, service.Request{Op: service.Plan, From: from, To: to})
		if err != nil {
			return nil, physical.Plan{}, err
		}
		return s.link.Identity.Machine, *reply.Plan, nil
	}
	machine, layout, err := s.recorded(ctx)
	if err != nil {
		return nil, physical.Plan{}, err
	}
	planner, err := pathing.NewPlanner(s.options.Planner, machine)
	if err != nil {
		return nil, physical.Plan{}, err
	}
	plan, err := board.PlanBetween(machine, planner, layout, from, to)
	return machine, plan, err
}

// recorded returns the layout that a board would start from.
func (s sight) recorded(ctx context.Context) (*physical.Machine, physical.Layout, error) {
	if s.err != nil {
		return nil, physical.Layout{}, s.err
	}
	o := s.options
	c, err := o.identify(ctx)
	if err != nil {
		return nil, physical.Layout{}, err
	}
	if c.Backend.Simulated() || c.Service.AssumeStart && !o.KeepLayout {
		return c.Machine, c.Machine.StartLayout(), nil
	}
	layout, err := board.Recorded(o.Home, c)
	return c.Machine, layout, err
}
