package host

import (
	"context"
	"errors"
	"fmt"
	"math"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"lodestone/plugins/motion"
	"lodestone/plugins/motion/internal/wire"
)

// Open implements motion.Backend.
func (p *Plugin) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	result, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		return p.motion.Open(ctx, &wire.OpenRequest{Call: number, Config: p.configure(config)})
	})
	if err != nil {
		return motion.Info{}, err
	}
	head, err := headOf(result)
	return motion.Info{Controller: result.GetController(), Head: head}, err
}

// Check implements motion.Checker. A plugin that cannot check has no findings.
func (p *Plugin) Check(ctx context.Context, config motion.Config) ([]motion.Finding, error) {
	result, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		result, err := p.motion.Check(ctx, &wire.OpenRequest{Call: number, Config: p.configure(config)})
		if status.Code(err) == codes.Unimplemented {
			return &wire.Result{Outcome: wire.Result_DONE}, nil
		}
		return result, err
	})
	var findings []motion.Finding
	for _, f := range result.GetFindings() {
		severity := motion.Severity(f.GetSeverity())
		if severity < motion.Fine || severity > motion.Problem {
			severity = motion.Problem
		}
		findings = append(findings, motion.Finding{Severity: severity, Message: f.GetMessage(), Fix: f.GetFix(), Command: f.GetCommand()})
	}
	return findings, err
}

// SwitchOff implements motion.Switcher. A plugin that does not is opened without homing, which does as much.
func (p *Plugin) SwitchOff(ctx context.Context, config motion.Config) error {
	_, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		result, err := p.motion.SwitchOff(ctx, &wire.OpenRequest{Call: number, Config: p.configure(config)})
		if status.Code(err) == codes.Unimplemented {
			config.Home = false
			return p.motion.Open(ctx, &wire.OpenRequest{Call: number, Config: p.configure(config)})
		}
		return result, err
	})
	return err
}

// Stay keeps the plugin from parking the head, however it ends, until a later Home, Travel or Drag is done. It may be
// called during another call, and cannot be stopped. A plugin that cannot promise this returns errors.ErrUnsupported.
func (p *Plugin) Stay(ctx context.Context) error {
	latest := p.process.Calls.Load()
	_, err := p.call(context.WithoutCancel(ctx), func(ctx context.Context, _ uint64) (*wire.Result, error) {
		_, err := p.motion.Stay(ctx, &wire.StayRequest{Call: latest})
		if status.Code(err) == codes.Unimplemented {
			return &wire.Result{Outcome: wire.Result_REFUSED}, nil
		}
		return &wire.Result{Outcome: wire.Result_DONE}, err
	})
	if errors.Is(err, motion.ErrRefused) {
		return errors.ErrUnsupported
	}
	return err
}

// Home implements motion.Backend.
func (p *Plugin) Home(ctx context.Context) (motion.Point, error) {
	result, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		return p.motion.Home(ctx, &wire.HomeRequest{Call: number})
	})
	if err != nil {
		return motion.Point{}, err
	}
	return headOf(result)
}

// Travel implements motion.Backend.
func (p *Plugin) Travel(ctx context.Context, to motion.Point) error {
	_, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		return p.motion.Travel(ctx, &wire.TravelRequest{Call: number, To: wirePoint(to)})
	})
	return err
}

// Drag implements motion.Backend. Losing a plugin that drives hardware is also motion.ErrMagnetOn.
func (p *Plugin) Drag(ctx context.Context, path []motion.Point) error {
	points := make([]*wire.Point, len(path))
	for i, point := range path {
		points[i] = wirePoint(point)
	}
	_, err := p.call(ctx, func(ctx context.Context, number uint64) (*wire.Result, error) {
		return p.motion.Drag(ctx, &wire.DragRequest{Call: number, Path: points})
	})
	if errors.Is(err, ErrLost) && !p.Simulated() {
		return motion.WithMagnetOn(err)
	}
	return err
}

// Close implements motion.Backend. It cannot be stopped, but takes a bounded time. The process runs on until End.
func (p *Plugin) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.config.Load().CloseLimit())
	defer cancel()
	_, err := p.call(ctx, func(ctx context.Context, _ uint64) (*wire.Result, error) {
		return p.motion.Close(ctx, &wire.CloseRequest{})
	})
	return err
}

func (p *Plugin) configure(c motion.Config) *wire.Config {
	config := &wire.Config{
		Port: c.Port, Baud: int32(c.Baud), Home: c.Home, Options: c.Options,
		Min: wirePoint(c.Min), Max: wirePoint(c.Max),
		SpeedMmS: c.SpeedMMS, DragSpeedMmS: c.DragSpeedMMS,
		AccelerationMmS2: c.AccelerationMMS2, JunctionDeviationMm: c.JunctionDeviationMM,
		MagnetOn: c.MagnetOn, MagnetOff: c.MagnetOff,
		GrabSeconds: c.GrabSeconds, ReleaseSeconds: c.ReleaseSeconds, MaxOnSeconds: c.MaxOnSeconds,
		TimeoutFactor: c.TimeoutFactor, TimeScale: c.TimeScale, Fix: c.Fix,
		DragAccelerationMmS2: c.DragAccelerationMMS2, CoreXy: c.CoreXY, StopsAtCorners: c.StopsAtCorners,
	}
	setHostMagnet(config, c.HostMagnet)
	p.config.Store(config)
	return config
}

func wirePoint(p motion.Point) *wire.Point { return &wire.Point{X: p.X, Y: p.Y} }

func headOf(result *wire.Result) (motion.Point, error) {
	head := motion.Point{X: result.GetHead().GetX(), Y: result.GetHead().GetY()}
	if sum := head.X + head.Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return motion.Point{}, fmt.Errorf("the plugin puts the head at %v, which is no place", head)
	}
	return head, nil
}

// outcomeOf turns a result back into the error that the backend returned.
func (p *Plugin) outcomeOf(result *wire.Result) error {
	message := result.GetMessage()
	if message == "" {
		message = "the plugin gave no reason"
	}
	switch result.GetOutcome() {
	case wire.Result_DONE:
		return nil
	case wire.Result_REFUSED:
		return fmt.Errorf("%w: %s", motion.ErrRefused, message)
	case wire.Result_INTERRUPTED:
		if result.GetMagnetOn() {
			return motion.WithMagnetOn(errors.New(message))
		}
		if result.GetMagnetOff() {
			return motion.WithMagnetOff(errors.New(message))
		}
		return errors.New(message)
	default:
		return p.process.Lose("it answered without an outcome")
	}
}
