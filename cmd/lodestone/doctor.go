package main

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"lodestone/internal/game/words"
	"lodestone/internal/sys/logfile"
	"lodestone/internal/tool/doctor"
)

type doctorCommand struct {
	boardFlags
	plannerFlag
	Move bool `help:"If all is well, try the axes, walk the corners and carry one piece out and back."`
	Axes bool `help:"As --move, but first ask which way the head goes even if the answers do not come from a terminal."`
	Fix  bool `help:"Send the controller the settings that it needs."`
}

func (c *doctorCommand) Run(ctx context.Context, env *environment) error {
	options := doctor.Options{
		Home: env.home, Choice: c.choice(), Planner: c.Planner, Move: c.Move || c.Axes, Fix: c.Fix, Out: os.Stdout, Log: logfile.Open(env.home, "setup"),
	}
	if c.Axes || c.Move && atTerminal() {
		options.Answers = typedLines(os.Stdin)
	}
	if problems := doctor.Run(ctx, options); problems > 0 {
		return fmt.Errorf("%s to fix", words.Count(problems, "problem"))
	}
	return nil
}

// atTerminal reports whether a person types the input, and so can be asked what a script would not expect.
func atTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }
