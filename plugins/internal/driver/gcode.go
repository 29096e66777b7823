package driver

import (
	"lodestone/internal/machine/gcode"
	"lodestone/plugins/motion"
)

// GCode returns the part of a backend's Config that its G-code depends on.
func GCode(c motion.Config) gcode.Config {
	return gcode.Config{
		SpeedMMS: c.SpeedMMS, DragSpeedMMS: c.DragSpeedMMS,
		AccelerationMMS2: c.AccelerationMMS2, DragAccelerationMMS2: c.DragAccelerationMMS2,
		JunctionDeviationMM: c.JunctionDeviationMM, CoreXY: c.CoreXY,
		MagnetOn: c.MagnetOn, MagnetOff: c.MagnetOff, GrabSeconds: c.GrabSeconds, ReleaseSeconds: c.ReleaseSeconds,
	}
}
