package gantry

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lodestone/internal/calibration"
	"lodestone/internal/config"
	"lodestone/plugins/motion"
)

// Builtins lists the backends that are part of the binary, which starts itself again to serve one.
var Builtins = []string{config.Simulator, "grbl", "marlin"}

// Command returns the command that runs a backend: a built-in one, a plugin at an absolute path, or one named in the
// home's plugins directory. The working directory and PATH are never searched.
func Command(home, name string) (*exec.Cmd, error) {
	if slices.Contains(Builtins, name) {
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
	return nil, fmt.Errorf("there is no backend %q: it is not one of %s, and %s does not exist",
		name, strings.Join(Builtins, ", "), path)
}

// Settings returns what a backend is told of a machine.
func Settings(c *config.Config, m calibration.Map) motion.Config {
	g, magnet := c.Machine.Gantry, c.Machine.Magnet
	settings := motion.Config{
		Port: c.Backend.Port, Baud: c.Backend.Baud, Home: c.Backend.Home, Options: c.Backend.Options,
		Min: motion.Point(m.Min), Max: motion.Point(m.Max),
		SpeedMMS: g.SpeedMMS, DragSpeedMMS: g.DragSpeedMMS,
		AccelerationMMS2: g.AccelerationMMS2, JunctionDeviationMM: g.JunctionDeviationMM,
		MagnetOn: c.Magnet.On, MagnetOff: c.Magnet.Off,
		GrabSeconds: magnet.GrabSeconds, ReleaseSeconds: magnet.ReleaseSeconds, MaxOnSeconds: c.Magnet.MaxOnSeconds,
		TimeoutFactor: c.Backend.TimeoutFactor,
	}
	if c.Backend.TimeScale != nil {
		settings.TimeScale = *c.Backend.TimeScale
	}
	return settings
}
