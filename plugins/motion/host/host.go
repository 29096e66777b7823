// Package host is the other end of motion.Serve: it starts a plugin, and presents it as a motion.Backend whose every
// call is watched for a crash or a freeze.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"lodestone/plugins/motion/internal/wire"
)

// ErrLost marks a plugin that crashed, froze or broke the protocol. Its process is gone, and nothing is known of the
// head or the magnet.
var ErrLost = errors.New("the plugin is lost")

// Plugin is a running plugin. A cancelled context stops the call in progress, which returns once the plugin has
// answered that the magnet is off, or has been killed for not answering.
type Plugin struct {
	process   *process
	client    *plugin.Client
	motion    wire.MotionClient
	simulated bool
	calls     atomic.Uint64
	config    atomic.Pointer[wire.Config]
}

// Start runs a command as a plugin, and logs what it prints. The factor multiplies the time-outs until Open or Check
// gives another. The caller must call End.
func Start(ctx context.Context, cmd *exec.Cmd, timeoutFactor float64, log *slog.Logger) (*Plugin, error) {
	limit := wire.Patience(10, max(timeoutFactor, 1))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it gave no handshake within %v", limit))
	defer cancel()

	process, err := newProcess(cmd, log)
	if err != nil {
		return nil, err
	}
	p := &Plugin{process: process, client: plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.Plugins(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		RunnerFunc:       process.runner,
		SkipHostEnv:      true,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: process.socketDir},
		AutoMTLS:         loopbackTCP, // which any user could connect to
		StartTimeout:     2 * limit,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
		SyncStdout:       process.output.writer(),
		SyncStderr:       process.output.writer(),
		GRPCDialOptions:  []grpc.DialOption{grpc.WithDisableRetry(), grpc.WithIdleTimeout(0)},
	})}
	p.config.Store(&wire.Config{TimeoutFactor: timeoutFactor})

	release := context.AfterFunc(ctx, process.kill) // go-plugin takes no context
	err = p.connect(ctx)
	if !release() {
		err = context.Cause(ctx)
	} else if err != nil && process.gaveNoHandshake() {
		err = fmt.Errorf("it gave no handshake, and ended with %s", process.status())
	}
	if err != nil {
		p.Kill()
		return nil, fmt.Errorf("%w%s", err, process.output.lastWords())
	}
	return p, nil
}

func (p *Plugin) connect(ctx context.Context) error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense(wire.PluginName)
	if err != nil {
		return err
	}
	p.motion = dispensed.(wire.MotionClient)
	description, err := p.motion.Describe(ctx, &wire.DescribeRequest{})
	if err != nil {
		return fmt.Errorf("it does not answer Describe: %w", err)
	}
	p.simulated = description.GetSimulated()
	return nil
}

// Simulated reports whether the plugin says that it drives no hardware.
func (p *Plugin) Simulated() bool { return p.simulated }

// End closes the plugin's standard input, as the host's death would, and waits for it to exit. A plugin that does
// not is killed, and the error says so. No process or socket is left.
func (p *Plugin) End() error {
	defer p.Kill()
	_ = p.process.stdin.Close()
	return p.awaitExit()
}

func (p *Plugin) awaitExit() error {
	limit := p.config.Load().StopLimit()
	select {
	case <-p.process.exited:
		return nil
	case <-time.After(limit):
		return fmt.Errorf("the plugin was still running after %v, and was killed", limit)
	}
}

// Kill ends the plugin at once, with no chance to switch the magnet off. No process or socket is left.
func (p *Plugin) Kill() {
	p.process.kill()
	p.client.Kill() // which would block on a frozen process
	p.process.release()
}
