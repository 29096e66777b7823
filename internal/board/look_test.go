package board_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/dev/desk"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

const trade = "e2e4 d7d5 e4d5 d8d5"

// captureByHand plays exd5, and returns the victim, which is off the table.
func (f *fixture) captureByHand() (victim int) {
	f.reach("e2e4 d7d5")
	victim = f.desk.Lift(f.at("d5"))
	f.desk.Put(f.desk.Lift(f.at("e4")), f.at("d5"))
	f.Add(board.Job{Want: f.after("e2e4 d7d5 e4d5"), HandFrom: new(f.after("e2e4 d7d5")), Move: true})
	time.Sleep(time.Minute)
	return victim
}

// untilLooking returns the slot that the gantry is about to look at.
func (f *fixture) untilLooking() (slot physical.Point) {
	f.until("it looks", func() bool {
		drags := f.status().Drags
		i := slices.IndexFunc(drags, func(d physical.Drag) bool { return d.Look })
		if i >= 0 {
			slot = drags[i].From
		}
		return i >= 0
	})
	return slot
}

func TestAVictimOnTheSlotThatTheGantryWantsIsFoundAndLeftThere(t *testing.T) {
	for _, preset := range []string{"lanes", "tournament", "compact"} {
		onDesk(t, preset, withSensors, func(f *fixture) {
			victim := f.captureByHand()
			assert.NotEmpty(t, f.status().Unsure)
			f.Add(board.Job{Want: f.after(trade), Move: true})
			slot := f.untilLooking()
			f.desk.Put(victim, slot)
			f.requireShows(f.after(trade))
			assert.Empty(t, f.status().Unsure, "the only piece that was astray is found")
			assert.Equal(t, slot, f.status().Layout.Pieces[victim].At)
		})
	}
}

func TestTheOwnersWordSparesTheLook(t *testing.T) {
	for word, drags := range map[bool]int{false: 3, true: 2} {
		onDesk(t, "lanes", func(c *config.Config) { withSensors(c); c.Sensors.CapturedOffSlots = word }, func(f *fixture) {
			f.planner = "fast"
			f.Close()
			f.open()
			f.captureByHand()
			before := f.desk.State().Drags
			f.reach(trade)
			assert.Equal(t, drags, f.desk.State().Drags-before)
		})
	}
}

func TestALookThatIsCutShortAsksForItsPathToBeCleared(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		victim := f.captureByHand()
		f.Add(board.Job{Want: f.after(trade), Move: true})
		slot := f.untilLooking()
		f.desk.Put(victim, slot)
		f.until("the piece has left", func() bool { return f.desk.State().Pieces[victim].At.Distance(slot) > 10 })
		f.kill(false)
		f.open()
		require.NotNil(t, f.requireStopped(board.Crashed).Look)
		for _, ask := range f.status().Asks {
			assert.Equal(t, physical.NoPiece, ask.Piece)
			f.desk.Lift(ask.At)
		}
		require.False(t, f.desk.State().Pieces[victim].OnTable())
		require.NoError(t, f.Resume(f.t.Context(), 0))
		f.until("it rests", func() bool { return f.status().State == board.AtRest })
		assert.Empty(t, f.desk.State().Accidents)
	})
}

func TestASlotThatCannotBeLookedAtIsAskedAbout(t *testing.T) {
	maskAllButTheMove := func(c *config.Config) {
		withSensors(c)
		for square := range physical.Squares {
			if square != 35 && square != 59 {
				c.Sensors.Masked = append(c.Sensors.Masked, square)
			}
		}
	}
	onDesk(t, "lanes", maskAllButTheMove, func(f *fixture) {
		f.captureByHand()
		drags := f.desk.State().Drags
		f.Add(board.Job{Want: f.after(trade), Move: true})
		assert.NotEmpty(t, f.requireStopped(board.HelpNeeded).Checks)
		assert.Equal(t, drags, f.desk.State().Drags)
		require.NoError(t, f.Resume(f.t.Context(), 0))
		f.requireShows(f.after(trade))
	})
}

func TestABoardWithNoSensorsAsksBeforeItRearrangesUnwatchedPieces(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile   func(*fixture)
		assumeStart bool
		asks        bool
	}{
		"the next game of a match": {meanwhile: func(*fixture) { time.Sleep(4 * time.Minute) }},
		"five minutes later":       {meanwhile: func(*fixture) { time.Sleep(5 * time.Minute) }, asks: true},
		"after a restart":          {meanwhile: func(f *fixture) { f.Close(); f.open() }, asks: true},
		"with assume_start":        {meanwhile: func(*fixture) { time.Sleep(time.Hour) }, assumeStart: true},
		"a game that went on":      {meanwhile: func(f *fixture) { time.Sleep(time.Hour); f.reach("e2e4 e7e5") }},
	} {
		onDesk(t, "lanes", func(c *config.Config) { c.Service.AssumeStart = test.assumeStart }, func(f *fixture) {
			f.reach("e2e4")
			test.meanwhile(f)
			drags := f.desk.State().Drags
			f.Divert(board.Job{Want: physical.StartPlacement()}, false)
			if test.asks {
				_ = f.requireStopped(board.Unwatched)
				require.Equal(t, drags, f.desk.State().Drags, name)
				require.NoError(t, f.Resume(f.t.Context(), 0))
			}
			f.requireShows(physical.StartPlacement())
		})
	}
}

func TestASlowScannerNeitherHidesAPieceFromALookNorInventsOne(t *testing.T) {
	for _, there := range []bool{false, true} {
		onDesk(t, "lanes", withSensors, func(f *fixture) {
			victim := f.captureByHand()
			f.desk.DelaySensors(400 * time.Millisecond)
			f.Add(board.Job{Want: f.after(trade), Move: true})
			if slot := f.untilLooking(); there {
				f.desk.Put(victim, slot)
			}
			f.requireShows(f.after(trade))
			assert.Equal(t, there, len(f.status().Unsure) == 0)
		})
	}
}

func TestNoSlotIsLookedAtTwiceWithASlowScanner(t *testing.T) {
	requireOneLookEach(t, func(d *desk.Desk) { d.DelaySensors(400 * time.Millisecond) })
}

func TestNoSlotIsLookedAtTwiceWithSensorsThatKnowThePieces(t *testing.T) {
	requireOneLookEach(t, (*desk.Desk).KnowPieces)
}

func requireOneLookEach(t *testing.T, fit func(*desk.Desk)) {
	t.Helper()
	onDesk(t, "magnetic", withSensors, func(f *fixture) {
		f.reach("e2e4 d7d5 e4d5 d8d5 b1c3 d5g2 f1g2")
		f.Close()
		f.open()
		fit(f.desk)
		noPawns, err := physical.ParsePlacement("rnb1kbnr/8/8/8/8/2N5/6B1/R1BQK1NR")
		require.NoError(t, err)
		f.Divert(board.Job{Want: noPawns}, false)
		looks := map[physical.Point]time.Time{}
		f.until("it is set up", func() bool {
			status := f.status()
			if m := status.Motion; m != nil && m.Magnet && m.Piece == nil {
				require.Contains(t, []time.Time{{}, m.Began}, looks[m.Path[0]], f.config.Machine.Describe(m.Path[0]))
				looks[m.Path[0]] = m.Began
			}
			return status.State != board.Moving
		})
		require.NotEmpty(t, looks)
	})
}
