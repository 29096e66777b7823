package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"

	"lodestone/internal/gantry"
	"lodestone/plugins/motion/conformance"
)

type pluginTestCommand struct {
	Plugin string `arg:"" name:"path" help:"A plugin's path or name, or a built-in backend."`
	machineFlag
	Yes bool `help:"The board is clear: move a real gantry without asking."`
}

func (c *pluginTestCommand) Run(ctx context.Context, env *environment) error {
	launcher, err := boardFlags{c.machineFlag, c.Plugin}.launcher(ctx, env)
	if err != nil {
		return err
	}
	if err := launcher.Calibrate(); err != nil {
		return err
	}
	if !launcher.Config.Backend.Simulated() {
		wired := launcher.Config.Backend.Port != "" || len(launcher.Config.Backend.Options) > 0
		if !c.Yes && !confirm("This moves the head and switches the magnet. Is the board clear of pieces?", !wired) {
			return errors.New("the test moves the head and switches the magnet: clear the board, then add --yes")
		}
		unlock, err := takeGantry(ctx, launcher)
		if err != nil {
			return err
		}
		defer unlock()
		if err := launcher.Unpark(); err != nil {
			return err
		}
	}
	command := func() *exec.Cmd {
		cmd, _ := gantry.Command(env.home, launcher.Config.Backend.Name) // the launcher has found it
		return cmd
	}
	failures := 0
	for name, err := range conformance.Run(ctx, command, gantry.Settings(launcher.Config, launcher.Map)) {
		if err != nil {
			fmt.Printf("FAIL  %s: %s\n", name, strings.ReplaceAll(err.Error(), "\n", "; "))
			failures++
		} else {
			fmt.Println("ok   ", name)
		}
	}
	if failures > 0 {
		return fmt.Errorf("the plugin failed %s", countOf(failures, "check"))
	}
	if launcher.HeadLost() {
		fmt.Println("Now move the head to (0, 0) by hand, and run `lodestone resume`.")
	}
	return context.Cause(ctx)
}

// confirm asks a person, if there is one.
func confirm(question string, otherwise bool) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return otherwise
	}
	fmt.Print(question, " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.HasPrefix(strings.ToLower(answer), "y")
}
