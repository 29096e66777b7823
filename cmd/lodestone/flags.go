package main

import (
	"context"
	"path/filepath"

	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/internal/service"
	"lodestone/internal/service/client"
	"lodestone/internal/sys/logfile"
	"lodestone/pathing"
)

// machineFlag is embedded by every command that needs a machine.
type machineFlag struct {
	Machine string `help:"A machine file, or a preset: lanes, tournament, compact, corexy, magnetic or bin. By default machine.toml in the Lodestone home, else lanes." placeholder:"FILE"`
}

// source returns the flag as config.Load takes it.
func (f machineFlag) source() string {
	if _, preset := config.PresetText(f.Machine); preset || f.Machine == "" {
		return f.Machine
	}
	return typedPath(f.Machine)
}

func (f machineFlag) load(env *environment) (*config.Config, error) {
	return config.Load(env.home, f.source())
}

// boardFlags is embedded by every command that may reach a backend.
type boardFlags struct {
	machineFlag
	Backend string `help:"A backend in place of the machine file's: sim, grbl, marlin, sketch, or a plugin's name or path." placeholder:"NAME"`
}

func (f boardFlags) choice() service.Choice {
	return service.Choice{Machine: f.source(), Backend: typedProgram(f.Backend)}
}

func (f boardFlags) options(env *environment, planner string) client.Options {
	return client.Options{Home: env.home, Choice: f.choice(), Planner: planner, Log: logfile.Open(env.home, "client")}
}

// inspect reaches the service, or else its journal, for a command that moves nothing.
func (f boardFlags) inspect(ctx context.Context, env *environment, relies ...service.Part) (*client.Client, error) {
	options := f.options(env, "")
	options.Relies = relies
	return client.Inspect(ctx, options)
}

// launcher is for a command that drives the backend itself. It is not calibrated yet.
func (f boardFlags) launcher(ctx context.Context, env *environment) (*gantry.Launcher, error) {
	c, err := f.choice().Load(env.home)
	if err != nil {
		return nil, err
	}
	l := &gantry.Launcher{Home: env.home, Config: c, Map: calibration.None(c.Machine), Log: logfile.Open(env.home, "setup")}
	return l, l.Identify(ctx)
}

// plannerFlag is embedded by every command that plans.
type plannerFlag struct {
	Planner string `default:"" enum:",fast,squares" help:"The planner: fast, or squares. By default the running service's, else fast." placeholder:"NAME"`
}

// planner is for a command that plans with no board.
func (f plannerFlag) planner(env *environment, machine machineFlag) (*config.Config, pathing.Planner, error) {
	c, err := machine.load(env)
	if err != nil {
		return nil, nil, err
	}
	planner, err := pathing.NewPlanner(f.Planner, c.Machine)
	return c, planner, err
}

// typedPath starts a path on the command line where it was typed, and not in the home.
func typedPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil { // whatever opens the path then says why it leads nowhere
		return filepath.Join("/(a working directory that is gone)", path)
	}
	return absolute
}

// typedProgram is typedPath for an engine or a plugin, which may also be given by its name.
func typedProgram(name string) string { return config.Program(typedPath("."), name) }
