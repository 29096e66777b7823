package tomlfile

import (
	"fmt"
	"slices"
	"strings"
)

// Form is a key as it should be written, for an error to show.
type Form = struct{ Header, Key, Value string }

// Forms lists those of one kind of file.
type Forms []Form

func tableOf(f Form) string { return strings.Trim(f.Header, "[]") }

// hint shows the form that was most likely meant by a key, such as "board.square" or "engine", or else nothing.
func (all Forms) hint(path string) string {
	parts := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return strings.ContainsRune(". :[]", r) })
	if len(parts) == 0 {
		return ""
	}
	table, key := parts[0], parts[len(parts)-1]
	for _, fits := range []func(Form) bool{
		func(f Form) bool { return tableOf(f) == table && f.Key == key },
		func(f Form) bool { return tableOf(f) == table && strings.HasPrefix(f.Key, key+"_") }, // its unit is left off
		func(f Form) bool { return f.Key == key },                                             // it is in the wrong table
		func(f Form) bool { return tableOf(f) == key || tableOf(f)+"s" == key },
	} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return fmt.Sprintf(" (under %s, as in %s = %s)", all[i].Header, all[i].Key, all[i].Value)
		}
	}
	return ""
}

// hintForLine is hint for the last of a file's lines, which may not be TOML at all.
func (all Forms) hintForLine(lines []string) string {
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
