package desk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/physical"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

var errLinkDown = errors.New("the port is gone")

// Plugin is a motion plugin over the desk. Its fields are under the desk's lock.
type Plugin struct {
	desk   *Desk
	origin physical.Point // where its (0, 0) is on the table

	parks, busy, interrupted, staying, dead bool
}

// Start is for gantry.Launcher.
func (d *Desk) Start(context.Context) (gantry.Plugin, error) {
	p := &Plugin{desk: d}
	d.change(func() { d.plugins = append(d.plugins, p) })
	return p, nil
}

// connected does something if the controller can be reached.
func (p *Plugin) connected(do func()) (err error) {
	p.desk.change(func() {
		switch {
		case p.dead:
			err = host.ErrLost
		case p.desk.linkDown:
			err = errLinkDown
		default:
			do()
		}
	})
	return err
}

// StepsPerSegment is how many jumps the head takes along a straight line.
const StepsPerSegment = 3

const connectTime = 200 * time.Millisecond

// SwitchOff implements gantry.Plugin.
func (p *Plugin) SwitchOff(context.Context, motion.Config) error {
	time.Sleep(connectTime)
	return p.connected(func() { p.desk.table.SwitchMagnet(false) })
}

// Open implements gantry.Plugin.
func (p *Plugin) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	if err := p.SwitchOff(ctx, config); err != nil {
		return motion.Info{}, err
	}
	if config.Home {
		_, err := p.Home(ctx)
		return motion.Info{}, err
	}
	return motion.Info{}, p.connected(func() { p.origin, p.parks = p.desk.table.State().Head, true })
}

// Home implements gantry.Plugin.
func (p *Plugin) Home(ctx context.Context) (motion.Point, error) {
	return motion.Point{}, p.Travel(ctx, motion.Point{})
}

// Travel implements gantry.Plugin.
func (p *Plugin) Travel(ctx context.Context, to motion.Point) error {
	path := []physical.Point{p.desk.State().Head, physical.Point(to).Add(p.origin)}
	return p.run(ctx, false, path, p.desk.config.Machine.Gantry.TravelSeconds(path[0], path[1]))
}

// Drag implements gantry.Plugin.
func (p *Plugin) Drag(ctx context.Context, points []motion.Point) error {
	path := make([]physical.Point, len(points))
	for i, point := range points {
		path[i] = physical.Point(point).Add(p.origin)
	}
	return p.run(ctx, true, path, p.desk.config.Machine.DragSeconds(path))
}

func (p *Plugin) run(ctx context.Context, magnet bool, path []physical.Point, seconds float64) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: stopped before it began", motion.ErrRefused)
	}
	d := p.desk
	err := p.connected(func() {
		p.busy, p.staying, d.dragging = true, false, magnet
		d.table.SwitchMagnet(magnet && !d.unhooked)
	})
	steps, releaseSeconds := StepsPerSegment*(len(path)-1), 0.0
	if magnet {
		releaseSeconds = d.config.Machine.Magnet.ReleaseSeconds
	}
	for step := 0; step < steps && err == nil; step++ {
		from, to := path[step/StepsPerSegment], path[step/StepsPerSegment+1]
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(time.Duration((seconds - releaseSeconds) / float64(steps) * float64(time.Second))):
			err = p.step(from.Add(to.Sub(from).Scale(float64(step%StepsPerSegment+1) / StepsPerSegment)))
		}
	}
	unreached := p.connected(func() { d.table.SwitchMagnet(false) })
	if err == nil {
		time.Sleep(time.Duration(releaseSeconds * float64(time.Second)))
	}
	d.change(func() {
		p.busy, p.interrupted = false, errors.Join(err, unreached) != nil
		d.dragging = d.dragging && p.dead
	})
	if unreached != nil && magnet {
		return motion.WithMagnetOn(unreached)
	}
	return errors.Join(err, unreached)
}

func (p *Plugin) step(to physical.Point) (err error) {
	d := p.desk
	return errors.Join(p.connected(func() {
		if d.brownOut {
			d.brownOut, err = false, errors.New("the controller restarted")
		} else if to != d.table.State().Head {
			d.table.MoveHead(to)
			d.steps++
		}
	}), err)
}

// Stay implements gantry.Plugin.
func (p *Plugin) Stay(context.Context) error {
	p.desk.change(func() { p.staying = true })
	return nil
}

// Close implements gantry.Plugin.
func (p *Plugin) Close(context.Context) error { return p.connected(p.close) }

func (p *Plugin) close() {
	d := p.desk
	if d.linkDown {
		return
	}
	if p.busy {
		d.table.SwitchMagnet(false)
	}
	if p.parks && !p.interrupted && !p.staying && d.table.State().Head.Distance(p.origin) > physical.CentredMM {
		d.table.MoveHead(p.origin)
		d.steps++
	}
}

// Check implements gantry.Plugin.
func (*Plugin) Check(context.Context, motion.Config) ([]motion.Finding, error) { return nil, nil }

// Simulated implements gantry.Plugin.
func (*Plugin) Simulated() bool { return false }

// End implements gantry.Plugin.
func (p *Plugin) End() error {
	p.Kill()
	return nil
}

// Kill implements gantry.Plugin.
func (p *Plugin) Kill() { p.desk.change(func() { p.dead = true }) }
