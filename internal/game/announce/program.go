package announce

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"sync"
	"time"

	"lodestone/internal/sys/child"
)

// endingTime is how long a program has to end by itself, once its input has.
const endingTime = time.Second

// program is the owner's, which is started once and gets a line of JSON for each announcement.
type program struct {
	input io.WriteCloser
	close func()
	ended chan struct{}
	err   error // why it has ended, once it has
}

// startProgram calls failed if the program cannot start, or ends before it is closed.
func startProgram(argv []string, failed func(error)) *program {
	p := &program{ended: make(chan struct{}), close: func() {}}
	var complaints tail
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = &complaints, child.OwnGroup(), endingTime
	if p.input, p.err = cmd.StdinPipe(); p.err == nil {
		p.err = cmd.Start()
	}
	if p.err != nil {
		close(p.ended)
		failed(p.err)
		return p
	}
	untie, closing := child.Tie(cmd.Process.Pid, child.Killed), make(chan struct{})
	go func() {
		defer close(p.ended)
		p.err = complaints.explain(cmp.Or(cmd.Wait(), errors.New("it has ended")))
		select {
		case <-closing:
		default:
			failed(p.err)
		}
	}()
	p.close = sync.OnceFunc(func() {
		defer untie()
		close(closing)
		_ = p.input.Close()
		defer time.AfterFunc(endingTime, func() { child.KillGroup(cmd.Process) }).Stop()
		<-p.ended
	})
	return p
}

func (p *program) tell(a Announcement) error {
	if p.input == nil {
		return p.err
	}
	err := json.NewEncoder(p.input).Encode(a)
	if err == nil {
		return nil
	}
	select {
	case <-p.ended: // which says more than a broken pipe
		return p.err
	case <-time.After(2 * endingTime):
		return err
	}
}
