package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func TestEveryPresetLoadsAndSurvivesInit(t *testing.T) {
	for _, name := range config.Presets {
		preset, err := config.Load(t.TempDir(), name)
		require.NoError(t, err)
		text, err := config.Draft{Preset: name, Home: true}.Text()
		require.NoError(t, err)
		written, err := config.Parse(text, name)
		require.NoError(t, err)
		assert.Equal(t, preset, written)
	}
}

// The file stays as it is for good: every later release must read it whole.
func TestVersion1(t *testing.T) {
	dir, err := filepath.Abs("testdata")
	require.NoError(t, err)
	c, err := config.Load(dir, "version1.toml")
	require.NoError(t, err)
	assert.Equal(t, config.Backend{
		Name: filepath.Join(dir, "bin", "mine"), Port: "/dev/ttyUSB0", Baud: 250000, Home: true, RehomeDrags: 50, TimeoutFactor: 2,
		TimeScale: new(10.0), Options: map[string]string{"pin": "17"},
	}, c.Backend)
	assert.Equal(t, config.Magnet{On: []string{"M3 S900", "G4 P0.2"}, Off: []string{"M5"}}, c.Magnet)
	assert.InDelta(t, 12, c.Machine.Magnet.MaxOnSeconds, 0)
	assert.Equal(t, config.Service{AssumeStart: true, IdleMinutes: 5, ViewAddress: "off"}, c.Service)
	assert.Equal(t, "builtin", c.Engine.Command)
	assert.Len(t, c.Machine.Slots, 32)
	assert.InDelta(t, 3, c.Machine.Magnet.LagMM, 0)
}

func TestDefectsAreNamed(t *testing.T) {
	lanes, _ := config.PresetText("lanes")
	for _, c := range [][3]string{
		{"square_mm", "squares_mm", "unknown key board.squares_mm"},
		{"square_mm = 50.0", `square_mm = "50"`, "board.square_mm"},
		{"square_mm = 50.0", "square_mm = nan", "board.square_mm"},
		{"square_mm = 50.0", "", "board.square_mm"},
		{"square_mm = 50.0", "square_mm = 50,0", "line 5"},
		{"[board]", "version = 2\n[board]", "version 2"},
		{"[525.0, 25.0]", "[75.0, 35.0]", "overlaps slot"},
		{"[525.0, 25.0]", "[480.0, 25.0]", "overlaps square h1"},
		{"[600.0, 400.0]", "[600.0, 360.0]", "square a8 at (125.0, 375.0) is out of reach"},
		{"[25.0, 375.0]", "[30.0, 375.0]", "is not on a slot"},
		{`"M9"`, `"M8"`, "the same command"},
		{`"M8"`, `"M8 (on!)"`, "magnet.on"},
	} {
		require.Contains(t, string(lanes), c[0])
		_, err := config.Parse([]byte(strings.Replace(string(lanes), c[0], c[1], 1)), "test.toml")
		require.ErrorContains(t, err, c[2])
	}
}

func TestTheHomesFileComesBeforeThePreset(t *testing.T) {
	home := t.TempDir()
	c, err := config.Load(home, "")
	require.NoError(t, err)
	assert.Equal(t, "lanes", c.Source)

	text, _ := config.PresetText("compact")
	require.NoError(t, os.WriteFile(config.DefaultPath(home), []byte("\ufeff"+strings.NewReplacer("\n", "\r\n", "= ", "=\u00a0").Replace(string(text))), 0o600))
	c, err = config.Load(home, "")
	require.NoError(t, err)
	assert.InDelta(t, 38.1, c.Machine.SquareMM, 0)
}
