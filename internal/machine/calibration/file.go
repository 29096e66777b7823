package calibration

import (
	"fmt"
	"path/filepath"

	"lodestone/internal/machine/config"
	"lodestone/internal/machine/tomlfile"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

var format = tomlfile.Format{Version: 1}

// Path returns where the calibration is kept in a home directory.
func Path(home string) string { return filepath.Join(home, "calibration.toml") }

// Load returns the map for a machine, with its tuning in force. A simulator is never calibrated or tuned.
func Load(home string, c *config.Config) (Map, error) {
	if c.Backend.Simulated() {
		return None(c.Machine), nil
	}
	mapped, err := loadCalibration(Path(home), c.Machine)
	if err != nil {
		return Map{}, fmt.Errorf("%s: %w; run `lodestone calibrate`, or delete the file", Path(home), err)
	}
	mapped.Tuning.ReachMM, mapped.Untuned.ReachMM = c.Sensors.ReachMM, c.Sensors.ReachMM
	if mapped, err = mapped.loadTuning(home); err != nil {
		return Map{}, fmt.Errorf("%s: %w; run `lodestone tune --undo`", TuningPath(home), err)
	}
	return mapped, nil
}

func loadCalibration(path string, m *physical.Machine) (Map, error) {
	var points *Points
	err := format.Load(path, func(file *tomlfile.Table) {
		points = &Points{file.Key("a1_mm").Point(), file.Key("h1_mm").Point(), file.Key("a8_mm").Point(), file.Key("start_mm").Point()}
	})
	if err != nil || points == nil {
		return None(m), err
	}
	return New(m, *points)
}

// Save records the points, in place of any earlier ones.
func Save(home string, p Points) error {
	return atomicfile.Write(Path(home), fmt.Appendf(nil, `# Written by "lodestone calibrate", in the controller's millimetres. Delete this file to undo it.
version = %d
a1_mm = %s
h1_mm = %s
a8_mm = %s
start_mm = %s # where the head stands once the controller is open
`, format.Version, pair(p.A1), pair(p.H1), pair(p.A8), pair(p.Start)))
}

func pair(p physical.Point) string { return fmt.Sprintf("[%.3f, %.3f]", p.X, p.Y) }
