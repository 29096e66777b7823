package board_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func withSensors(c *config.Config) {
	c.Sensors = config.Sensors{Name: "lines", Settle: 150 * time.Millisecond, ReachMM: 0.35 * c.Machine.SquareMM}
	c.Machine.SensorMM = c.Sensors.ReachMM
}

func (f *fixture) requireStopped(kind board.FaultKind) board.Fault {
	f.t.Helper()
	time.Sleep(time.Minute)
	require.Equal(f.t, kind, f.status().Fault.Kind)
	return f.status().Fault
}

func TestTheGantryWaitsForAHand(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.reach("e2e4")
		drags, piece := f.desk.State().Drags, f.desk.Lift(f.at("a7"))
		f.Add(board.Job{Want: f.after("e2e4 b8c6"), Move: true})
		assert.Equal(t, []physical.Point{f.at("a7")}, f.requireStopped(board.Mismatch).Wrong)
		assert.Equal(t, drags, f.desk.State().Drags)
		f.desk.Put(piece, f.at("a7"))
		f.requireShows(f.after("e2e4 b8c6"))
	})
}

func TestAHandThatComesWhileTheHeadTravelsStopsTheDrag(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.Add(board.Job{Want: f.after("h2h4"), Move: true})
		f.until("the head travels", func() bool { return f.status().Motion != nil })
		f.desk.Put(f.desk.Lift(f.at("g1")), f.at("h3"))
		assert.Equal(t, []physical.Point{f.at("g1"), f.at("h3")}, f.requireStopped(board.Mismatch).Wrong)
		assert.Zero(t, f.desk.State().Drags)
	})
}

func TestAPieceThatStaysBehindIsTriedOnceMore(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.desk.Drop(0)
		f.reach("e2e4")
		assert.Equal(t, 2, f.desk.State().Drags)

		f.desk.Drop(0)
		f.desk.Drop(0)
		f.Add(board.Job{Want: f.after("e2e4 e7e5"), Move: true})
		assert.Equal(t, f.at("e5"), f.requireStopped(board.Mismatch).Doubt.To)
		assert.Equal(t, 4, f.desk.State().Drags)
		f.desk.Put(f.desk.Lift(f.at("e7")), f.at("e5"))
		f.requireShows(f.after("e2e4 e7e5"))
	})
}

func TestADroppedPieceStopsTheBoardUntilItReadsRight(t *testing.T) {
	for _, square := range []string{"e4", "e2"} {
		onDesk(t, "lanes", withSensors, func(f *fixture) {
			f.desk.Drop(50)
			f.Add(board.Job{Want: f.after("e2e4"), Move: true})
			assert.Equal(t, []physical.Point{f.at("e3"), f.at("e4")}, f.requireStopped(board.Mismatch).Wrong)
			f.desk.Put(f.desk.Lift(f.at("e3")), f.at(square))
			f.requireShows(f.after("e2e4"))
		})
	}
}

func TestAPieceCapturedByHandIsOffTheTableUnlessASlotFeelsIt(t *testing.T) {
	for _, slots := range []int{0, 32} {
		onDesk(t, "lanes", func(c *config.Config) { withSensors(c); c.Sensors.Slots = slots }, func(f *fixture) {
			f.reach("e2e4 d7d5")
			victim := f.desk.Lift(f.at("d5"))
			f.desk.Put(f.desk.Lift(f.at("e4")), f.at("d5"))
			f.Add(board.Job{Want: f.after("e2e4 d7d5 e4d5"), HandFrom: new(f.after("e2e4 d7d5")), Move: true})
			if slots > 0 {
				f.desk.Put(victim, f.config.Machine.Slots[20])
			}
			time.Sleep(2 * time.Second)
			f.requireShows(f.after("e2e4 d7d5 e4d5"))

			f.Add(board.Job{Want: physical.StartPlacement()})
			if slots == 0 {
				assert.True(t, f.requireStopped(board.HelpNeeded).Sensed)
				f.desk.Put(victim, f.at("d7"))
			}
			f.requireShows(physical.StartPlacement())
		})
	}
}

func TestAMaskedSquareIsNotChecked(t *testing.T) {
	onDesk(t, "lanes", func(c *config.Config) { withSensors(c); c.Sensors.Masked = []physical.Square{28} }, func(f *fixture) {
		f.reach("e2e4")
		f.reach("e2e4 d7d5")
		f.reach("e2e4 d7d5 e4d5")
	})
}

func TestAnAdjustedPieceIsAllowedFor(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.reach("e2e4")
		piece := f.desk.Lift(f.at("e4"))
		assert.False(t, f.status().Layout.Loose(piece))
		time.Sleep(time.Second)
		f.desk.Put(piece, f.at("e4"))
		assert.True(t, f.status().Layout.Loose(piece))
	})
}

func TestAPieceThatStaysBehindWhileMakingRoomIsNoticed(t *testing.T) {
	onDesk(t, "magnetic", withSensors, func(f *fixture) {
		f.desk.Drop(0)
		f.reach("g1f3")
	})
}

