package calibrate

import (
	"context"
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
	"lodestone/plugins/motion"
)

// watchedHead is a firmware that acknowledges everything, and a person who says what its head really does.
type watchedHead struct {
	gantry.Plugin
	obey       func(at, sent physical.Point) physical.Point
	at         physical.Point
	furthestMM float64
	lines      chan string
}

func (h *watchedHead) Open(context.Context, motion.Config) (motion.Info, error) {
	return motion.Info{}, nil
}
func (h *watchedHead) Stay(context.Context) error  { return nil }
func (h *watchedHead) Close(context.Context) error { return nil }
func (h *watchedHead) End() error                  { return nil }

func (h *watchedHead) Travel(_ context.Context, to motion.Point) error {
	h.at = h.obey(h.at, physical.Point(to))
	h.furthestMM = max(h.furthestMM, h.at.Length())
	return nil
}

func (h *watchedHead) Write(asked []byte) (int, error) {
	switch text := string(asked); {
	case strings.Contains(text, "Which way"):
		answer := map[bool]string{true: "still", false: "diagonal"}[h.at.Length() == 0]
		for name, way := range ways {
			if math.Abs(h.at.Dot(way)-firstStepMM) < 1e-6 && h.at.Length() < firstStepMM+1e-6 {
				answer = name[:1]
			}
		}
		h.lines <- answer
	case strings.Contains(text, "back where"):
		h.lines <- map[bool]string{true: "y", false: "No"}[h.at.Length() < 1]
	case strings.Contains(text, "Enter>"):
		h.lines <- ""
	case strings.HasPrefix(text, "a1, head"):
		h.lines <- "x125 y25"
	}
	return len(asked), nil
}

func watch(t *testing.T, obey func(at, sent physical.Point) physical.Point) (*watchedHead, gantry.Launcher) {
	t.Helper()
	c, err := config.Load("", "lanes")
	require.NoError(t, err)
	c.Backend.Name, c.Backend.Home = config.Sketch, false
	c.Machine.Gantry.Min = physical.Point{X: 7, Y: 20} // which the head starts outside
	h := &watchedHead{obey: obey, lines: make(chan string, 1)}
	return h, gantry.Launcher{
		Home: t.TempDir(), Config: c, Map: calibration.None(c.Machine), Log: slog.New(slog.DiscardHandler),
		Start: func(context.Context) (gantry.Plugin, error) { return h, nil },
	}
}

func TestTheFirstMotionNamesAWrongAxisWithinThreeCentimetres(t *testing.T) {
	type point = physical.Point
	for want, obey := range map[string]func(at, sent point) point{
		"":                  func(_, p point) point { return p },
		"{dx} and {dy}":     point.Add,
		"ranks is reversed": func(_, p point) point { return point{X: -p.X, Y: p.Y} },
		"files is reversed": func(_, p point) point { return point{X: p.X, Y: -p.Y} },
		"swapped":           func(_, p point) point { return point{X: p.Y, Y: p.X} },
		"kinematics":        func(_, p point) point { return point{X: p.X + p.Y, Y: p.X - p.Y} },
		"did not move":      func(_, p point) point { return point{X: p.X} },
	} {
		h, launcher := watch(t, obey)
		if err := Axes(t.Context(), launcher, prompt.Person{Lines: h.lines, Out: h}); want == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, want)
		}
		assert.Less(t, h.furthestMM, 30.0, want)
		assert.Equal(t, want == "{dx} and {dy}", launcher.HeadLost(), want)
	}
}

func TestTheFirstJogCatchesRelativeMoves(t *testing.T) {
	h, launcher := watch(t, physical.Point.Add)
	_, err := Corners(t.Context(), launcher, prompt.Person{Lines: h.lines, Out: h}, true)
	assert.ErrorIs(t, err, errNotBack)
	assert.Less(t, h.furthestMM, 30.0)
}
