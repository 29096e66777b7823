package gcode_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lodestone/internal/gcode"
	"lodestone/plugins/motion"
)

func TestADragInEachDialect(t *testing.T) {
	path := []motion.Point{{}, {X: 1e-5, Y: -1e-5}, {X: 12.3456, Y: -1e-9}}
	drag := func(dialect gcode.Dialect, on, off string) []string {
		config := motion.Config{DragSpeedMMS: 100, GrabSeconds: 0.15, ReleaseSeconds: 0.05, MagnetOn: []string{on}, MagnetOff: []string{off}}
		return gcode.NewWriter(dialect, config).Drag(path)
	}
	assert.Equal(t, []string{"G1 F6000", "M8", "G4 P0.15", "G1 X12.346 Y0", "M9", "G4 P0.05"}, drag(gcode.GRBL, "M8", "M9"))
	assert.Equal(t, []string{"G1 F6000", "G4 P0", "M64 P0", "G4 P0.15", "G1 X12.346 Y0", "G4 P0", "M65 P0", "G4 P0.05"},
		drag(gcode.GRBL, "M64 P0", "M65 P0"), "an output that does not wait for motion needs barriers")
	assert.Equal(t, []string{"G1 F6000", "M400", "M106", "G4 P250", "G1 X12.346 Y0", "M400", "M107", "G4 P150"}, drag(gcode.Marlin, "M106", "M107"))
}
