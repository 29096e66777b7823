package launch

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"

	"lodestone/internal/sys/child"
)

// process is a plugin's process, and go-plugin's runner for it. The stock runner would hand the plugin the host's
// standard input, where it could swallow a GUI's commands. This one gives it a pipe that closes when the host dies.
type process struct {
	cmd       *exec.Cmd
	socketDir string
	output    *output
	stdin     io.WriteCloser
	exited    chan struct{} // closed when the process is gone and its output has been read

	mu              sync.Mutex
	started, killed bool
}

func newProcess(cmd *exec.Cmd, log *slog.Logger) (*process, error) {
	socketDir, err := makeSocketDir()
	if err != nil {
		return nil, err
	}
	return &process{cmd: cmd, socketDir: socketDir, output: newOutput(log), exited: make(chan struct{})}, nil
}

// runner takes the handshake's environment from go-plugin. Its own directory for the socket goes unused, as the path
// could be too long.
func (p *process) runner(_ hclog.Logger, handshake *exec.Cmd, unusedDir string) (runner.Runner, error) {
	p.cmd.Env = append(append(p.cmd.Environ(), handshake.Env...), plugin.EnvUnixSocketDir+"="+p.socketDir)
	return p, os.Remove(unusedDir)
}

func (p *process) Start(context.Context) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.killed {
		return errors.New("stopped before it began")
	}
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	p.cmd.Stdout, p.cmd.Stderr = p.output.stdout(), p.output.writer()
	p.cmd.WaitDelay = time.Second // a child of the plugin may hold those pipes
	p.cmd.SysProcAttr = child.OwnGroup()
	if err := p.cmd.Start(); err != nil {
		return err
	}
	p.started = true
	disarm := child.Tie(p.cmd.Process.Pid, child.Asked)
	go func() {
		_ = p.cmd.Wait()
		child.KillGroup(p.cmd.Process) // whatever it left behind
		disarm()
		close(p.exited)
		p.output.close()
	}()
	return nil
}

// kill returns when the process is gone.
func (p *process) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.killed = true
	if !p.started {
		return
	}
	select {
	case <-p.exited:
	default:
		child.KillGroup(p.cmd.Process)
		<-p.exited
	}
}

func (p *process) gaveNoHandshake() bool { return p.ID() != "" && !p.output.shookHands.Load() }

// status says how the process ended, such as "exit status 2". It waits for that.
func (p *process) status() string {
	<-p.exited
	return p.cmd.ProcessState.String()
}

func (p *process) Kill(context.Context) error {
	p.kill()
	return nil
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.output.handshake }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
