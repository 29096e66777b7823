package tomlfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

// MaxMM bounds each coordinate of a point.
const MaxMM = 100_000

// Value is what a file gives for a key. A method that finds the wrong kind, or none, makes the file an error, and
// returns something harmless.
type Value struct {
	*decoder
	Name string // as messages call it
	Raw  any    // nil if it is not given
}

// Given reports whether the file has the key.
func (v Value) Given() bool { return v.Raw != nil }

// Or supplies a default.
func (v Value) Or(fallback any) Value {
	if whole, isInt := fallback.(int); isInt {
		fallback = int64(whole) // as TOML gives it
	}
	if !v.Given() {
		v.Raw = fallback
	}
	return v
}

// MustBe fails, and says what was wanted.
func (v Value) MustBe(wanted string) { v.Fail("%w", v.wrong(wanted)) }

func (v Value) wrong(wanted string) error {
	return fmt.Errorf("%s is %s: it must be %s%s", v.Name, describe(v.Raw), wanted, v.forms.hint(v.Name))
}

func describe(raw any) string {
	switch raw := raw.(type) {
	case nil:
		return "missing"
	case string:
		return fmt.Sprintf("the text %.40q", raw)
	case map[string]any:
		return "a table"
	case []any:
		if slices.ContainsFunc(raw, isTable) {
			return "a list of tables"
		}
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(raw))
}

func isTable(raw any) bool {
	_, ok := raw.(map[string]any)
	return ok
}

// Within returns the value if it is a number in a range. It never fails.
func (v Value) Within(low, high float64) (float64, bool) {
	n, ok := v.Raw.(float64)
	if whole, isWhole := v.Raw.(int64); isWhole {
		n, ok = float64(whole), true
	}
	return n, ok && n >= low && n <= high
}

// Number reads a number in a range.
func (v Value) Number(low, high float64) float64 {
	n, ok := v.Within(low, high)
	if !ok {
		v.MustBe(fmt.Sprintf("a number from %.10g to %.10g", low, high))
		return low
	}
	return n
}

// Whole reads a whole number in a range.
func (v Value) Whole(low, high int) int {
	n, ok := v.Within(float64(low), float64(high))
	if !ok || n != math.Trunc(n) {
		v.MustBe(fmt.Sprintf("a whole number from %d to %d", low, high))
		return low
	}
	return int(n)
}

// Point reads [x, y].
func (v Value) Point() physical.Point {
	if pair := v.Items(); len(pair) == 2 {
		x, xOK := pair[0].Within(-MaxMM, MaxMM)
		y, yOK := pair[1].Within(-MaxMM, MaxMM)
		if xOK && yOK {
			return physical.Point{X: x, Y: y}
		}
	}
	v.MustBe("two numbers, [x, y], in millimetres")
	return physical.Point{}
}

// Flag reads true or false.
func (v Value) Flag() bool {
	flag, ok := v.Raw.(bool)
	if !ok {
		v.MustBe("true or false")
	}
	return flag
}

// Text reads a name, a path or an address, which messages may then quote as it is.
func (v Value) Text() string {
	const maxTextBytes = 4096
	text := v.Lines()
	if len(text) > maxTextBytes {
		v.Fail("%s is over the limit of %d bytes", v.Name, maxTextBytes)
	} else if textfile.Printable(text) != text {
		v.MustBe("on one line, with no control characters; write a Windows path in single quotes")
	}
	return text
}

// Lines reads any text.
func (v Value) Lines() string {
	text, ok := v.Raw.(string)
	if !ok {
		v.MustBe("text in quotes")
	}
	return strings.TrimSpace(text)
}

// OneOf reads one of a few words, in either case.
func (v Value) OneOf(words ...string) string {
	text, _ := v.Raw.(string)
	word, last := strings.ToLower(strings.TrimSpace(text)), len(words)-1
	if !slices.Contains(words, word) {
		v.MustBe(fmt.Sprintf(`"%s" or %q`, strings.Join(words[:last], `", "`), words[last]))
	}
	return word
}

// Items returns the items of a list. Any other value is a list of one.
func (v Value) Items() (items []Value) {
	list, ok := v.Raw.([]any)
	if !ok && v.Given() {
		return []Value{v}
	}
	for _, raw := range list {
		items = append(items, Value{v.decoder, v.Name, raw})
	}
	return items
}

// Entries reads a table that may hold any keys, or be left out.
func (v Value) Entries() map[string]Value {
	table, ok := v.Raw.(map[string]any)
	if !ok && v.Given() {
		v.MustBe("a table of names and values")
	}
	entries := map[string]Value{}
	for name, raw := range table {
		entries[name] = Value{v.decoder, quotedIfOdd(v.Name + "." + name), raw}
	}
	return entries
}
