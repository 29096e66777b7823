package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
)

func drafted(t *testing.T, d config.Draft, changes ...string) (*config.Config, error) {
	t.Helper()
	d.SquareMM, d.BaseMM = 50, 20
	text, err := d.Text()
	require.NoError(t, err)
	return config.Parse([]byte(strings.NewReplacer(changes...).Replace(string(text))), "test.toml")
}

func TestErrorsShowTheRightForm(t *testing.T) {
	for _, c := range [][3]string{
		{"square_mm = 50", "square_mm = 38,1", "under [board], as in square_mm = 50"},
		{"square_mm = 50", "square_mm: 50mm", "as in square_mm = 50"},
		{"square_mm = 50", "square = 50", "as in square_mm = 50"},
		{"[125, 25]", `"125, 25"`, "as in a1_mm = [125, 25]"},
		{"rows = 8", "", "under [[storage]], as in rows = 8"},
		{"base_mm = 20", "base_mm = [20]", "king = 24"},
		{"base_mm = 20", "base_mm = { horse = 20 }", "unknown key pieces.base_mm.horse"},
		{"[magnet]", "", "unknown key gantry.grab_ms (under [magnet]"},
		{`name = "sim"`, "name = sim", `under [backend], as in name = "grbl"`},
		{"[engine]", "[[engine]]", "under [engine]"},
	} {
		_, err := drafted(t, config.Draft{}, c[0], c[1])
		assert.ErrorContains(t, err, c[2])
	}
}

func TestOneBaseMeansEveryPiece(t *testing.T) {
	one, err := drafted(t, config.Draft{})
	require.NoError(t, err)
	each, err := drafted(t, config.Draft{}, "base_mm = 20", "base_mm = { King = 20, queen = 20, rook = 20, bishop = 20, knight = 20, pawn = 20 }")
	require.NoError(t, err)
	assert.Equal(t, each.Machine, one.Machine)
	assert.Equal(t, 20.0, one.Machine.RadiusMM('k')*2)
}

func TestAKeyIsRequiredOnlyWhereTheBackendUsesIt(t *testing.T) {
	for _, key := range []string{"junction_deviation_mm", "drag_speed_mm_s", "acceleration_mm_s2"} {
		_, err := drafted(t, config.Draft{Backend: "grbl"}, "\n"+key, "\n#")
		assert.ErrorContains(t, err, key+" is missing")
		_, err = drafted(t, config.Draft{Backend: config.Sketch}, "\n"+key, "\n#", "# baud", "options.go = 'G {x} {y}' #")
		assert.NoError(t, err)
	}
	_, err := drafted(t, config.Draft{Backend: config.Sketch}, "\ndrag_speed_mm_s", "\n#")
	assert.ErrorContains(t, err, "drag_speed_mm_s is missing", "the example firmware is told its speed")
}

func TestADraftTakesTheGantryAndABin(t *testing.T) {
	c, err := drafted(t, config.Draft{Storage: "bin", SpeedMMS: 300, AccelerationMMS2: 900, Kinematics: "corexy"})
	require.NoError(t, err)
	g := c.Machine.Gantry
	assert.Equal(t, []any{300.0, 180.0, 900.0, true, 1, 0}, []any{g.SpeedMMS, g.DragSpeedMMS, g.AccelerationMMS2, g.CoreXY, len(c.Machine.Bins), len(c.Machine.Slots)})
}
