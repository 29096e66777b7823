package tomlfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Table is a value whose keys are known beforehand. One that is not given has none.
type Table struct {
	Value
	prefix string // of its keys' names, such as "board." or "storage 2: "
	asked  []string
}

// Table reads a table.
func (v Value) Table() *Table { return v.open(v.Name + ".") }

// Tables reads a list of tables, or a lone one.
func (v Value) Tables() (tables []*Table) {
	for i, item := range v.Items() {
		tables = append(tables, item.open(fmt.Sprintf("%s %d: ", v.Name, i+1)))
	}
	return tables
}

func (v Value) open(prefix string) *Table {
	t := &Table{Value: v, prefix: prefix}
	v.tables = append(v.tables, t)
	return t
}

// Key returns the value of a key, which the file may write in either case.
func (t *Table) Key(name string) Value {
	t.asked = append(t.asked, name)
	v := Value{decoder: t.decoder, Name: t.prefix + name}
	values, _ := t.Raw.(map[string]any)
	for key, raw := range values {
		if strings.ToLower(key) != name {
			continue
		}
		if v.Given() {
			raw = v.join(v.Raw, raw)
		}
		v.Raw = raw
	}
	return v
}

// join makes one table of two whose names differ in their capitals, if they share no key but those of tables.
func (v Value) join(one, other any) map[string]any {
	first, _ := one.(map[string]any)
	second, _ := other.(map[string]any)
	if first == nil || second == nil {
		v.Fail("%s is given twice, with different capitals", v.Name)
	}
	joined := map[string]any{}
	maps.Copy(joined, first)
	for key, raw := range second {
		if earlier, shared := first[key]; shared {
			raw = v.join(earlier, raw)
		}
		joined[key] = raw
	}
	return joined
}

// checkTables names a table that is something else, or the keys that nobody asked for.
func (d *decoder) checkTables(text []byte) error {
	const maxNamedKeys = 5
	unknown := map[string]string{} // the advice for each
	for _, t := range d.tables {
		values, ok := t.Raw.(map[string]any)
		if !ok && t.Given() {
			return fmt.Errorf("line %d: %w", lineOf(t.Name, text), t.wrong("a table"))
		}
		for key := range values {
			switch path := strings.TrimPrefix(t.Name+"."+key, "."); {
			case slices.Contains(t.asked, strings.ToLower(key)):
			case strings.Contains(t.Name, "."): // a table within a table is small enough to list
				unknown[path] = fmt.Sprintf(": %s takes %s", t.Name, strings.Join(t.asked, ", "))
			default:
				unknown[path] = d.forms.hint(path)
			}
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	var named []string
	for _, path := range slices.Sorted(maps.Keys(unknown))[:min(len(unknown), maxNamedKeys)] {
		named = append(named, fmt.Sprintf("line %d: unknown key %s%s", lineOf(path, text), quotedIfOdd(path), unknown[path]))
	}
	if more := len(unknown) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(named, "; "))
}

// lineOf returns the first line that names a dotted key, or that begins a value which holds it.
func lineOf(key string, text []byte) int {
	var parser unstable.Parser
	var table string
	key = strings.ToLower(key) + "."
	for parser.Reset(text); parser.NextExpression(); {
		node, path := parser.Expression(), ""
		var at unstable.Range
		for parts := node.Key(); parts.Next(); {
			path, at = path+strings.ToLower(string(parts.Node().Data))+".", parts.Node().Raw
		}
		if node.Kind == unstable.KeyValue {
			path = table + path
		} else {
			table = path
		}
		if strings.HasPrefix(path, key) || node.Kind == unstable.KeyValue && strings.HasPrefix(key, path) {
			return parser.Shape(at).Start.Line
		}
	}
	return 1
}

// quotedIfOdd shows a character that cannot be seen, which may be all that is wrong with a key.
func quotedIfOdd(key string) string {
	if quoted := fmt.Sprintf("%.60q", key); quoted != `"`+key+`"` {
		return quoted
	}
	return key
}
