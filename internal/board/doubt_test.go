package board_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// stopNear stops the drag of e2e4 with the pawn 14 mm from one of its ends, where it is felt.
func (f *fixture) stopNear(square string, stop func()) {
	f.Add(board.Job{Want: f.after("e2e4"), Move: true})
	f.untilDragging()
	stop()
	towardsE3 := f.at("e3").Sub(f.at(square))
	f.desk.Place(f.desk.Lift(f.at("e2")), f.at(square).Add(towardsE3.Scale(14/towardsE3.Length())))
}

func (f *fixture) crashNear(square string) {
	f.stopNear(square, func() {
		f.kill(true)
		f.desk.CutCoilPower()
	})
	f.open()
}

func TestAPieceThatIsFeltAfterAHaltIsStillAskedFor(t *testing.T) {
	for _, square := range []string{"e2", "e4"} {
		onDesk(t, "lanes", withSensors, func(f *fixture) {
			f.stopNear(square, func() {
				require.NoError(t, f.Halt())
				time.Sleep(250 * time.Millisecond) // as a slow scanner would report it
			})
			assert.Contains(t, words.Commands(f.config.Machine).Fault(f.requireStopped(board.Halt)), "put the white pawn on "+square)
			f.followAndResume()
			f.requireShows(f.after("e2e4"))
		})
	}
}

func TestAHaltedBoardDoesNotCarryOnByItself(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.stopNear("e4", func() { require.NoError(t, f.Halt()) })
		time.Sleep(time.Second)
		f.putAgain("e4")
		assert.Equal(t, f.at("e4"), *f.requireStopped(board.Halt).Found)
		require.NoError(t, f.Resume(f.t.Context(), 0))
		f.requireShows(f.after("e2e4"))
	})
}

func (f *fixture) putAgain(square string) {
	piece := f.desk.Lift(f.at(square))
	time.Sleep(time.Second)
	f.desk.Put(piece, f.at(square))
}

func TestAfterACrashTheBoardCarriesOnOnceThePieceIsFeltToBePutDown(t *testing.T) {
	for _, square := range []string{"e2", "e4"} {
		onDesk(t, "lanes", withSensors, func(f *fixture) {
			f.crashNear(square)
			assert.Equal(t, f.at(square), f.requireStopped(board.Crashed).Doubt.To)
			f.putAgain(square)
			f.requireShows(f.after("e2e4"))
		})
	}
}

func TestASensorLinkThatDropsIsNoHand(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.crashNear("e4")
		assert.NotNil(t, f.requireStopped(board.Crashed).Doubt)
		f.desk.CutSensors(time.Second)
		assert.True(t, f.requireStopped(board.Crashed).OffCentre)
	})
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.desk.Drop(0)
		f.desk.Drop(0)
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		assert.NotNil(t, f.requireStopped(board.Mismatch).Doubt)
		f.desk.CutSensors(time.Second)
		assert.NotNil(t, f.requireStopped(board.Mismatch).Doubt)
		assert.Equal(t, 2, f.desk.State().Drags)
	})
}

func TestAPieceThatIsJoltedIntoReachIsStillAskedFor(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.stopNear("e4", func() { require.NoError(t, f.Halt()) })
		pawn := f.desk.Lift(f.at("e4"))
		f.desk.Place(pawn, f.at("e4").Add(physical.Point{Y: -16}))
		time.Sleep(2 * time.Second)
		f.putAgain("a2")
		f.desk.Place(pawn, f.at("e4").Add(physical.Point{Y: -14}))
		assert.True(t, f.requireStopped(board.Halt).OffCentre)
		f.desk.Lift(f.at("e4"))
		time.Sleep(50 * time.Millisecond)
		f.desk.Place(pawn, f.at("e4").Add(physical.Point{Y: -14}))
		assert.True(t, f.requireStopped(board.Halt).OffCentre, "a bounce is no lift")
		f.putAgain("e4")
		assert.NotNil(t, f.requireStopped(board.Halt).Found)
	})
}

func TestSensorsOfShortReachSettleACrashAlone(t *testing.T) {
	for _, homes := range []bool{true, false} {
		onDesk(t, "lanes", func(c *config.Config) {
			withSensors(c)
			c.Backend.Home, c.Sensors.ReachMM = homes, c.Machine.HandErrorMM
		}, func(f *fixture) {
			f.Add(board.Job{Want: f.after("e2e4"), Move: true})
			f.untilDragging()
			f.kill(true)
			f.open()
			if !homes {
				assert.True(t, f.requireStopped(board.Crashed).HeadLost)
				f.desk.ParkByHand()
				require.NoError(t, f.Resume(f.t.Context(), 0))
			}
			f.requireShows(f.after("e2e4"))
		})
	}
}

func TestAPieceThatStayedBehindIsInDoubtUntilItsSecondTry(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.desk.Drop(14)
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		f.untilDragging()
		f.until("the head goes back", func() bool { m := f.status().Motion; return m != nil && m.Piece == nil })
		require.NoError(t, f.Halt())
		f.requireTrueRecord(f.status())
		f.followAndResume()
		f.requireShows(f.after("e2e4"))
	})
}

