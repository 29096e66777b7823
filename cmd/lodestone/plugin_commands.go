package main

import (
	"fmt"

	"lodestone/plugins/grbl"
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
	"lodestone/plugins/sim"
)

type pluginCommands struct {
	Plugin struct {
		Test  pluginTestCommand  `cmd:"" help:"Run the conformance suite on a plugin."`
		Serve pluginServeCommand `cmd:"" hidden:"" help:"Run a built-in backend as a plugin."`
	} `cmd:"" help:"Work with motion plugins."`
}

type pluginServeCommand struct {
	Name string `arg:""`
}

func (c *pluginServeCommand) Run() error {
	backend, ok := map[string]func() motion.Backend{"sim": sim.New, "grbl": grbl.New, "marlin": marlin.New}[c.Name]
	if !ok {
		return fmt.Errorf("there is no built-in backend %q", c.Name)
	}
	motion.Serve(backend())
	return nil
}
