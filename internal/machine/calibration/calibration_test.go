package calibration_test

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

type point = physical.Point

func lanes(t *testing.T) *config.Config {
	t.Helper()
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	c.Backend.Name = "grbl"
	return c
}

// The file stays as it is for good: every later release must read it whole.
func TestVersion1(t *testing.T) {
	m, err := calibration.Load("testdata", lanes(t))
	require.NoError(t, err)
	assert.Equal(t, point{X: -426, Y: -276}, m.ToController(point{X: 175, Y: 125}))
	assert.Equal(t, []point{{X: -601, Y: -401}, {X: -1, Y: -1}}, []point{m.Min, m.Max})
}

func TestTheTravelHoldsAfterAnyMapping(t *testing.T) {
	random, machine := rand.New(rand.NewPCG(1, 1)), lanes(t).Machine
	for range 200 {
		sin, cos := math.Sincos((random.Float64() - 0.5) / 40)
		skew, shift := (random.Float64()-0.5)/50, point{X: 6*random.Float64() - 3, Y: 6*random.Float64() - 3}
		flipX, flipY, swap := float64(1-2*random.IntN(2)), float64(1-2*random.IntN(2)), random.IntN(2) == 0
		truth := func(p point) point {
			p = point{X: flipX * (p.X*cos - p.Y*sin + skew*p.Y + shift.X), Y: flipY * (p.X*sin + p.Y*cos + shift.Y)}
			if swap {
				return point{X: p.Y, Y: p.X}
			}
			return p
		}
		m, err := calibration.New(machine, calibration.Points{A1: truth(machine.Centre(0)), H1: truth(machine.Centre(7)), A8: truth(machine.Centre(56))})
		require.NoError(t, err)
		g := m.Machine.Gantry
		for _, corner := range []point{g.Min, g.Max, {X: g.Min.X, Y: g.Max.Y}, {X: g.Max.X, Y: g.Min.Y}} {
			require.InDelta(t, 0, m.ToController(corner).Distance(truth(corner)), 1e-9)
			require.InDelta(t, 0, m.ToBoard(truth(corner)).Distance(corner), 1e-9)
			require.True(t, physical.Gantry{Min: m.Min, Max: m.Max}.Reaches(truth(corner)))
		}
	}
}

func TestBadCalibrationsAreRefused(t *testing.T) {
	for complaint, points := range map[string]calibration.Points{
		"a1 and a8 are 175.0 mm apart": {A1: point{X: 125, Y: 25}, H1: point{X: 475, Y: 25}, A8: point{X: 125, Y: 200}},
		"measures 0 degrees":           {A1: point{X: 125, Y: 25}, H1: point{X: 475, Y: 25}, A8: point{X: 475, Y: 25}},
		"out of reach":                 {A1: point{X: 165, Y: 25}, H1: point{X: 515, Y: 25}, A8: point{X: 165, Y: 375}},
	} {
		home := t.TempDir()
		require.NoError(t, calibration.Save(home, points))
		_, err := calibration.Load(home, lanes(t))
		require.ErrorContains(t, err, complaint)
	}
	for text, complaint := range map[string]string{"version = 2\nmore = 1": "version 2", "version = 1\na1_mm = [1]": "a1_mm is [1]: it must be two numbers", "": "version = 1"} {
		home := t.TempDir()
		require.NoError(t, os.WriteFile(calibration.Path(home), []byte(text), 0o600))
		_, err := calibration.Load(home, lanes(t))
		require.ErrorContains(t, err, complaint)
	}
}
