// Package host is the other end of sensor.Serve: it starts a plugin, and watches it for readings, a crash or a freeze.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"lodestone/plugins/internal/base"
	"lodestone/plugins/internal/base/launch"
	motionhost "lodestone/plugins/motion/host"
	"lodestone/plugins/sensor"
	"lodestone/plugins/sensor/internal/wire"
)

var (
	// ErrLost marks a plugin that crashed, froze or broke the protocol. Its process is gone.
	ErrLost = launch.ErrLost
	// ErrRefused marks settings that the plugin can never work with.
	ErrRefused = errors.New("refused")
	// ErrNoSensor marks a plugin of another kind.
	ErrNoSensor = errors.New("it is not a sensor plugin")
)

// Plugin is a running plugin. Its methods may be called from any goroutine.
type Plugin struct {
	process       *launch.Plugin
	sensor        wire.SensorClient
	timeoutFactor float64
}

// Event is one report of a plugin. Just one of its fields is set.
type Event struct {
	Info      *sensor.Info // comes first, and once
	Reading   *sensor.Reading
	Unplugged error // until the next reading
}

// Start runs a command as a plugin, and logs what it prints. The factor multiplies the time-outs. The caller must
// call End.
func Start(ctx context.Context, cmd *exec.Cmd, timeoutFactor float64, log *slog.Logger) (*Plugin, error) {
	p := &Plugin{timeoutFactor: timeoutFactor}
	_, err := launch.Start(ctx, cmd, base.Sensor, timeoutFactor, log, func(ctx context.Context, process *launch.Plugin) error {
		p.process, p.sensor = process, wire.NewSensorClient(process.Conn)
		_, err := p.sensor.Describe(ctx, &wire.DescribeRequest{})
		return launch.Described(err, ErrNoSensor)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Watch passes on the plugin's events in order. It returns the context's cause, or an error that wraps ErrRefused or
// ErrLost.
func (p *Plugin) Watch(ctx context.Context, config sensor.Config, take func(Event)) error {
	watch, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(p.ping(watch)) }()

	stream, err := p.sensor.Watch(watch, &wire.WatchRequest{
		Port: config.Port, Baud: int32(config.Baud), Options: config.Options, Slots: int32(config.Slots),
	})
	for first := true; err == nil; first = false {
		var message *wire.Event
		if message, err = stream.Recv(); err != nil {
			break
		}
		if refusal, ok := message.GetEvent().(*wire.Event_Refused); ok {
			return fmt.Errorf("%w: %s", ErrRefused, refusal.Refused)
		}
		event, err := eventOf(message, first, config.Slots)
		if err != nil {
			return p.process.Lose(err.Error())
		}
		if event != (Event{}) { // which is one of a newer protocol
			take(event)
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case watch.Err() != nil:
		return p.process.Lose(context.Cause(watch).Error())
	}
	return p.process.Broken("its readings ended", err)
}

func eventOf(message *wire.Event, first bool, slots int) (Event, error) {
	if first != (message.GetInfo() != nil) {
		return Event{}, errors.New("its info must come first, and once")
	}
	switch e := message.GetEvent().(type) {
	case *wire.Event_Info:
		return Event{Info: &sensor.Info{Name: e.Info.GetName(), Tells: sensor.Tells(e.Info.GetTells()), Button: e.Info.GetButton()}}, nil
	case *wire.Event_Reading:
		reading := &sensor.Reading{Inputs: []sensor.Input(string(e.Reading.GetInputs())), Button: e.Reading.GetButton()}
		return Event{Reading: reading}, reading.Check(slots)
	case *wire.Event_Unplugged:
		return Event{Unplugged: errors.New(e.Unplugged)}, nil
	}
	return Event{}, nil
}

// ping returns once the plugin has stopped answering. It counts misses, and reads no clock, so that a computer that
// wakes from sleep does not take its plugin for frozen.
func (p *Plugin) ping(ctx context.Context) error {
	const period = time.Second
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for silent := time.Duration(0); silent < base.Timeout(5, max(p.timeoutFactor, 1)); {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
		call, cancel := context.WithTimeout(ctx, period)
		silent += period
		if _, err := p.sensor.Describe(call, &wire.DescribeRequest{}); err == nil {
			silent = 0
		}
		cancel()
	}
	return errors.New("it froze, and was killed")
}

// Motion starts a new motion session in a plugin that serves both, and closes the one before. The session's End leaves
// the process running; its Kill does not.
func (p *Plugin) Motion(ctx context.Context) (*motionhost.Plugin, error) {
	ctx, cancel := context.WithTimeout(ctx, base.Timeout(60, p.timeoutFactor))
	defer cancel()
	switch _, err := p.sensor.RenewMotion(ctx, &wire.RenewMotionRequest{}); status.Code(err) {
	case codes.OK:
		return motionhost.Attach(ctx, p.process, p.timeoutFactor)
	case codes.Unimplemented:
		return nil, motionhost.ErrNoMotion
	case codes.Unavailable:
		return nil, p.process.Lose("it no longer answers")
	default:
		return nil, fmt.Errorf("it gave no motion session: %s", status.Convert(err).Message())
	}
}

// End closes the plugin's standard input, as the host's death would, and waits for it to exit. A plugin that does
// not is killed, and the error says so. No process or socket is left.
func (p *Plugin) End() error { return p.process.End(base.Timeout(10, p.timeoutFactor)) }

// Exited is closed once the process is gone.
func (p *Plugin) Exited() <-chan struct{} { return p.process.Exited() }
