package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

// reader turns the file's values into typed ones, and keeps the first error so that its callers read like tables.
type reader struct{ err error }

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) wrong(key string, value any, wanted string) {
	wanted += machineForms.hint(key)
	switch value.(type) {
	case nil:
		r.fail("%s is missing: it must be %s", key, wanted)
	case string:
		r.fail("%s is the text %.40q: it must be %s", key, value, wanted)
	default:
		r.fail("%s is %.40s: it must be %s", key, fmt.Sprint(value), wanted)
	}
}

func or(value, fallback any) any {
	if value == nil {
		return fallback
	}
	return value
}

func asNumber(value any, low, high float64) (float64, bool) {
	n, ok := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		n, ok = float64(whole), true
	}
	return n, ok && n >= low && n <= high
}

func (r *reader) number(key string, value any, low, high float64) float64 {
	n, ok := asNumber(value, low, high)
	if !ok {
		r.wrong(key, value, fmt.Sprintf("a number from %.10g to %.10g", low, high))
		return low
	}
	return n
}

func (r *reader) whole(key string, value any, low, high int) int {
	n, ok := asNumber(value, float64(low), float64(high))
	if !ok || n != math.Trunc(n) {
		r.wrong(key, value, fmt.Sprintf("a whole number from %d to %d", low, high))
		return low
	}
	return int(n)
}

func (r *reader) point(key string, value any) physical.Point {
	if pair, _ := value.([]any); len(pair) == 2 {
		x, xOK := asNumber(pair[0], -maxMM, maxMM)
		y, yOK := asNumber(pair[1], -maxMM, maxMM)
		if xOK && yOK {
			return physical.Point{X: x, Y: y}
		}
	}
	r.wrong(key, value, "two numbers, [x, y], in millimetres")
	return physical.Point{}
}

// text reads a name, a path or an address, which messages may then quote as it is.
func (r *reader) text(key string, value any) string {
	const maxTextBytes = 4096
	text := r.lines(key, value)
	if len(text) > maxTextBytes {
		r.fail("%s is over the limit of %d bytes", key, maxTextBytes)
	} else if textfile.Printable(text) != text {
		r.wrong(key, value, "on one line, with no control characters; write a Windows path in single quotes")
	}
	return text
}

func (r *reader) lines(key string, value any) string {
	text, ok := value.(string)
	if !ok {
		r.wrong(key, value, "text in quotes")
	}
	return strings.TrimSpace(text)
}

// optionText writes a value for another program, which may read a number only as plain digits.
func optionText(value any) string {
	if n, ok := value.(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func (r *reader) flag(key string, value any) bool {
	flag, ok := value.(bool)
	if !ok {
		r.wrong(key, value, "true or false")
	}
	return flag
}

// commands reads G-code given as one string, of one line or several, or as a list of strings.
func (r *reader) commands(key string, value any) []string {
	const maxLineBytes = 70 // GRBL holds 79 characters, and Marlin adds a number and a checksum to at most 96
	parts, ok := value.([]any)
	if !ok {
		parts = []any{value}
	}
	var lines []string
	for _, part := range parts {
		for line := range strings.Lines(r.lines(key, part)) {
			line = strings.TrimSpace(line)
			if len(line) > maxLineBytes || strings.ContainsFunc(line, unsafeInGCode) {
				r.fail("%s holds %.80q: a command is plain ASCII of at most %d characters, with no comment and none of ? ! ~ * $",
					key, line, maxLineBytes)
			}
			if line != "" {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		r.fail("%s holds no command", key)
	}
	return lines
}

// unsafeInGCode reports the bytes that a controller acts on at once, that start a comment or a checksum, or that
// would write a setting at every drag.
func unsafeInGCode(r rune) bool { return r < ' ' || r >= '~' || strings.ContainsRune("?!*$;()", r) }
