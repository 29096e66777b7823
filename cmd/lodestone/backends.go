package main

import (
	"lodestone/plugins/motion"
	"lodestone/plugins/sim"
)

// builtinBackend returns a backend that is part of this binary, and whether there is one of that name.
func builtinBackend(name string) (motion.Backend, bool) {
	if name == "sim" {
		return sim.New(), true
	}
	return nil, false
}
