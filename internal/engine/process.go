package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"lodestone/internal/chess/uci"
	"lodestone/internal/sys/child"
)

const maxLineBytes = 64 << 10

// exitTimeout is from the end of an engine's output to its exit status. Tests raise it, so that load hides no cause.
var exitTimeout = 50 * time.Millisecond

// process is a running engine. Sending never blocks, so a frozen one cannot freeze us.
type process struct {
	input   chan string
	lines   chan string // closed when it has ended
	kill    func()
	killed  chan struct{}
	exited  chan struct{}
	exit    error // may be read once it has exited
	started time.Time

	said, saidAside remarks // on standard output, and on standard error

	Description // with its own defaults

	greeted  bool // it has said uciok
	synced   bool // it has been sent the settings so far
	searched bool // it has shown a move, so it has loaded whatever it needs
	pings    int  // isready commands not yet answered
	owes     bool // a bestmove
	askedAt  time.Time

	// As a level has set them.
	multiPV     int
	temperature float64
}

// launch is a variable so that tests can put an engine in memory, on a virtual clock.
var launch = func(c command) (*process, error) {
	cmd := exec.Command(c.path, c.arguments...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.dir, append(os.Environ(), ChildVariable+"=1"), child.OwnGroup()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, notStarted(err)
	}
	stdout, theirs, err := os.Pipe() // StdoutPipe would lose its last words when it exits
	if err != nil {
		return nil, notStarted(err)
	}
	defer theirs.Close()
	stderr, aside := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = theirs, aside, exitTimeout/2
	if err := cmd.Start(); err != nil {
		_ = stdout.Close()
		return nil, notStarted(err)
	}
	untie := child.Tie(cmd.Process.Pid, child.Killed)
	return newProcess(stdin, stdout, stderr, func() { child.KillGroup(cmd.Process) }, func() error {
		defer aside.Close()
		defer untie()
		return cmd.Wait()
	}), nil
}

// notStarted explains the two errors of exec that mislead, given that the file has just been found.
func notStarted(err error) error {
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		return errors.New("did not start: it is built for another kind of computer, or is a script with no #! line")
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("did not start: the interpreter on its #! line, or its loader, is missing (Windows line ends do that too)")
	}
	return fmt.Errorf("did not start: %w", err)
}

func newProcess(stdin io.WriteCloser, stdout, stderr io.ReadCloser, kill func(), wait func() error) *process {
	p := &process{
		input: make(chan string, 2*uci.MaxOptions), lines: make(chan string, 256),
		kill: kill, killed: make(chan struct{}), exited: make(chan struct{}), started: time.Now(),
	}
	go func() {
		for line := range p.input {
			_, _ = fmt.Fprintln(stdin, line)
		}
		_ = stdin.Close()
	}()
	go func() {
		defer close(p.lines)
		eachLine(stdout, &p.said, func(line string) bool {
			select {
			case p.lines <- line:
				return true
			case <-p.killed:
				return false
			}
		})
	}()
	waited := make(chan error)
	go func() { waited <- wait() }()
	go func() {
		defer close(p.exited)
		eachLine(stderr, &p.saidAside, func(line string) bool {
			p.saidAside.add(line)
			return true
		})
		p.exit = <-waited
	}()
	p.send("uci")
	return p
}

func (p *process) send(line string) {
	select {
	case p.input <- line:
	default: // it has long stopped reading, and will be found to hang
	}
}

func (p *process) ping() {
	p.pings++
	p.send("isready")
}

// await reads until a condition holds. What has already arrived is read in any case, so that none of it is credited
// to the next search.
func (p *process) await(ctx context.Context, holds func() bool) error {
	for backlog := len(p.lines); backlog > 0 || !holds(); backlog-- {
		done := ctx.Done()
		if backlog > 0 {
			done = nil
		}
		select {
		case line, ok := <-p.lines:
			if !ok {
				return p.death()
			}
			p.note(line)
		case <-done:
			return errLate
		}
	}
	return nil
}

// note keeps track of what the engine has answered, and returns the line's parts.
func (p *process) note(line string) (command, arguments string) {
	switch command, arguments = uci.Split(line); command {
	case "id":
		if what, name := uci.Split(arguments); what == "name" {
			p.Name = name
		}
	case "option":
		if option, ok := uci.ParseOption(line); ok && !p.greeted && len(p.Options) < uci.MaxOptions {
			p.Options = append(p.Options, option)
		}
	case "uciok":
		p.greeted = true
		p.said.forget()
	case "readyok":
		p.pings = max(0, p.pings-1)
	case "bestmove":
		p.owes, p.searched = false, true
	case "info":
		if remark, ok := strings.CutPrefix(arguments, "string "); ok {
			p.said.add(remark)
		}
	default:
		p.said.add(line)
	}
	return command, arguments
}

// death says how a process ended whose output has.
func (p *process) death() error {
	status := ""
	select {
	case <-p.exited:
		if exit, ok := errors.AsType[*exec.ExitError](p.exit); ok {
			status = " (" + exit.Error() + ")"
		}
	case <-time.After(exitTimeout):
	}
	return fmt.Errorf("has ended%s%s", status, p.lastWords())
}

// end asks the engine to quit, and kills it after a time.
func (p *process) end(grace time.Duration) {
	p.send("quit")
	close(p.input)
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill()
	}
	close(p.killed)
}
