// Package relay gives a plugin that is not built in a magnet on the host. It is a plugin itself, which starts the other
// and passes every call on, and works the magnet around the drags. So the other may be in any language, and the magnet
// is still in the hands of a process that outlasts the host.
package relay

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"

	"lodestone/plugins/internal/base"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
	"lodestone/plugins/sensor"
	sensorhost "lodestone/plugins/sensor/host"
)

// startFactor leaves it to the host to say when a start has taken too long.
const startFactor = 1000

// Serve relays the plugin at a path, and returns only if that does not start.
func Serve(path string) error {
	ctx, log := context.Background(), slog.New(slog.NewTextHandler(os.Stderr, nil))
	if base.Wanted() == base.Motion {
		plugin, err := host.Start(ctx, exec.Command(path), startFactor, log)
		if err != nil {
			return err
		}
		motion.Serve(withMagnet(plugin))
	}
	plugin, err := sensorhost.Start(ctx, exec.Command(path), startFactor, log)
	if err != nil {
		return err
	}
	go func() { // the host starts a plugin with sensors again only once it has ended
		<-plugin.Exited()
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) != nil {
			_ = self.Kill()
		}
	}()
	sensor.ServeWithMotion(&sensors{plugin: plugin}, func() motion.Backend {
		session, err := plugin.Motion(ctx)
		if err != nil {
			return magnet.Wrap(missing{err: err})
		}
		return withMagnet(session)
	})
	return nil
}

func withMagnet(plugin *host.Plugin) motion.Backend {
	if plugin.Simulated() { // which must switch nothing real
		return &gantry{Plugin: plugin}
	}
	return magnet.Wrap(&gantry{Plugin: plugin})
}

// gantry is the other plugin. It is told to stay after every move: if this process were killed with the magnet on, it
// would otherwise park, and take a piece with it.
type gantry struct {
	*host.Plugin
	parks   bool
	head    motion.Point
	stayErr error
}

func (g *gantry) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	g.parks = !config.Home
	return g.Plugin.Open(ctx, config)
}

func (g *gantry) Travel(ctx context.Context, to motion.Point) error {
	return g.arrive(ctx, to, g.Plugin.Travel(ctx, to))
}

func (g *gantry) Drag(ctx context.Context, path []motion.Point) error {
	return g.arrive(ctx, path[len(path)-1], g.Plugin.Drag(ctx, path))
}

func (g *gantry) arrive(ctx context.Context, at motion.Point, err error) error {
	if err == nil && g.parks {
		g.head, g.stayErr = at, g.Stay(ctx)
	}
	return err
}

func (g *gantry) Close(ctx context.Context) error {
	var parkErr error
	switch {
	case g.head == motion.Point{}:
	case ctx.Err() == nil:
		if parkErr = g.Plugin.Travel(ctx, motion.Point{}); errors.Is(parkErr, motion.ErrRefused) && ctx.Err() == nil {
			// (0, 0) is outside the travel, or a call was interrupted. Any move lets the plugin's own Close decide.
			_, parkErr = g.Plugin.Travel(ctx, g.head), nil
		}
	case g.stayErr != nil:
		g.Kill() // the only way to keep it from parking
		return nil
	}
	return errors.Join(parkErr, g.Plugin.Close(ctx), g.End())
}

// missing stands for a session that the other plugin did not give. The magnet can still be switched off.
type missing struct {
	motion.Backend // whose moves are never called, as Open fails
	err            error
}

func (m missing) Open(context.Context, motion.Config) (motion.Info, error) {
	return motion.Info{}, m.err
}
func (m missing) Check(context.Context, motion.Config) ([]motion.Finding, error) { return nil, m.err }
func (m missing) SwitchOff(context.Context, motion.Config) error                 { return m.err }
func (missing) Close(context.Context) error                                      { return nil }
