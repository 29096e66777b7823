package sense

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"lodestone/internal/machine/config"
	"lodestone/internal/machine/wiring"
	"lodestone/plugins/builtin"
	motionhost "lodestone/plugins/motion/host"
	"lodestone/plugins/sensor"
	"lodestone/plugins/sensor/host"
)

// The wait before starting a plugin again doubles while it keeps failing.
const (
	minRestartDelay = 250 * time.Millisecond
	maxRestartDelay = 10 * time.Second
)

// Settings returns what a sensor plugin is told of a machine.
func Settings(s config.Sensors) sensor.Config {
	return sensor.Config{Port: s.Port, Baud: s.Baud, Options: s.Options, Slots: s.Slots}
}

// demand asks for the running plugin, and starts one at once if there is none.
type demand chan<- started

type started struct {
	plugin *host.Plugin
	err    error
}

// Motion starts a new motion session in the sensors' own process, where Config.SharesPlugin. It stands in for the
// motion host's Start. The session's End leaves the process and its readings running. Its Kill, or its loss, ends
// the process, and another is started.
func (s *Sensors) Motion(ctx context.Context) (*motionhost.Plugin, error) {
	const maxTries = 3 // the plugin that is handed over may have just died
	for try := 1; ; try++ {
		reply := make(chan started, 1)
		select {
		case s.demands <- reply:
		case <-s.stopped:
			return nil, errors.New("the sensors' plugin is not running")
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		var running started
		select {
		case running = <-reply:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if running.err != nil {
			return nil, running.err
		}
		session, err := running.plugin.Motion(ctx)
		if !errors.Is(err, host.ErrLost) || try == maxTries {
			return session, err
		}
	}
}

// run keeps a plugin running until the context ends.
func (s *Sensors) run(ctx context.Context, load func() (wiring.Wiring, error)) {
	defer close(s.stopped)
	var waiting demand
	for delay := minRestartDelay; ctx.Err() == nil; delay = min(2*delay, maxRestartDelay) {
		began := time.Now()
		plugin, err := s.start(ctx)
		if waiting != nil {
			waiting <- started{plugin, err}
			waiting = nil
		}
		if err == nil {
			waiting = s.attend(ctx, plugin, load)
		} else {
			s.fail(err)
		}
		if time.Since(began) > maxRestartDelay {
			delay = minRestartDelay
		}
		if waiting == nil {
			select {
			case waiting = <-s.demands:
			case <-time.After(delay):
			case <-ctx.Done():
			}
		}
	}
	if waiting != nil {
		waiting <- started{err: context.Cause(ctx)}
	}
}

func (s *Sensors) start(ctx context.Context) (*host.Plugin, error) {
	cmd, err := builtin.Command(builtin.Sensor, s.home, s.config.Sensors.Name)
	if s.config.SharesPlugin() {
		cmd, err = builtin.MagnetCommand(builtin.Sensor, s.home, s.config.Sensors.Name, s.config.Magnet.OnHost())
	}
	if err != nil {
		return nil, err
	}
	plugin, err := host.Start(ctx, cmd, s.config.Backend.TimeoutFactor, s.log)
	if err != nil {
		return nil, fmt.Errorf("it did not start: %w", err)
	}
	return plugin, nil
}

// attend watches a plugin, and hands it to those who demand it, until it is lost or the context ends. It returns a
// demand that came too late for this plugin, or nil.
func (s *Sensors) attend(ctx context.Context, plugin *host.Plugin, load func() (wiring.Wiring, error)) demand {
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		s.watch(ctx, plugin, load)
	}()
	defer func() {
		<-watched
		if err := plugin.End(); err != nil {
			s.log.Warn("sensors", "error", err)
		}
	}()
	for {
		select {
		case <-watched:
			return nil
		case reply := <-s.demands:
			select {
			case <-plugin.Exited():
				return reply
			default:
				reply <- started{plugin: plugin}
			}
		}
	}
}

// watch returns when the plugin is lost or the context ends. Bad settings leave it running, as it may serve motion.
func (s *Sensors) watch(ctx context.Context, plugin *host.Plugin, load func() (wiring.Wiring, error)) {
	for {
		w, err := load()
		if err == nil {
			err = plugin.Watch(ctx, Settings(s.config.Sensors), s.receiver(w))
		}
		s.fail(err)
		if errors.Is(err, host.ErrLost) {
			return
		}
		select {
		case <-time.After(maxRestartDelay):
		case <-plugin.Exited():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *Sensors) fail(err error) {
	s.publish(Update{Err: fmt.Errorf("sensors %s: %w", filepath.Base(s.config.Sensors.Name), err)})
}
