package calibration

// Each stored measurement has beside it the value that it replaced, and holds only while the machine file or the
// calibration still has that value. So an owner's later edit always wins.

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

const tuningVersion = 1

// TuningPath returns where the tuning is kept in a home directory.
func TuningPath(home string) string { return filepath.Join(home, "tuning.toml") }

type tuningFile struct {
	Version int `toml:"version"`
	Corners *struct {
		Measured [][]float64 `toml:"measured"`
		Replaces [][]float64 `toml:"replaces"`
	} `toml:"corners_mm"`
	Figures map[string]struct {
		Measured *float64 `toml:"measured"`
		Replaces *float64 `toml:"replaces"`
	} `toml:"figures"`
}

// SaveTuning records the tuning that is in force, in place of any earlier one.
func (c Map) SaveTuning(home string) error {
	text := fmt.Appendf(nil, "# Measured by Lodestone. \"lodestone tune --undo\" goes back to the machine file's figures.\nversion = %d\n", tuningVersion)
	if c.Tuning.Corners != c.Untuned.Corners {
		list := func(p [3]physical.Point) string {
			return fmt.Sprintf("[%s, %s, %s]", pair(p[0]), pair(p[1]), pair(p[2]))
		}
		text = fmt.Appendf(text, "\n[corners_mm] # a1, h1 and a8, in the controller's millimetres\nmeasured = %s\nreplaces = %s\n",
			list(c.Tuning.Corners), list(c.Untuned.Corners))
	}
	text = append(text, "\n[figures]\n"...)
	for _, change := range c.Untuned.ChangesTo(c.Tuning) {
		text = fmt.Appendf(text, "%q = { measured = %g, replaces = %g }\n", change.Key, change.New, change.Old)
	}
	return atomicfile.Write(TuningPath(home), text)
}

// loadTuning puts a home's tuning in force, if it has one.
func (c Map) loadTuning(home string) (Map, error) {
	if _, err := os.Lstat(TuningPath(home)); errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	var file tuningFile
	err := config.ReadTOML(TuningPath(home), &file)
	if err := checkVersion(file.Version, tuningVersion, err); err != nil {
		return c, err
	}
	t, outdated, err := file.over(c.Untuned)
	if err != nil {
		return c, err
	}
	c, err = c.With(t)
	c.Outdated = outdated
	return c, err
}

// over returns a tuning with the file's measurements, and names those that no longer hold.
func (f tuningFile) over(t Tuning) (_ Tuning, outdated []string, err error) {
	const roundingMM = 0.01
	if f.Corners != nil {
		measured, measuredOK := threePoints(f.Corners.Measured)
		replaces, replacesOK := threePoints(f.Corners.Replaces)
		switch {
		case !measuredOK || !replacesOK:
			return t, nil, errors.New("corners_mm.measured and corners_mm.replaces must each be three points, [x, y]")
		case t.ShiftMM(Tuning{Corners: replaces}) < roundingMM:
			t.Corners = measured
		default:
			outdated = append(outdated, "the places of the squares")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.Figures)) {
		i := slices.IndexFunc(figures, func(f figure) bool { return f.key == key })
		if i < 0 {
			return t, nil, fmt.Errorf("%.60q is not a figure that can be tuned", key)
		}
		switch known, stored := figures[i], f.Figures[key]; {
		case stored.Measured == nil || stored.Replaces == nil || !(*stored.Measured >= known.low && *stored.Measured <= known.high):
			return t, nil, fmt.Errorf("%s needs replaces, and measured from %g to %g", key, known.low, known.high)
		case *stored.Replaces == *known.of(&t):
			*known.of(&t) = *stored.Measured
		default:
			outdated = append(outdated, key)
		}
	}
	return t, outdated, nil
}

func threePoints(pairs [][]float64) (points [3]physical.Point, ok bool) {
	ok = len(pairs) == len(points)
	for i := 0; ok && i < len(points); i++ {
		points[i], ok = pointOf(pairs[i])
	}
	return points, ok
}
