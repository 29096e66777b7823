package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Draft is what a user says about a new machine.
type Draft struct {
	Preset              string
	SquareMM, BaseMM    float64 // in place of a preset
	Storage             string  // with them: "sides" if empty, "ends" or "bin"
	Backend, Port       string
	Home                bool
	MagnetOn, MagnetOff string

	SpeedMMS, DragSpeedMMS, AccelerationMMS2 float64 // 0 leaves the preset's, or a cautious one
	Kinematics                               string
}

// remarks explains each key of a new file.
var remarks = map[string]string{
	"a1_mm":                 "centre of a1",
	"base_mm":               "diameters: one number, or one for each kind",
	"clearance_mm":          "least gap between a moving base and any other",
	"[[storage]]":           "a grid of slots for pieces that are off the board",
	"[[bin]]":               "takes the pieces for which there is no slot",
	"first_mm":              "centre of its first slot",
	"[[spare]]":             "a piece beyond the standard 32, and the slot it starts on",
	"kinematics":            `"cartesian", or "corexy", also for an H-bot`,
	"from_mm":               "the ends of a line on which a piece that is let go is gone",
	"min_mm":                "the corners of the head's travel",
	"speed_mm_s":            "per axis, with the magnet off",
	"drag_speed_mm_s":       "along the path, with a piece",
	"acceleration_mm_s2":    "per axis",
	"junction_deviation_mm": "as in the controller: GRBL's $11, or Marlin's M205 J",
	"on":                    "G-code; a list of lines works too",
	"grab_ms":               "the wait after switching on",
	"release_ms":            "the wait after switching off",
}

// Text returns a commented machine file. It has not been checked.
func (d Draft) Text() ([]byte, error) {
	geometry, err := d.geometry()
	if err != nil {
		return nil, err
	}
	chosen := d.chosen()
	var text strings.Builder
	fmt.Fprintf(&text, "# A Lodestone machine. docs/machine.md explains every key, and `lodestone doctor` checks them.\nversion = %d\n\n", format.Version)
	for line := range strings.Lines(geometry) {
		line = strings.TrimRight(line, "\r\n")
		key, _, _ := strings.Cut(line, " ")
		if value, ok := chosen[key]; ok {
			line = key + " = " + value
		}
		if key == "[gantry]" && !strings.Contains(geometry, "\nkinematics") {
			line += "\nkinematics = " + cmp.Or(chosen["kinematics"], `"cartesian"`) + " # " + remarks["kinematics"]
		}
		if remark := remarks[key]; remark != "" && !strings.Contains(line, "#") {
			line += " # " + remark
		}
		text.WriteString(line + "\n")
	}
	fmt.Fprintf(&text, `# max_on_s = 30 # the longest that the coil may stay on; a longer drag rests on its way
# lag_mm = 0 # how far a piece trails the magnet

[backend]
name = %q # sim, grbl, marlin, sketch, or a plugin's name or path
port = %q # one that "lodestone ports" lists, or "tcp://host:port"
home = %t # false: the head stands at (0, 0) when the port is opened
# baud = 115200

[engine]
# path = "stockfish" # or "gnuchess --uci", or "builtin"

[service]
# assume_start = true # if you always put the pieces back by hand before switching on
`, cmp.Or(d.Backend, Simulator), d.Port, d.Home)
	return []byte(text.String()), nil
}

// chosen returns the values that replace the geometry's, as TOML by key.
func (d Draft) chosen() map[string]string {
	usual := map[string][2]string{"marlin": {"M106 S255", "M107"}, Sketch: {"on", "off"}}[d.Backend]
	values := map[string]string{}
	for key, text := range map[string]string{"on": cmp.Or(d.MagnetOn, usual[0]), "off": cmp.Or(d.MagnetOff, usual[1]), "kinematics": d.Kinematics} {
		if text != "" {
			values[key] = strconv.Quote(text)
		}
	}
	// A piece is dragged at 60% of the top speed unless that is given too.
	for key, n := range map[string]float64{
		"speed_mm_s": d.SpeedMMS, "drag_speed_mm_s": cmp.Or(d.DragSpeedMMS, math.Ceil(d.SpeedMMS*3/5)), "acceleration_mm_s2": d.AccelerationMMS2,
	} {
		if n != 0 {
			values[key] = strings.ToLower(optionText(n))
		}
	}
	return values
}

func (d Draft) geometry() (string, error) {
	switch measured := d.SquareMM != 0 || d.BaseMM != 0 || cmp.Or(d.Storage, "sides") != "sides"; {
	case !measured:
		if text, ok := PresetText(cmp.Or(d.Preset, Presets[0])); ok {
			return string(text), nil
		}
		return "", fmt.Errorf("there is no preset %q, only %s", d.Preset, strings.Join(Presets, ", "))
	case d.Preset != "":
		return "", errors.New("give either a preset or measurements, not both")
	case !(d.SquareMM > 0 && d.BaseMM > 0):
		return "", errors.New("give both the side of a square and the widest base, as in --square-mm 50 --base-mm 22")
	}
	a1, corner, storage := d.table()
	return fmt.Sprintf(`# The storage and the travel are worked out from the squares. Correct them and the speeds to your own.

[board]
square_mm = %g
a1_mm = %s

[pieces]
base_mm = %g
clearance_mm = 1.5

%s
[gantry]
min_mm = [0, 0]
max_mm = %s
speed_mm_s = 100
drag_speed_mm_s = 60
acceleration_mm_s2 = 300
junction_deviation_mm = 0.05

[magnet]
on = "M8"
off = "M9"
grab_ms = 150
release_ms = 150
`, d.SquareMM, a1, d.BaseMM, storage, corner), nil
}

// table lays the squares and the storage out. It returns a1, the far corner of the travel, and the storage's tables.
func (d Draft) table() (a1, corner, storage string) {
	at := func(files, ranks float64) string {
		round := func(squares float64) float64 { return math.Round(squares*d.SquareMM*1000) / 1000 }
		return fmt.Sprintf("[%g, %g]", round(files), round(ranks))
	}
	slots := func(first string, columns, rows int) string {
		return fmt.Sprintf("[[storage]]\nfirst_mm = %s\ncolumns = %d\nrows = %d\npitch_mm = %s\n", first, columns, rows, at(1, 1))
	}
	switch d.Storage {
	case "ends":
		return at(0.5, 2.5), at(8, 12), slots(at(0.5, 0.5), 8, 2) + "\n" + slots(at(0.5, 10.5), 8, 2)
	case "bin": // beyond a lane in which pieces can pass the a-file
		return at(2, 0.5), at(9.5, 8), fmt.Sprintf("[[bin]]\nfrom_mm = %s\nto_mm = %s\n", at(0.5, 0.5), at(0.5, 7.5))
	}
	return at(2.5, 0.5), at(12, 8), slots(at(0.5, 0.5), 2, 8) + "\n" + slots(at(10.5, 0.5), 2, 8)
}
