package board_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// reckless sends the rook on a1 straight through its pawn.
type reckless struct{ machine *physical.Machine }

func (r reckless) Plan(from physical.Layout, _ physical.Placement) (physical.Plan, error) {
	a1, a4 := from.Pieces[0].At, r.machine.Centre(24)
	return physical.Plan{Drags: []physical.Drag{{Piece: 'R', From: a1, To: a4, Path: []physical.Point{a1, a4}}}}, nil
}

func TestAnUnsafePlanNeverReachesTheGantry(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		want := physical.StartPlacement()
		want[0], want[24] = physical.NoPiece, 'R'
		f.Add(board.Job{Want: want, Planner: reckless{f.config.Machine}})
		require.ErrorContains(t, f.Wait(f.t.Context()), "failed the safety check")
		assert.Zero(t, f.desk.State().Drags)
	})
}

func TestAHaltThatOvertakesAResumeStands(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4")})
		f.untilDragging()
		f.desk.SetLinkDown(true)
		require.Error(t, f.Wait(f.t.Context()))
		fault := f.status().Fault
		f.follow(fault)
		time.Sleep(2*time.Second + 50*time.Millisecond) // into a try at the magnet, which the resume must wait for
		resumed := make(chan error)
		go func() { resumed <- f.Resume(f.t.Context(), fault.Number) }()
		f.status()
		f.desk.SetLinkDown(false)
		require.NoError(t, f.Halt())
		require.Error(t, <-resumed)
		assert.Equal(t, board.Halted, f.status().State)
	})
}

func TestAHaltInTheMiddleOfAResumeStands(t *testing.T) {
	onDesk(t, "lanes", noHoming, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4")})
		f.untilDragging()
		require.NoError(t, f.Halt())
		f.follow(f.status().Fault)
		f.onHeadPlaced = func() {
			go func() { assert.NoError(t, f.Halt()) }()
			f.status()
		}
		require.Error(t, f.Resume(f.t.Context(), 0))
		assert.Equal(t, board.Halted, f.status().State)
		assert.Equal(t, time.Now(), f.status().Fault.RaisedAt, "so that no earlier press of the button answers it")
	})
}

func TestAMagnetThatMayBeOnIsSaidAndTriedAcrossARestart(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4")})
		f.untilDragging()
		f.desk.SetLinkDown(true)
		var fault board.Fault
		require.ErrorAs(t, f.Halt(), &fault)
		assert.True(t, fault.MagnetOn)

		f.Close()
		f.open()
		time.Sleep(time.Minute)
		assert.True(t, f.status().Fault.MagnetOn)
		f.desk.SetLinkDown(false)
		time.Sleep(3 * time.Second)
		assert.False(t, f.desk.State().MagnetOn)
		assert.False(t, f.status().Fault.MagnetOn)
		assert.Equal(t, board.Halted, f.status().State)
	})
}

func TestAMagnetThatWasSwitchedOffAfterACrashIsNotSaidToBeOn(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4")})
		f.untilDragging()
		f.kill(true)
		launcher := &gantry.Launcher{Home: f.home, Config: f.config, Map: calibration.None(f.config.Machine), Start: f.desk.Start}
		options := board.Options{Config: f.config, Backend: launcher, Journal: board.JournalPath(f.home, f.config)}
		require.True(t, board.Inspect(options).Fault.MagnetOn)
		require.NoError(t, launcher.SwitchOff(t.Context()))
		fault := board.Inspect(options).Fault
		assert.False(t, fault.MagnetOn)
		assert.NotNil(t, fault.Doubt)
	})
}

func TestAHaltedHeadIsNeverParked(t *testing.T) {
	for name, end := range map[string]func(*fixture){
		"stop": func(f *fixture) { f.Finish() }, "Ctrl-C": func(f *fixture) { f.Close() }, "kill": func(f *fixture) { f.kill(false) },
	} {
		onDesk(t, "lanes", noHoming, func(f *fixture) {
			f.reach("e2e4")
			require.NoError(t, f.Halt())
			end(f)
			assert.Equal(t, f.at("e4"), f.desk.State().Head, name)
			f.open()
			assert.True(t, f.status().Fault.HeadLost, name)
		})
	}
}

func TestAHaltAtRestCostsNoHoming(t *testing.T) {
	onDesk(t, "lanes", noHoming, func(f *fixture) {
		f.reach("e2e4")
		require.NoError(t, f.Halt())
		assert.False(t, f.status().Fault.HeadLost)
		f.followAndResume()
		f.reach("e2e4 e7e5")
		f.Finish()
		assert.Zero(t, f.desk.State().Head, "it parks again")
	})
}

func TestAHaltOvertakesParking(t *testing.T) {
	onDesk(t, "lanes", noHoming, func(f *fixture) {
		f.reach("h2h4")
		go f.Finish()
		time.Sleep(time.Second)
		require.NoError(t, f.Halt())
		assert.Greater(t, f.desk.State().Head.Length(), 100.0)
	})
}

func TestWorkThatIsLeftBetweenDragsIsReportedAndFinished(t *testing.T) {
	onDesk(t, "tournament", nil, func(f *fixture) {
		f.Add(board.Job{Want: f.after("b1c3"), Move: true})
		f.until("a pawn has made room", func() bool { return f.status().DragsDone == 1 })
		f.kill(true)
		f.open()
		assert.Equal(t, board.Unfinished, f.status().Fault.Kind)
		f.reach("b1c3 e7e5")
	})
}

