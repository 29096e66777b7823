package calibration_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// tunedHome returns a home with the tuning of version 1, and its machine. The changes are made to both files.
func tunedHome(t *testing.T, changes ...string) (string, *config.Config) {
	t.Helper()
	home, edit := t.TempDir(), strings.NewReplacer(changes...).Replace
	text, err := os.ReadFile("testdata/tuning.toml")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(calibration.TuningPath(home), []byte(edit(string(text))), 0o600))
	text, _ = config.PresetText("lanes")
	c, err := config.Parse([]byte(edit(string(text))+"[backend]\nname = 'marlin'\n[sensors]\nname = 'gpio'"), "machine.toml")
	require.NoError(t, err)
	return home, c
}

func TestATuningOfVersion1IsLaidOverTheMachineFile(t *testing.T) {
	home, c := tunedHome(t)
	mapped, err := calibration.Load(home, c)
	require.NoError(t, err)
	m := mapped.Machine
	assert.Equal(t, []float64{180, 560, 0.05, 1.5, 12.1},
		[]float64{m.Gantry.DragSpeedMMS, m.Gantry.DragAcceleration(), m.Magnet.GrabSeconds, m.Magnet.LagMM, mapped.Tuning.ReachMM})
	assert.Equal(t, physical.Point{X: 122, Y: 29}, mapped.ToController(m.A1))
	assert.Equal(t, 150.0, c.Machine.Gantry.DragSpeedMMS)

	require.NoError(t, mapped.SaveTuning(home))
	again, err := calibration.Load(home, c)
	require.NoError(t, err)
	assert.Equal(t, mapped, again)
}

func TestALaterEditOrCalibrationWins(t *testing.T) {
	home, c := tunedHome(t, "drag_speed_mm_s = 150.0", "drag_speed_mm_s = 90", "acceleration_mm_s2 = 700.0", "acceleration_mm_s2 = 300")
	a1 := physical.Point{X: 126, Y: 25}
	require.NoError(t, calibration.Save(home, calibration.Points{A1: a1, H1: a1.Add(physical.Point{X: 350}), A8: a1.Add(physical.Point{Y: 350})}))
	mapped, err := calibration.Load(home, c)
	require.NoError(t, err)
	assert.Equal(t, []float64{90, 300, 50}, []float64{mapped.Machine.Gantry.DragSpeedMMS, mapped.Machine.Gantry.DragAcceleration(), mapped.Tuning.GrabMS})
	assert.Equal(t, a1, mapped.ToController(c.Machine.A1))
	assert.Len(t, mapped.Outdated, 3)
}

func TestABadTuningIsNamedWithItsRemedy(t *testing.T) {
	for _, c := range [][3]string{
		{"version = 1", "version = 2\nnew = 1", "version 2"},
		{"measured = 180", "measured = nan", "drag_speed_mm_s"},
		{"measured = 180, ", "", "drag_speed_mm_s"},
		{"magnet.lag_mm", "magnet.lag", "unknown key figures.magnet.lag;"},
		{"[122.000, 29.000], ", "", "three points"},
		{"472.000", "172.000", "apart"},
	} {
		_, err := calibration.Load(tunedHome(t, c[0], c[1]))
		assert.ErrorContains(t, err, c[2])
		assert.ErrorContains(t, err, "tune --undo")
	}
}

func TestRareSlipsChangeNothingAndManyStopAtAFloor(t *testing.T) {
	mapped, err := calibration.Load(tunedHome(t))
	require.NoError(t, err)
	var slips calibration.Slips
	for drag := range 500 {
		_, due := slips.Count(mapped, map[bool]int{true: 1}[drag%25 == 0])
		require.False(t, due)
	}
	for range 100 {
		mapped, _ = slips.Count(mapped, 2)
	}
	assert.InDelta(t, 28, mapped.Machine.Gantry.DragSpeedMMS, 3)
}
