package main

import (
	"fmt"

	"lodestone/plugins/grbl"
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
	"lodestone/plugins/sim"
)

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