func TestTheSecondTryWaitsForAHand(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.desk.Drop(0)
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		f.untilDragging()
		f.until("the head goes back", func() bool { m := f.status().Motion; return m != nil && m.Piece == nil })
		f.desk.Put(f.desk.Lift(f.at("g1")), f.at("e3"))
		time.Sleep(2 * time.Second)
		assert.Equal(t, 1, f.desk.State().Drags)
		f.desk.Put(f.desk.Lift(f.at("e3")), f.at("g1"))
		f.requireShows(f.after("e2e4"))
	})
}

// captureToSensedSlot has a victim in the hand, and the gantry about to take another piece to the slot that it returns.
func (f *fixture) captureToSensedSlot() (victim int, slot physical.Point) {
	f.planner = "fast"
	f.Close()
	f.open()
	victim = f.captureByHand()
	f.Add(board.Job{Want: f.after("e2e4 d7d5 e4d5"), Visits: []physical.Point{f.at("h1")}})
	time.Sleep(time.Minute)
	f.Add(board.Job{Want: f.after(trade), Move: true})
	drags := f.status().Drags
	return victim, drags[slices.IndexFunc(drags, func(d physical.Drag) bool { return d.Piece == 'P' })].To
}

func withSensedSlots(c *config.Config) { withSensors(c); c.Sensors.Slots = len(c.Machine.Slots) }

func TestThereIsNoSecondTryAtASlotThatAHandHasFilled(t *testing.T) {
	onDesk(t, "lanes", withSensedSlots, func(f *fixture) {
		victim, slot := f.captureToSensedSlot()
		f.desk.Drop(0)
		f.untilDragging()
		f.until("the head goes back", func() bool { m := f.status().Motion; return m != nil && m.Piece == nil })
		f.desk.Put(victim, slot)
		assert.True(t, f.requireStopped(board.Mismatch).Slipped)
		require.Empty(t, f.desk.State().Accidents)
	})
}

func TestAPieceThatStaysOnASensedSlotIsNotTakenForOneThatIsAstray(t *testing.T) {
	adjust := func(c *config.Config) { withSensedSlots(c); c.Sensors.Masked = []physical.Square{24} }
	onDesk(t, "lanes", adjust, func(f *fixture) {
		f.captureByHand()
		want := f.after("e2e4 d7d5 e4d5")
		want[24] = 'Q'
		f.desk.Drop(0)
		f.Add(board.Job{Want: want})
		f.requireShows(want)
	})
}

func TestABoardThatIsClosingStillFeelsASlotFill(t *testing.T) {
	onDesk(t, "lanes", withSensedSlots, func(f *fixture) {
		victim, slot := f.captureToSensedSlot()
		f.desk.Put(victim, slot)
		f.Finish()
		require.Empty(t, f.desk.State().Accidents)
	})
}

func TestTidyingDoesNotSettleAPieceThatNoHandHasCentred(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.reach("d2d4")
		f.desk.Drop(0)
		f.desk.Drop(0)
		f.Add(board.Job{Want: f.after("d2d4 f7f5"), Move: true})
		_ = f.requireStopped(board.Mismatch)
		f.desk.Place(f.desk.PieceAt(f.at("f7")), f.at("f7").Add(physical.Point{Y: -14}))
		f.desk.Put(f.desk.Lift(f.at("d4")), f.at("d2"))
		f.AcceptTidying(physical.StartPlacement())
		for range 2 { // and again after a restart
			_ = f.requireStopped(board.HelpNeeded)
			assert.Equal(t, []physical.Placed{{Piece: 'p', At: f.at("f7")}}, f.status().Asks)
			f.Close()
			f.open()
		}
		time.Sleep(time.Minute)
		f.putAgain("f7")
		f.requireShows(physical.StartPlacement())
	})
}

// Whoever sees the fault may act at once, before the worker has finished its step.
func TestAHandIsFeltFromTheMomentThatASlipIsShown(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.desk.Drop(50)
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		for status, changed := f.Status(); ; status, changed = f.Status() {
			if status.Fault.Doubt != nil {
				require.NotEmpty(t, status.Felt.Wrong, "the sensors are heeded again")
				f.desk.Place(status.Fault.Doubt.Index, status.Fault.Doubt.To)
				break
			}
			<-changed
		}
		f.requireShows(f.after("e2e4"))
	})
}

func TestAPieceInDoubtIsNotTakenToBeTidied(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.reach("e2e4")
		f.Add(board.Job{Want: physical.StartPlacement()})
		f.untilDragging()
		f.kill(true)
		f.desk.CutCoilPower()
		f.desk.Place(f.desk.Lift(f.at("e4")), f.at("e2").Add(physical.Point{Y: 14}))
		f.open()
		assert.NotNil(t, f.requireStopped(board.Crashed).Doubt)
		assert.Nil(t, f.status().Felt.Tidied)
	})
}
