package config

import "lodestone/internal/machine/gcode"

// GCode returns what a writer of G-code needs to know of the machine.
func (c *Config) GCode() gcode.Config {
	g, magnet := c.Machine.Gantry, c.Machine.Magnet
	return gcode.Config{
		SpeedMMS: g.SpeedMMS, DragSpeedMMS: g.DragSpeedMMS,
		AccelerationMMS2: g.AccelerationMMS2, DragAccelerationMMS2: g.DragAccelerationMMS2,
		JunctionDeviationMM: g.JunctionDeviationMM, CoreXY: g.CoreXY,
		MagnetOn: c.Magnet.On, MagnetOff: c.Magnet.Off, GrabSeconds: magnet.GrabSeconds, ReleaseSeconds: magnet.ReleaseSeconds,
	}
}

// switchSeconds returns how long the user's own commands wait once they have switched the magnet on.
func (c *Config) switchSeconds() float64 {
	dialect := gcode.GRBL
	if c.Backend.Name == "marlin" {
		dialect = gcode.Marlin
	}
	grab, _ := gcode.NewWriter(dialect, gcode.Config{MagnetOn: c.Magnet.On}).PauseSeconds()
	return grab
}
