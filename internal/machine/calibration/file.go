package calibration

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

const version = 1

// Path returns where the calibration is kept in a home directory.
func Path(home string) string { return filepath.Join(home, "calibration.toml") }

// Load returns the map for a machine, with its tuning in force. A simulator is never calibrated or tuned.
func Load(home string, c *config.Config) (Map, error) {
	if c.Backend.Simulated() {
		return None(c.Machine), nil
	}
	mapped, err := loadCalibration(home, c)
	if err != nil {
		return Map{}, err
	}
	mapped.Tuning.ReachMM, mapped.Untuned.ReachMM = c.Sensors.ReachMM, c.Sensors.ReachMM
	if mapped, err = mapped.loadTuning(home); err != nil {
		return Map{}, fmt.Errorf("%s: %w; run `lodestone tune --undo`", TuningPath(home), err)
	}
	return mapped, nil
}

func loadCalibration(home string, c *config.Config) (Map, error) {
	if _, err := os.Lstat(Path(home)); errors.Is(err, fs.ErrNotExist) {
		return None(c.Machine), nil
	}
	points, err := read(Path(home))
	var mapped Map
	if err == nil {
		mapped, err = New(c.Machine, points)
	}
	if err != nil {
		return Map{}, fmt.Errorf("%s: %w; run `lodestone calibrate`, or delete the file", Path(home), err)
	}
	return mapped, nil
}

func read(path string) (p Points, err error) {
	var file struct {
		Version int       `toml:"version"`
		A1      []float64 `toml:"a1_mm"`
		H1      []float64 `toml:"h1_mm"`
		A8      []float64 `toml:"a8_mm"`
		Start   []float64 `toml:"start_mm"`
	}
	err = config.ReadTOML(path, &file)
	err = checkVersion(file.Version, version, err)
	point := func(key string, pair []float64) physical.Point {
		p, ok := pointOf(pair)
		if !ok && err == nil {
			err = fmt.Errorf("%s must be two numbers, [x, y]", key)
		}
		return p
	}
	p = Points{point("a1_mm", file.A1), point("h1_mm", file.H1), point("a8_mm", file.A8), point("start_mm", file.Start)}
	return p, err
}

// Save records the points, in place of any earlier ones.
func Save(home string, p Points) error {
	return atomicfile.Write(Path(home), fmt.Appendf(nil, `# Written by "lodestone calibrate", in the controller's millimetres. Delete this file to undo it.
version = %d
a1_mm = %s
h1_mm = %s
a8_mm = %s
start_mm = %s # where the head stands once the controller is open
`, version, pair(p.A1), pair(p.H1), pair(p.A8), pair(p.Start)))
}

// checkVersion puts a newer version before the error of reading the file, which it explains.
func checkVersion(found, wanted int, readErr error) error {
	switch {
	case found > wanted:
		return fmt.Errorf("it is of version %d, and this Lodestone reads version %d", found, wanted)
	case readErr == nil && found != wanted:
		return fmt.Errorf("it must say version = %d", wanted)
	}
	return readErr
}

func pointOf(pair []float64) (p physical.Point, ok bool) {
	if len(pair) != 2 || !(math.Abs(pair[0])+math.Abs(pair[1]) < math.Inf(1)) {
		return p, false
	}
	return physical.Point{X: pair[0], Y: pair[1]}, true
}

func pair(p physical.Point) string { return fmt.Sprintf("[%.3f, %.3f]", p.X, p.Y) }
