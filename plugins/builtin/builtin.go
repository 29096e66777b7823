// Package builtin lists the plugins that are part of the binary, which starts itself again to serve one.
package builtin

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"lodestone/plugins/gpio"
	"lodestone/plugins/grbl"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/internal/relay"
	"lodestone/plugins/lines"
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
	"lodestone/plugins/sensor"
	"lodestone/plugins/sim"
	"lodestone/plugins/sketch"
)

// Kind is what a plugin serves. Its text is the machine file's word for one.
type Kind string

// The kinds of plugin.
const (
	Backend Kind = "backend"
	Sensor  Kind = "sensor"
)

type plugin struct {
	name  string
	kinds []Kind
	serve func()
}

var plugins = []plugin{
	{"sim", []Kind{Backend}, func() { motion.Serve(sim.New()) }},
	{"grbl", []Kind{Backend}, func() { motion.Serve(magnet.Wrap(grbl.New())) }},
	{"marlin", []Kind{Backend}, func() { motion.Serve(magnet.Wrap(marlin.New())) }},
	{"sketch", []Kind{Backend, Sensor}, func() {
		var board sketch.Board
		sensor.ServeWithMotion(board.NewSensor(), func() motion.Backend { return magnet.Wrap(board.NewBackend()) })
	}},
	{"lines", []Kind{Sensor}, func() { serveSensor(lines.New()) }},
	{"gpio", []Kind{Sensor}, func() { serveSensor(gpio.New()) }},
}

// serveSensor uses one thread. A board at rest may repeat its reading 50 times a second, and waking a second thread for
// each nearly doubles the cost.
func serveSensor(s sensor.Sensor) {
	runtime.GOMAXPROCS(1)
	sensor.Serve(s)
}

// Names lists the built-in plugins of a kind.
func Names(kind Kind) (names []string) {
	for _, p := range plugins {
		if slices.Contains(p.kinds, kind) {
			names = append(names, p.name)
		}
	}
	return names
}

// Serve runs a built-in plugin, or relays the one at an absolute path. It returns only if it cannot.
func Serve(name string) error {
	if filepath.IsAbs(name) {
		return relay.Serve(name)
	}
	for _, p := range plugins {
		if p.name == name {
			p.serve()
		}
	}
	return fmt.Errorf("there is no built-in plugin %q", name)
}

// Command returns the command that runs a plugin: a built-in one, one at an absolute path, or one named in the home's
// plugins directory. The working directory and PATH are never searched.
func Command(kind Kind, home, name string) (*exec.Cmd, error) {
	if slices.Contains(Names(kind), name) {
		self, err := os.Executable()
		return exec.Command(self, "plugin", "serve", name), err
	}
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(home, "plugins", name)
	}
	program, err := exec.LookPath(path)
	if err == nil {
		return exec.Command(program), nil
	}
	if _, err := os.Stat(path); err == nil {
		return nil, fmt.Errorf("the plugin %s is not an executable file", path)
	}
	return nil, fmt.Errorf("there is no %s %q: it is not one of %s, and %s does not exist",
		kind, name, strings.Join(Names(kind), ", "), path)
}

// MagnetCommand is Command for a plugin that drives a gantry. One that is not built in is run behind a relay if the
// magnet is the host's.
func MagnetCommand(kind Kind, home, name string, hostMagnet bool) (*exec.Cmd, error) {
	cmd, err := Command(kind, home, name)
	if err != nil || !hostMagnet || slices.Contains(Names(kind), name) {
		return cmd, err
	}
	self, err := os.Executable()
	path, pathErr := filepath.Abs(cmd.Path)
	return exec.Command(self, "plugin", "serve", path), errors.Join(err, pathErr)
}
