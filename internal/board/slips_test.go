package board_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
)

func TestRepeatedSlipsSlowTheDragsByAStep(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		last := func() board.Event {
			events := f.TakeEvents()
			return events[len(events)-1]
		}
		f.desk.Drop(0)
		f.reach("e2e4")
		f.desk.Drop(0)
		f.reach("e2e4 e7e5")
		f.reach("e2e4")
		f.reach("e2e4 e7e5")
		before := last().Seconds
		assert.NoFileExists(t, calibration.TuningPath(f.home))

		f.desk.Drop(50)
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		assert.Contains(t, words.Page(f.Machine()).Fault(f.requireStopped(board.Mismatch)), "now dragged at 120 mm/s")
		f.desk.Put(f.desk.Lift(f.at("e6")), f.at("e7"))
		f.requireShows(f.after("e2e4"))
		f.reach("e2e4 e7e5")
		assert.Greater(t, last().Seconds, before+0.1)
		assert.Equal(t, 2, f.opens, "a backend learns its speed as it opens")
		stored, err := calibration.Load(f.home, f.config)
		require.NoError(t, err)
		assert.Equal(t, 120.0, stored.Tuning.DragSpeedMMS)

		for _, moves := range []string{"e2e4", "e2e4 e7e5", "e2e4"} {
			f.desk.Drop(0)
			f.reach(moves)
		}
		assert.True(t, slices.ContainsFunc(f.TakeEvents(), func(e board.Event) bool { return e.Kind == board.Slowed && e.SpeedMMS == 96 }))
	})
}
