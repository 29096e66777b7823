package magnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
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
	var said child.Tail
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &said, &said, 100*time.Millisecond
	switch err := child.Run(cmd); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s was stopped: %w", argv[0], context.Cause(ctx))
	case limited.Err() != nil:
		return fmt.Errorf("%s did not end within %v", argv[0], p.timeout)
	case said.LastLine() != "":
		return fmt.Errorf("%s failed with %w, and said %.200q", argv[0], err, said.LastLine())
	default:
		return fmt.Errorf("%s failed with %w", argv[0], err)
	}
}

func (p *program) close() {}

func (p *program) String() string { return "magnet.program" }
