package config

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/tomlfile"
)

// Engine says which engine plays, and how. The zero value is Stockfish if it is installed, else the built-in search.
type Engine struct {
	Command string // a program with any arguments, "builtin" or "hand"
	Dir     string // where a relative path starts, if not in the home
	Options []uci.Setting
	Limit   uci.Limits // if it is bounded, it stands in for the limits of every search but an infinite one
}

func readEngine(t *tomlfile.Table, dir string) Engine {
	e := Engine{Command: t.Key("path").Or("").Text(), Dir: dir, Options: readEngineOptions(t.Key("options").Entries())}
	if limit := t.Key("limit"); limit.Given() {
		var ok bool
		if e.Limit, ok = uci.ParseFixedLimit(limit.Text()); !ok {
			limit.MustBe(`such as "nodes 1", "depth 8" or "movetime 500"`)
		}
	}
	return e
}

func readEngineOptions(options map[string]tomlfile.Value) (settings []uci.Setting) {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		option := options[name]
		switch option.Raw.(type) {
		case string, bool, int64:
		case float64:
			if _, finite := option.Within(-math.MaxFloat64, math.MaxFloat64); !finite {
				option.MustBe("a finite number")
			}
		default:
			option.MustBe("text, a number, true or false")
		}
		text := optionText(option.Raw)
		if strings.TrimSpace(name) == "" || strings.ContainsFunc(name+text, unicode.IsControl) {
			option.Fail("%s must have a name and a value on one line; write a Windows path in single quotes", option.Name)
		}
		settings = append(settings, uci.Setting{Name: strings.TrimSpace(name), Value: text, HasValue: true})
	}
	return settings
}
