package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"lodestone/internal/machine/config"
	"lodestone/internal/tool/script"
)

type scriptCommand struct {
	Files []string `arg:"" name:"file" help:"Scripts to play, each against a new process."`
	machineFlag
	plannerFlag
	Timeout time.Duration `default:"2m" help:"How long to wait for an expected line."`
}

func (c *scriptCommand) Run(ctx context.Context) error {
	scripts := make([]script.Script, len(c.Files))
	for i, name := range c.Files {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		scripts[i], err = script.Parse(file)
		if _ = file.Close(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for i, name := range c.Files {
		if err := c.play(ctx, scripts[i]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Println("ok", name)
	}
	return nil
}

// play gives the script an empty home and the simulator, so that it runs the same everywhere and moves no real board.
func (c *scriptCommand) play(ctx context.Context, s script.Script) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "lodestone-script")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	cmd := exec.Command(self, "--machine="+c.source(), "--backend="+config.Simulator, "--planner="+c.Planner)
	cmd.Env, cmd.Stderr = append(os.Environ(), "LODESTONE_HOME="+home), os.Stderr
	return s.Run(ctx, cmd, os.Stdout, c.Timeout)
}