func TestUnderASimulatedGantryOnlyTheResultOfAMoveIsChecked(t *testing.T) {
	onDesk(t, "lanes", func(c *config.Config) { withSensors(c); c.Backend.Name = config.Simulator }, func(f *fixture) {
		f.reach("e2e4 d7d5")
		f.desk.Drop(0) // as the simulator moves no real piece
		f.desk.Drop(0)
		f.Add(board.Job{Want: f.after("e2e4 d7d5 e4d5"), Move: true, HandNext: true})
		assert.Equal(t, []physical.Point{f.at("e4")}, f.requireStopped(board.Mismatch).Wrong)
		f.desk.Lift(f.at("d5"))
		f.desk.Put(f.desk.Lift(f.at("e4")), f.at("d5"))
		f.until("it rests", func() bool { return f.status().State == board.AtRest })
	})
}

func TestTheSensorsDoNotEndAHaltThatCouldOnlyLeaveItsMark(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		piece := f.desk.Lift(f.at("a7"))
		f.Add(board.Job{Want: f.after("e2e4")})
		assert.False(t, f.requireStopped(board.Mismatch).Halted)
		require.NoError(t, os.WriteFile(filepath.Join(f.home, "halted"), nil, 0o600))
		f.desk.Put(piece, f.at("a7"))
		time.Sleep(time.Minute)
		assert.Equal(t, board.Halted, f.status().State)
		assert.Zero(t, f.desk.State().Drags)
	})
}

func TestASlotThatCeasesToFeelItsPieceIsNamed(t *testing.T) {
	onDesk(t, "lanes", func(c *config.Config) { withSensors(c); c.Sensors.Slots = 32 }, func(f *fixture) {
		spare := f.config.Machine.Spares[0].At
		f.desk.Lift(spare)
		time.Sleep(time.Minute)
		f.Add(board.Job{Want: f.after("e2e4")})
		assert.Equal(t, []physical.Point{spare}, f.requireStopped(board.Mismatch).Wrong)
	})
}

func TestThePiecesThatAreAskedForDwindleAsTheyArrive(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		pawn, knight, want := f.desk.Lift(f.at("a7")), f.desk.Lift(f.at("b8")), physical.StartPlacement()
		want[48], want[57] = physical.NoPiece, physical.NoPiece
		f.Add(board.Job{Want: want, HandFrom: new(physical.StartPlacement())})
		f.Add(board.Job{Want: physical.StartPlacement()})
		require.Len(t, f.requireStopped(board.HelpNeeded).Handovers, 2)
		f.desk.Put(pawn, f.at("a7"))
		left := f.requireStopped(board.HelpNeeded).Handovers
		require.Len(t, left, 1)
		assert.Equal(t, knight, left[0].Index)

		f.desk.Lift(f.at("a7"))
		assert.Len(t, f.requireStopped(board.HelpNeeded).Handovers, 2)
		f.desk.Put(pawn, f.at("a7"))
		f.desk.Put(knight, f.at("b8"))
		f.requireShows(physical.StartPlacement())
	})
}

func TestAPieceThatLandsInTheWayStopsTheDrag(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		from, err := physical.ParsePlacement("4k3/8/8/8/8/8/8/R3K2N")
		require.NoError(t, err)
		f.Add(board.Job{Want: from})
		f.requireShows(from)
		want := from
		want[0], want[56] = physical.NoPiece, 'R'
		f.Add(board.Job{Want: want, Move: true})
		f.untilDragging()
		knight := f.desk.Lift(f.at("h1"))
		f.desk.Put(knight, f.at("a7"))
		fault := f.requireStopped(board.Mismatch)
		require.Empty(t, f.desk.State().Accidents)
		assert.Contains(t, f.status().Asks, physical.Placed{At: f.at("a7")})
		f.desk.Put(knight, f.at("h1"))
		f.follow(fault)
		require.NoError(t, f.Resume(f.t.Context(), 0))
		f.requireShows(want)
	})
}

// A firmware that scans only between moves may tell of the goal before the source. A stored rook plays that part here.
func TestADragsOwnArrivalIsNotInItsWay(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		from, err := physical.ParsePlacement("4k3/8/8/8/8/8/8/R3K3")
		require.NoError(t, err)
		f.Add(board.Job{Want: from})
		f.requireShows(from)
		want := from
		want[0], want[56] = physical.NoPiece, 'R'
		stored := slices.IndexFunc(f.desk.State().Pieces, func(p physical.Placed) bool { return p.Piece == 'R' && !p.At.Same(f.at("a1")) })
		f.desk.Unhook()
		f.Add(board.Job{Want: want, Move: true})
		for !f.desk.State().Dragging {
			time.Sleep(10 * time.Millisecond)
		}
		f.desk.Place(stored, f.at("a8"))
		f.desk.Lift(f.at("a1"))
		require.NoError(t, f.Wait(f.t.Context()))
	})
}

func TestPointingMovesOnePieceAndPutsItBack(t *testing.T) {
	for _, preset := range []string{"lanes", "tournament", "compact", "magnetic"} {
		onDesk(t, preset, withSensors, func(f *fixture) {
			f.reach("e2e4")
			drags := f.desk.State().Drags
			f.TakeEvents()
			f.Point(4)
			f.requireShows(f.after("e2e4"))
			assert.Greater(t, f.desk.State().Drags, drags, preset)
			assert.Empty(t, f.TakeEvents())
		})
	}
}

func TestPointingDoesNotHideAPlacementThatWasNotReached(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		ninePawns := physical.StartPlacement()
		ninePawns[20] = 'P'
		f.Add(board.Job{Want: f.after("e2e4"), Move: true})
		f.Add(board.Job{Want: ninePawns})
		f.Point(6)
		time.Sleep(time.Minute)
		assert.Contains(t, f.status().Stuck, "lacks")
	})
}
