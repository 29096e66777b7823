package engine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"lodestone/internal/child"
	"lodestone/internal/textfile"
	"lodestone/internal/uci"
)

const (
	longestLineBytes = 64 << 10
	mostOptions      = 1000
)

// process is a running engine. Sending never blocks, so a frozen one cannot freeze us.
type process struct {
	cmd     *exec.Cmd
	input   chan string
	lines   chan string // closed when it has ended
	killed  chan struct{}
	exited  chan struct{}
	started time.Time

	name    string
	options []string
	greeted bool // it has said uciok
	pings   int  // isready commands not yet answered
	owes    bool // a bestmove
}

func launch(path string) (*process, error) {
	cmd := exec.Command(path)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = filepath.Dir(path), append(os.Environ(), ChildVariable+"=1"), child.OwnGroup()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, theirs, err := os.Pipe() // StdoutPipe would lose its last words when it exits
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	untie := child.Tie(cmd.Process.Pid, child.Killed)
	p := &process{
		cmd: cmd, started: time.Now(),
		input: make(chan string, 1024), lines: make(chan string, 256), killed: make(chan struct{}), exited: make(chan struct{}),
	}
	go p.read(stdout)
	go func() {
		for line := range p.input {
			_, _ = fmt.Fprintln(stdin, line)
		}
		_ = stdin.Close()
	}()
	go func() {
		_ = cmd.Wait()
		untie()
		close(p.exited)
	}()
	p.send("uci")
	return p, nil
}

func (p *process) read(stdout io.ReadCloser) {
	defer close(p.lines)
	defer stdout.Close()
	for lines := textfile.NewLines(stdout, longestLineBytes); ; {
		line, err := lines.Next()
		if errors.Is(err, textfile.ErrTooLong) {
			continue
		} else if err != nil {
			return
		}
		select {
		case p.lines <- line:
		case <-p.killed:
			return
		}
	}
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

// note keeps track of what the engine has answered, and returns the line's parts.
func (p *process) note(line string) (command, arguments string) {
	switch command, arguments = uci.Split(line); command {
	case "id":
		if what, name := uci.Split(arguments); what == "name" {
			p.name = name
		}
	case "option":
		if !p.greeted && len(p.options) < mostOptions {
			p.options = append(p.options, line)
		}
	case "uciok":
		p.greeted = true
	case "readyok":
		p.pings = max(0, p.pings-1)
	case "bestmove":
		p.owes = false
	}
	return command, arguments
}

// end asks the engine to quit, and kills it after a time.
func (p *process) end(grace time.Duration) {
	p.send("quit")
	close(p.input)
	select {
	case <-p.exited:
	case <-time.After(grace):
		child.KillGroup(p.cmd.Process)
	}
	close(p.killed)
}
