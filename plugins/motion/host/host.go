// Package host is the other end of motion.Serve: it starts a plugin, and presents it as a motion.Backend whose every
// call is watched for a crash or a freeze.
package host

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"sync/atomic"

	"lodestone/plugins/internal/base"
	"lodestone/plugins/internal/base/launch"
	"lodestone/plugins/motion/internal/wire"
)

var (
	// ErrLost marks a plugin that crashed, froze or broke the protocol. Its process is gone, and nothing is known of
	// the head or the magnet.
	ErrLost = launch.ErrLost
	// ErrNoMotion marks a plugin of another kind.
	ErrNoMotion = errors.New("it is not a motion plugin")
)

// Plugin is a running plugin. A cancelled context stops the call in progress, which returns once the plugin has
// answered that the magnet is off, or has been killed for not answering.
type Plugin struct {
	process   *launch.Plugin
	shared    bool // with the sensors, so the process outlives this session
	motion    wire.MotionClient
	simulated bool
	config    atomic.Pointer[wire.Config]
}

// Start runs a command as a plugin, and logs what it prints. The factor multiplies the time-outs until Open or Check
// gives another. The caller must call End.
func Start(ctx context.Context, cmd *exec.Cmd, timeoutFactor float64, log *slog.Logger) (*Plugin, error) {
	p := &Plugin{}
	p.config.Store(&wire.Config{TimeoutFactor: timeoutFactor})
	if _, err := launch.Start(ctx, cmd, base.Motion, timeoutFactor, log, p.describe); err != nil {
		return nil, err
	}
	return p, nil
}

// Attach joins a process that the sensors' host has started. It is for that package: see its Plugin.Motion.
func Attach(ctx context.Context, process *launch.Plugin, timeoutFactor float64) (*Plugin, error) {
	p := &Plugin{shared: true}
	p.config.Store(&wire.Config{TimeoutFactor: timeoutFactor})
	if err := p.describe(ctx, process); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plugin) describe(ctx context.Context, process *launch.Plugin) error {
	p.process, p.motion = process, wire.NewMotionClient(process.Conn)
	description, err := p.motion.Describe(ctx, &wire.DescribeRequest{})
	p.simulated = description.GetSimulated()
	return launch.Described(err, ErrNoMotion)
}

// Simulated reports whether the plugin says that it drives no hardware.
func (p *Plugin) Simulated() bool { return p.simulated }

// End closes the plugin's standard input, as the host's death would, and waits for it to exit. A plugin that does
// not is killed, and the error says so. No process or socket is left.
//
// A process that also serves the sensors runs on: call Close first, which ends the session.
func (p *Plugin) End() error {
	if p.shared {
		return nil
	}
	return p.process.End(p.config.Load().StopLimit())
}

// Kill ends the plugin at once, with no chance to switch the magnet off. No process or socket is left.
func (p *Plugin) Kill() { p.process.Kill() }