func TestAHaltOutlastsAJournalThatCannotBeUsed(t *testing.T) {
	for name, spoil := range map[string]func(string) error{
		"unwritable": func(path string) error { return os.Mkdir(path+".new", 0o700) },
		"damaged":    func(path string) error { return os.WriteFile(path, []byte("nonsense"), 0o600) },
		"deleted":    os.Remove,
	} {
		onDesk(t, "lanes", nil, func(f *fixture) {
			f.reach("e2e4")
			f.Close()
			require.NoError(t, spoil(filepath.Join(f.home, "journal")))
			f.open()
			assert.Equal(t, name != "unwritable", f.status().Fault.Kind == board.UnknownLayout, name)
			require.NoError(t, f.Halt(), name)
			f.Close()
			require.NoError(t, os.RemoveAll(filepath.Join(f.home, "journal.new")))
			f.open()
			require.NoError(t, f.Assume(f.after("e2e4")))
			assert.Equal(t, board.Halted, f.status().State, name)
		})
	}
}

func TestNothingIsDraggedWithoutTheMarksThatACrashWouldNeed(t *testing.T) {
	for _, mark := range []string{"magnet-on", "head-unparked"} {
		onDesk(t, "lanes", noHoming, func(f *fixture) {
			require.NoError(t, f.CarryOn(f.t.Context()))
			f.requireShows(physical.StartPlacement())
			path := filepath.Join(f.home, mark)
			if err := os.Symlink(filepath.Join(f.home, "missing", mark), path); err != nil {
				f.t.Skip("there are no symbolic links here:", err)
			}
			f.Add(board.Job{Want: f.after("e2e4"), Move: true})
			fault := f.requireStopped(board.BackendFailed)
			assert.Contains(t, fault.Cause, mark)
			assert.Nil(t, fault.Doubt)
			assert.Zero(t, f.desk.State().Drags)

			require.NoError(t, os.RemoveAll(path))
			f.kill(true)
			f.open()
			assert.Nil(t, f.status().Fault.Doubt, "the journal has the drag as withdrawn")
			f.followAndResume()
			f.requireShows(f.after("e2e4"))
		})
	}
}

// A journal is rewritten once it is long. With that blocked, jobs of different lengths make different records fail.
func TestNothingIsDraggedOnceTheJournalFails(t *testing.T) {
	pushes := strings.Fields("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6")
	for length := 5; length <= len(pushes); length++ {
		onDesk(t, "lanes", nil, func(f *fixture) {
			f.reach("e2e4")
			blocker := filepath.Join(f.home, "journal.new")
			require.NoError(t, os.Mkdir(blocker, 0o700))
			wants := []physical.Placement{f.after(strings.Join(pushes[:length], " ")), physical.StartPlacement()}
			for i := 0; !f.status().Fault.Stands(); i++ {
				require.Less(t, i, 1000)
				f.Add(board.Job{Want: wants[i%2]})
				f.until("it rests or stops", func() bool { return f.status().State != board.Moving })
			}
			assert.Contains(t, f.requireStopped(board.JournalFailed).Cause, "journal")
			require.NoError(t, os.Remove(blocker))
			f.kill(true)
			f.open()
			f.requireTrueRecord(f.status())
		})
	}
}

func TestAssumeStartForgetsNoDoubt(t *testing.T) {
	onDesk(t, "lanes", func(c *config.Config) { c.Service.AssumeStart = true }, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4")})
		f.untilDragging()
		f.kill(false)
		f.open()
		assert.NotNil(t, f.status().Fault.Doubt)
	})
}

func TestAMissingControllerIsPickedUp(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.desk.SetLinkDown(true)
		f.Add(board.Job{Want: f.after("e2e4")})
		time.Sleep(time.Minute)
		assert.Equal(t, board.NoController, f.status().Fault.Kind)
		f.desk.SetLinkDown(false)
		f.requireShows(f.after("e2e4"))
	})
}

func TestAMoveByHandIsRecordedAheadOfTheGantrysOwn(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.reach("e2e4")
		require.NoError(t, f.Halt())
		f.Add(board.Job{Want: f.after("e2e4 g8f6"), Move: true})
		f.desk.Place(f.desk.Lift(f.at("d2")), f.at("d4"))
		f.Add(board.Job{Want: f.after("e2e4 g8f6 d2d4"), HandFrom: new(f.after("e2e4 g8f6")), Move: true})
		f.requireTrueRecord(f.status())
		f.kill(true)
		f.open()
		f.followAndResume()
		f.requireShows(f.after("e2e4 g8f6 d2d4"))
	})
}

func TestAPieceThatIsOffTheTableIsAskedFor(t *testing.T) {
	onDesk(t, "bin", nil, func(f *fixture) {
		f.reach("e2e4 d7d5")
		f.reach("e2e4 d7d5 e4d5")
		f.Add(board.Job{Want: physical.StartPlacement()})
		require.Error(t, f.Wait(f.t.Context()))
		status := f.status()
		assert.Equal(t, board.Waiting, status.State)
		require.Len(t, status.Fault.Handovers, 1)
		assert.Equal(t, f.at("d7"), status.Fault.Handovers[0].To)
		f.followAndResume()
		f.requireShows(physical.StartPlacement())
	})
}

func TestAHaltThatCouldOnlyLeaveItsMarkStopsTheNextDrag(t *testing.T) {
	onDesk(t, "lanes", nil, func(f *fixture) {
		f.Add(board.Job{Want: f.after("e2e4 e7e5")})
		f.untilDragging()
		require.NoError(t, os.WriteFile(filepath.Join(f.home, "halted"), nil, 0o600))
		time.Sleep(time.Minute)
		assert.Equal(t, board.Halted, f.status().State)
		assert.Equal(t, 1, f.desk.State().Drags)
	})
}
