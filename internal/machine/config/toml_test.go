package config_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

func lanesWith(text string) (*config.Config, error) {
	lanes, _ := config.PresetText("lanes")
	return config.Parse(append(lanes, text...), "test.toml")
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestErrorsAreShortAndPrintable(t *testing.T) {
	for i, c := range [][2]string{
		{numbered("k%d = 1\n", 20_000), "limit of 2000 keys"},
		{numbered("[t%d]\n", 20_000), "limit of 2000 keys"},
		{"x = {" + numbered("k%d = 1, ", 20_000) + "k = 1}", "limit of 2000 keys"},
		{"x = [" + numbered("%d, ", 20_000) + "]", "10000 values"},
		{strings.Repeat("#\n", 400_000) + numbered("k%d = 1\n", 1000), "10000 lines"},
		{numbered("k%d = 1\n", 100), "and 95 more"},
		{strings.Repeat("a.", 400_000) + "a = 1", "16 deep"},
		{"[" + strings.Repeat("a.", 400_000) + "a]", "16 deep"},
		{strings.Repeat("a.", 400_000), "line"},
		{"x = " + strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000), "nest"},
		{strings.Repeat("k", 800_000) + " = 1", "200 bytes"},
		{"x = 1" + strings.Repeat("0", 800_000) + "z", "line"},
		{`"\u001b[2J\u202e" = 1`, `\x1b[2J\u202e`},
		{"\"\\u001b\" = 1\n\"\\u001b\" = 2\n[engine]\n[engine]", "line"},
		{"x = \u202e\x1b", "line"},
		{"[engine]\npath = [\"\\u001b\\u202e\"]", "engine.path"},
		{"[backend]\nport = \"x\\u001b[2J\"", "backend.port"},
		{"[sensors]\nname = \"x\\u202e\"", "sensors.name"},
		{"[engine]\npath = \"C:\\bin\\fish\"", "single quotes"},
		{"[backend]\nname = '" + strings.Repeat("x", 500_000) + "'", "4096 bytes"},
	} {
		_, err := lanesWith(c[0])
		require.ErrorContains(t, err, c[1], i)
		assert.Less(t, len(err.Error()), 600, i)
		assert.NotRegexp(t, `[\pC]`, err.Error(), i)
	}
}

func TestUnknownKeysAreFoundWhereverTheyStand(t *testing.T) {
	for text, want := range map[string]string{
		"[spare.x]":                              "line 1: unknown key spare.x$",
		"'board.square_mm' = 1":                  "line 1: unknown key board.square_mm ",
		"engine.pth = 1":                         "line 1: unknown key engine.pth$",
		"\nENGINE = {Path = 'x', y = {z = 1}}":   "line 2: unknown key engine.y$",
		"[engin]\npath = 1\n[sensors]\nnam = 1":  "line 1: unknown key engin; line 4: unknown key sensors.nam$",
		"bin = [{x = 1}]\n[[storage]]\ny = 1":    "line 1: unknown key bin.x; line 3: unknown key storage.y$",
		"[backend.options]\na.b = 1\n[[spares]]": "line 3: unknown key spares .under ..spare.., as in piece",
	} {
		_, err := config.Parse([]byte(text), "test.toml")
		require.Error(t, err, text)
		assert.Regexp(t, "toml: "+want, err.Error())
	}
}

func TestAKeyInTwoSpellingsIsRefused(t *testing.T) {
	_, err := lanesWith("[engine]\npath = 'a'\nPath = 'b'")
	assert.ErrorContains(t, err, "engine.path is given twice")
	_, err = lanesWith("[engine]\npath = 'a'\n[Engine]\npath = 'b'")
	assert.ErrorContains(t, err, "engine is given twice")
	_, err = lanesWith("[[Spare]]\npiece = 'R'\nat_mm = [25, 25]")
	assert.ErrorContains(t, err, "spare is given twice")
}

func TestATableInTwoSpellingsIsOne(t *testing.T) {
	c, err := lanesWith("[engine]\npath = 'a'\n[Engine.options]\nHash = 1")
	require.NoError(t, err)
	assert.Equal(t, "a", c.Engine.Command)
	assert.Len(t, c.Engine.Options, 1)

	c, err = lanesWith("[engine.options]\nThreads = 1\n[Engine.options]\nHash = 1")
	require.NoError(t, err)
	assert.Len(t, c.Engine.Options, 2)
}

func TestUnknownKeysDoNotEachCostACopyOfTheFile(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := lanesWith("#" + strings.Repeat("x", 900_000) + "\n" + numbered("k%d = 1\n", 1900))
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, "and 1895 more")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20))
}

func TestTheEngineTable(t *testing.T) {
	c, err := lanesWith(`
[engine]
path = 'lc0 --weights="my net"'
limit = "Nodes 1"
options = { Threads = 1000000.0, "Pawn Value" = 1.5, OwnBook = false, Backend = "blas" }`)
	require.NoError(t, err)
	assert.Equal(t, `lc0 --weights="my net"`, c.Engine.Command)
	assert.Equal(t, "go nodes 1", c.Engine.Limit.String())
	assert.Equal(t, []uci.Setting{
		{Name: "Backend", Value: "blas", HasValue: true}, {Name: "OwnBook", Value: "false", HasValue: true},
		{Name: "Pawn Value", Value: "1.5", HasValue: true}, {Name: "Threads", Value: "1000000", HasValue: true},
	}, c.Engine.Options)

	for _, bad := range []string{
		`limit = "nodes"`, `limit = "nodes 0"`, `limit = "infinite"`, `limit = 1`, `options = 1`, `options.a = [1]`, `options.a = "x\nquit"`,
		`options.a = nan`,
	} {
		_, err := lanesWith("[engine]\n" + bad)
		assert.ErrorContains(t, err, "engine."+bad[:5], bad)
	}
}

func TestAValueOfTheWrongKindIsNotExplainedInGo(t *testing.T) {
	for _, text := range []string{`engine = "stockfish"`, "game = 3", "bin = true", "sensors = [1]", "[[engine]]"} {
		_, err := config.Parse([]byte(text), "test.toml")
		require.ErrorContains(t, err, "line 1", text)
		assert.NotRegexp(t, `struct|config\.|slice|map\[`, err.Error(), text)
	}
}

func TestAVersionIsANumber(t *testing.T) {
	for text, want := range map[string]string{
		`version = "1"`:        `version is the text "1": it must be written as in version = 1`,
		`version = 1.5`:        "version is 1.5",
		"version = 2\nnew = 1": "it is version 2, and this Lodestone reads version 1",
	} {
		_, err := config.Parse([]byte(text), "test.toml")
		assert.ErrorContains(t, err, want)
	}
}
