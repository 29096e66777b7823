package relay

import (
	"context"

	"lodestone/plugins/sensor"
	"lodestone/plugins/sensor/host"
)

// sensors passes on the readings of a plugin that serves both. Its one Watch call is our Configure and our Watch.
type sensors struct {
	plugin *host.Plugin
	events chan host.Event
	watch  context.Context // ends with the other plugin's Watch
	stop   context.CancelCauseFunc
}

func (s *sensors) Configure(config sensor.Config) (sensor.Info, error) {
	watch, stop := context.WithCancelCause(context.Background())
	events := make(chan host.Event)
	s.events, s.watch, s.stop = events, watch, stop
	go func() {
		stop(s.plugin.Watch(watch, config, func(e host.Event) {
			select {
			case events <- e:
			case <-watch.Done():
			}
		}))
	}()
	select {
	case first := <-events:
		return *first.Info, nil
	case <-watch.Done():
		return sensor.Info{}, context.Cause(watch)
	}
}

func (s *sensors) Watch(ctx context.Context, report func(sensor.Reading)) error {
	defer s.stop(nil)
	for {
		select {
		case e := <-s.events:
			if e.Reading != nil {
				report(*e.Reading)
			} else {
				sensor.Complain(ctx, e.Unplugged)
			}
		case <-s.watch.Done():
			return context.Cause(s.watch)
		case <-ctx.Done():
			return nil
		}
	}
}
