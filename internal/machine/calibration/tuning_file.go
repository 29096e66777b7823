package calibration

// Each stored measurement has beside it the value that it replaced, and holds only while the machine file or the
// calibration still has that value. So an owner's later edit always wins.

import (
	"fmt"
	"path/filepath"

	"lodestone/internal/machine/tomlfile"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

var tuningFormat = tomlfile.Format{Version: 1}

// TuningPath returns where the tuning is kept in a home directory.
func TuningPath(home string) string { return filepath.Join(home, "tuning.toml") }

// SaveTuning records the tuning that is in force, in place of any earlier one.
func (c Map) SaveTuning(home string) error {
	text := fmt.Appendf(nil, "# Measured by Lodestone. \"lodestone tune --undo\" goes back to the machine file's figures.\nversion = %d\n", tuningFormat.Version)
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
	var tuning *Tuning
	var outdated []string
	err := tuningFormat.Load(TuningPath(home), func(file *tomlfile.Table) {
		tuning = new(c.Untuned)
		outdated = tuning.read(file)
	})
	if err != nil || tuning == nil {
		return c, err
	}
	c, err = c.With(*tuning)
	c.Outdated = outdated
	return c, err
}

// read takes on a file's measurements, and names those that no longer hold.
func (t *Tuning) read(file *tomlfile.Table) (outdated []string) {
	const roundingMM = 0.01
	if corners := file.Key("corners_mm").Table(); corners.Given() {
		measured, replaces := readCorners(corners.Key("measured")), readCorners(corners.Key("replaces"))
		if t.ShiftMM(Tuning{Corners: replaces}) < roundingMM {
			t.Corners = measured
		} else {
			outdated = append(outdated, "the places of the squares")
		}
	}
	stored := file.Key("figures").Table()
	for _, f := range figures {
		entry := stored.Key(f.key).Table()
		if !entry.Given() {
			continue
		}
		measured, replaces := entry.Key("measured").Number(f.low, f.high), entry.Key("replaces").Number(0, f.high)
		if replaces == *f.of(t) {
			*f.of(t) = measured
		} else {
			outdated = append(outdated, f.key)
		}
	}
	return outdated
}

func readCorners(v tomlfile.Value) (corners [3]physical.Point) {
	points := v.Items()
	if len(points) != len(corners) {
		v.MustBe("three points, [x, y]")
		return corners
	}
	return [3]physical.Point{points[0].Point(), points[1].Point(), points[2].Point()}
}
