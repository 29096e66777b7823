package gantry

import (
	"os/exec"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/plugins/builtin"
	"lodestone/plugins/motion"
)

// builtins lists the backends that are part of the binary, which starts itself again to serve one.
var builtins = builtin.Names(builtin.Backend)

// Command returns the command that runs a backend.
func Command(home, name string) (*exec.Cmd, error) {
	return builtin.Command(builtin.Backend, home, name)
}

// Settings returns what a backend is told of a machine.
func Settings(c *config.Config, m calibration.Map) motion.Config {
	g, magnet, wired := m.Machine.Gantry, m.Machine.Magnet, c.Magnet.Host
	settings := motion.Config{
		Port: c.Backend.Port, Baud: c.Backend.BaudRate(), Home: c.Backend.Home, Options: c.Backend.Options,
		Min: motion.Point(m.Min), Max: motion.Point(m.Max),
		SpeedMMS: g.SpeedMMS, DragSpeedMMS: g.DragSpeedMMS,
		AccelerationMMS2: g.AccelerationMMS2, JunctionDeviationMM: g.JunctionDeviationMM,
		CoreXY: g.CoreXY, DragAccelerationMMS2: g.DragAccelerationMMS2, StopsAtCorners: g.StopsAtCorners,
		MagnetOn: c.Magnet.On, MagnetOff: c.Magnet.Off,
		HostMagnet: motion.HostMagnet{
			GPIO: (*motion.GPIOMagnet)(wired.GPIO), Servo: (*motion.ServoMagnet)(wired.Servo), Program: (*motion.ProgramMagnet)(wired.Program),
		},
		GrabSeconds: magnet.GrabSeconds, ReleaseSeconds: magnet.ReleaseSeconds, MaxOnSeconds: magnet.MaxOnSeconds,
		TimeoutFactor: c.Backend.TimeoutFactor,
	}
	if c.Backend.TimeScale != nil {
		settings.TimeScale = *c.Backend.TimeScale
	}
	return settings
}
