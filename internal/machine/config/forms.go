package config

import (
	"fmt"
	"slices"
	"strings"
)

// form is a key as it should be written, for an error to show.
type form struct{ header, key, value string }

type forms []form

var machineForms = forms{
	{"[board]", "square_mm", "50"},
	{"[board]", "a1_mm", "[125, 25]"},
	{"[pieces]", "base_mm", "22"},
	{"[pieces]", "clearance_mm", "1.5"},
	{"[pieces]", "hand_error_mm", "5"},
	{"[[storage]]", "first_mm", "[25, 25]"},
	{"[[storage]]", "columns", "2"},
	{"[[storage]]", "rows", "8"},
	{"[[storage]]", "pitch_mm", "[50, 50]"},
	{"[[storage]]", "colour", `"white"`},
	{"[[bin]]", "from_mm", "[4, 25]"},
	{"[[bin]]", "to_mm", "[4, 375]"},
	{"[[spare]]", "piece", `"Q"`},
	{"[[spare]]", "at_mm", "[25, 375]"},
	{"[gantry]", "min_mm", "[0, 0]"},
	{"[gantry]", "max_mm", "[600, 400]"},
	{"[gantry]", "speed_mm_s", "250"},
	{"[gantry]", "drag_speed_mm_s", "150"},
	{"[gantry]", "acceleration_mm_s2", "700"},
	{"[gantry]", "drag_acceleration_mm_s2", "400"},
	{"[gantry]", "junction_deviation_mm", "0.05"},
	{"[gantry]", "kinematics", `"corexy"`},
	{"[gantry]", "stops_at_corners", "true"},
	{"[magnet]", "on", `"M8"`},
	{"[magnet]", "off", `"M9"`},
	{"[magnet]", "grab_ms", "100"},
	{"[magnet]", "release_ms", "100"},
	{"[magnet]", "lag_mm", "2.5"},
	{"[magnet]", "keep_out_mm", "30"},
	{"[magnet]", "max_on_s", "30"},
	{"[backend]", "name", `"grbl"`},
	{"[backend]", "port", `"/dev/ttyUSB0"`},
	{"[backend]", "baud", "115200"},
	{"[backend]", "home", "false"},
	{"[sensors]", "name", `"lines"`},
	{"[sensors]", "port", `"/dev/ttyACM0"`},
	{"[sensors]", "baud", "9600"},
	{"[engine]", "path", `"stockfish"`},
	{"[engine]", "limit", `"nodes 1"`},
	{"[game]", "level", "3"},
	{"[lichess]", "url", `"https://lichess.org"`},
	{"[service]", "assume_start", "true"},
	{"[service]", "view", `"127.0.0.1:8064"`},
}

func (f form) table() string { return strings.Trim(f.header, "[]") }

// hint shows the form that was most likely meant by a key, such as "board.square" or "engine", or else nothing.
func (all forms) hint(path string) string {
	parts := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return strings.ContainsRune(". :[]", r) })
	if len(parts) == 0 {
		return ""
	}
	table, key := parts[0], parts[len(parts)-1]
	for _, fits := range []func(form) bool{
		func(f form) bool { return f.table() == table && f.key == key },
		func(f form) bool { return f.table() == table && strings.HasPrefix(f.key, key+"_") }, // its unit is left off
		func(f form) bool { return f.key == key },                                            // it is in the wrong table
		func(f form) bool { return f.table() == key || f.table()+"s" == key },
	} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return fmt.Sprintf(" (under %s, as in %s = %s)", all[i].header, all[i].key, all[i].value)
		}
	}
	return ""
}

// hintForLine is hint for the last of a file's lines, which may not be TOML at all.
func (all forms) hintForLine(lines []string) string {
	keyOf := func(line string) string {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("=:[]# \t\r", r) })
		return append(words, "")[0]
	}
	key := keyOf(lines[len(lines)-1])
	for _, line := range slices.Backward(lines) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			return all.hint(keyOf(line) + "." + key)
		}
	}
	return all.hint(key)
}
