package magnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"lodestone/internal/sys/child"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

// programSeconds lets an on and two offs all time out within the ten seconds that a plugin has to stop.
const programSeconds = 3

// program runs one command to switch on, and another to switch off. Exit status 0 confirms either.
type program struct {
	motion.ProgramMagnet
	timeout time.Duration
}

func newProgram(config motion.ProgramMagnet, timeoutFactor float64) (output, error) {
	for _, argv := range [][]string{config.On, config.Off} {
		if len(argv) == 0 {
			return nil, errors.New("magnet.program needs both on and off")
		}
		if _, err := exec.LookPath(argv[0]); err != nil {
			return nil, fmt.Errorf("cannot run magnet.program: %w", err)
		}
	}
	return &program{config, limits.Duration(programSeconds * cmp.Or(timeoutFactor, 1))}, nil
}

// set ends all that the command has started, so that nothing left over can switch the magnet later.
func (p *program) set(ctx context.Context, on bool) error {
	argv := p.Off
	if on {
		argv = p.On
	}
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	var said lastBytes
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.SysProcAttr, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = child.OwnGroup(), &said, &said, 100*time.Millisecond
	if err := cmd.Start(); err != nil {
		return err
	}
	untie := child.Tie(cmd.Process.Pid, child.Killed)
	err := cmd.Wait()
	child.KillGroup(cmd.Process)
	untie()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s was stopped: %w", argv[0], context.Cause(ctx))
	case limited.Err() != nil:
		return fmt.Errorf("%s did not end within %v", argv[0], p.timeout)
	case len(said) > 0:
		return fmt.Errorf("%s ended with %w, and said %q", argv[0], err, strings.TrimSpace(string(said)))
	}
	return fmt.Errorf("%s ended with %w", argv[0], err)
}

func (p *program) close() {}

func (p *program) String() string { return "magnet.program" }

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (l *lastBytes) Write(bytes []byte) (int, error) {
	const maxBytes = 200
	*l = append(*l, bytes...)
	*l = (*l)[max(0, len(*l)-maxBytes):]
	return len(bytes), nil
}
