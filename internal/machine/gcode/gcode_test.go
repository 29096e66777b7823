package gcode_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lodestone/internal/machine/gcode"
	"lodestone/physical"
)

func TestADragInEachDialect(t *testing.T) {
	path := []physical.Point{{}, {X: 1e-5, Y: -1e-5}, {X: 12.3456, Y: -1e-9}}
	drag := func(dialect gcode.Dialect, on, off string) []string {
		config := gcode.Config{DragSpeedMMS: 100, GrabSeconds: 0.15, ReleaseSeconds: 0.05, MagnetOn: []string{on}, MagnetOff: []string{off}}
		return gcode.NewWriter(dialect, config).Drag(path)
	}
	assert.Equal(t, []string{"G1 F6000", "M8", "G4 P0.15", "G1 X12.346 Y0", "M9", "G4 P0.05"}, drag(gcode.GRBL, "M8", "M9"))
	assert.Equal(t, []string{"G1 F6000", "G4 P0", "M64 P0", "G4 P0.15", "G1 X12.346 Y0", "G4 P0", "M65 P0", "G4 P0.05"},
		drag(gcode.GRBL, "M64 P0", "M65 P0"), "an output that does not wait for motion needs barriers")
	assert.Equal(t, []string{"G1 F6000", "M106", "G4 P250", "G1 X12.346 Y0", "M107", "G4 P150"}, drag(gcode.Marlin, "M106", "M107"))
	assert.Equal(t, []string{"G1 F6000", "M400", "M42 S1", "G4 P150", "G1 X12.346 Y0", "M400", "M42 S0", "G4 P50"}, drag(gcode.Marlin, "M42 S1", "M42 S0"))
}

func TestCoreXYFeeds(t *testing.T) {
	config := gcode.Config{CoreXY: true, SpeedMMS: 250, DragSpeedMMS: 100}
	assert.Equal(t, "G1 F8485.2", gcode.NewWriter(gcode.GRBL, config).Grab()[0])
	assert.Equal(t, "G1 F6000", gcode.NewWriter(gcode.GRBLPort, config).Grab()[0])
	w := gcode.NewWriter(gcode.Marlin, config)
	assert.Equal(t, "G1 F6000", w.Grab()[0])
	assert.Equal(t, []string{"G0 X100 Y0 F15000"}, w.Travel(physical.Point{}, physical.Point{X: 100}))
	assert.Equal(t, []string{"G0 X0 Y100 F10606.6"}, w.Travel(physical.Point{X: 100}, physical.Point{Y: 100}), "one motor does all the work of a diagonal")
}

func TestMarlinDragsAtTheirOwnAcceleration(t *testing.T) {
	w := gcode.NewWriter(gcode.Marlin, gcode.Config{SpeedMMS: 250, DragSpeedMMS: 100, AccelerationMMS2: 2000, DragAccelerationMMS2: 500})
	assert.Equal(t, []string{"G1 F6000", "M201 X500 Y500", "M400"}, w.Grab())
	assert.Equal(t, []string{"M201 X2000 Y2000", "G0 X100 Y0 F15000"}, w.Travel(physical.Point{}, physical.Point{X: 100}))
}
