// Package launch is the host's end of every kind of plugin: it starts the process, connects to it and ends it.
package launch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"lodestone/plugins/internal/base"
)

// ErrLost marks a plugin that crashed, froze or broke the protocol.
var ErrLost = errors.New("the plugin is lost")

// Plugin is a running plugin of any kind.
type Plugin struct {
	Conn  *grpc.ClientConn
	Calls atomic.Uint64 // numbers the calls of all its sessions, so that a late Stop cannot hit a later one

	process *process
	client  *plugin.Client
}

// Start runs a command as a plugin, and logs what it prints. Describe makes the first call, within the same time-out.
// The caller must call Kill.
func Start(ctx context.Context, cmd *exec.Cmd, kind base.Kind, timeoutFactor float64, log *slog.Logger,
	describe func(context.Context, *Plugin) error,
) (*Plugin, error) {
	limit := base.Timeout(10, max(timeoutFactor, 1))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it gave no handshake within %v", limit))
	defer cancel()

	process, err := newProcess(cmd, log)
	if err != nil {
		return nil, err
	}
	p := &Plugin{process: process, client: plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  kind.Handshake(),
		Plugins:          base.Plugins(),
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

	release := context.AfterFunc(ctx, process.kill) // go-plugin takes no context
	if err = p.connect(); err == nil {
		err = describe(ctx, p)
	}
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

func (p *Plugin) connect() error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense(base.PluginName)
	p.Conn, _ = dispensed.(*grpc.ClientConn)
	return err
}

// Exited is closed once the process is gone.
func (p *Plugin) Exited() <-chan struct{} { return p.process.exited }

// Lose kills the plugin, and returns the error that says why.
func (p *Plugin) Lose(how string) error {
	p.Kill()
	return fmt.Errorf("%w: %s%s", ErrLost, how, p.process.output.lastWords())
}

// Broken is Lose for a call that failed in gRPC. If the process has ended, it says that instead.
func (p *Plugin) Broken(how string, err error) error {
	select {
	case <-p.process.exited:
		return p.Lose("it crashed or was ended, with " + p.process.status())
	case <-time.After(time.Second): // the connection breaks a moment before the exit is known
		return p.Lose(how + ": " + status.Convert(err).Message())
	}
}

// Described explains the error of a Describe call, which a plugin of another kind does not have.
func Described(err, otherKind error) error {
	switch status.Code(err) {
	case codes.OK:
		return nil
	case codes.Unimplemented:
		return otherKind
	}
	return fmt.Errorf("it does not answer Describe: %w", err)
}

// End closes the plugin's standard input, as the host's death would, and waits for it to exit. A plugin that does
// not is killed, and the error says so. No process or socket is left.
func (p *Plugin) End(limit time.Duration) error {
	defer p.Kill()
	_ = p.process.stdin.Close()
	select {
	case <-p.process.exited:
		return nil
	case <-time.After(limit):
		return fmt.Errorf("the plugin was still running after %v, and was killed", limit)
	}
}

// Kill ends the plugin at once. No process or socket is left.
func (p *Plugin) Kill() {
	p.process.kill()
	p.client.Kill() // which would block on a frozen process
	_ = os.RemoveAll(p.process.socketDir)
}
