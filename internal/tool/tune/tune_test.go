package tune_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/belief"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/config"
	"lodestone/internal/tool/prompt"
	"lodestone/physical"
)

var seeds = flag.Int("seeds", 1, "how many random machines of each preset to tune")

func virtually(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, test)
	})
}

func TestRandomMachines(t *testing.T) {
	t.Parallel()
	for i, preset := range []string{"lanes", "tournament", "compact", "corexy", "magnetic"} {
		for seed := range uint64(*seeds) {
			virtually(t, fmt.Sprint(preset, seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, uint64(i)))
				between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
				physics := testrig.Physics{
					LagMM: between(0, 5), HoldsMMS: between(60, 200), HoldsMMS2: between(400, 900), GrabSeconds: between(0.02, 0.2),
					NoiseMM: 0.1, ScatterMM: 0.05, Seed: seed,
				}
				b := newBench(t, preset, "marlin", reeds, physics)
				shift := cmplx.Rect(between(0, 4), between(0, 2*math.Pi))
				b.misalign(physical.Point{X: real(shift), Y: imag(shift)}, between(-0.4, 0.4), between(0.996, 1.004), between(-0.004, 0.004))
				began := time.Now()
				tuned, err := b.run(t.Context())
				require.NoError(t, err, b.output.String())

				got, m := tuned.Tuning, b.config.Machine
				t.Logf("lands within %.2f mm, at %.0f%% of the speed, after %.0f s",
					b.landingMM(tuned, physics.LagMM), 100*got.DragSpeedMMS/(0.9*physics.HoldsMMS), time.Since(began).Seconds())
				assert.Less(t, b.landingMM(tuned, physics.LagMM), 1.0)
				assert.InDelta(t, 0.875, got.DragSpeedMMS/(0.9*physics.HoldsMMS), 0.075, b.output.String())
				assert.Less(t, got.DragAccelerationMMS2, 0.9*physics.HoldsMMS2)
				assert.InDelta(t, 1.9*physics.GrabSeconds, got.GrabMS/1000, 0.4*physics.GrabSeconds+0.015)
				assert.InDelta(t, 0.3*m.SquareMM, got.ReachMM, 0.8)
				assert.LessOrEqual(t, b.hardest.SpeedMMS, m.Gantry.SpeedMMS)
				assert.LessOrEqual(t, b.hardest.AccelerationMMS2, m.Gantry.AccelerationMMS2)
				assert.Less(t, time.Since(began), 10*time.Minute)
				b.requireStartPosition(1.2)
			})
		}
	}
}

func TestItKeepsClearOfSlotsThatMayHoldAPiece(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, "tournament", "grbl", reeds, testrig.Physics{}) // whose king is quickest by way of the slots
		m := b.config.Machine
		for _, slot := range m.Slots {
			b.unsure = append(b.unsure, belief.Place{At: slot, May: belief.Nothing | belief.Of('Q')})
		}
		b.onDrag = func() {
			for _, slot := range m.Slots {
				require.Greater(t, distanceToPath(slot, b.dragged), m.RadiusMM('Q')+m.RadiusMM('P')+m.HandErrorMM)
			}
		}
		_, err := b.run(t.Context())
		require.NoError(t, err)
	})
}

func TestWhatTheBackendIgnoresIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		backend, options string
		speedMMS         float64
	}{{"grbl", "", 225}, {"some-plugin", "", 225}, {config.Sketch, "options.go = 'goto {x} {y}'", 150}} {
		virtually(t, c.backend, func(t *testing.T) {
			b := newBench(t, "lanes", c.backend, c.options+reeds+"masked = ['b3', 'd6']", testrig.Physics{})
			tuned, err := b.run(t.Context())
			require.NoError(t, err)
			want := b.mapped.Tuning
			want.DragSpeedMMS, want.GrabMS, want.ReachMM = c.speedMMS, 50, tuned.Tuning.ReachMM
			assert.Equal(t, want, tuned.Tuning)
		})
	}
}

func TestATravelThatEndsAtTheSquares(t *testing.T) {
	t.Parallel()
	for want, shift := range map[string]physical.Point{"": {X: 2, Y: 2}, "out of reach": {Y: 4.5}} {
		virtually(t, want, func(t *testing.T) {
			b := newBench(t, "bin", "grbl", reeds, testrig.Physics{})
			b.misalign(shift, 0, 1, 0)
			if tuned, err := b.run(t.Context()); want == "" {
				require.NoError(t, err)
				assert.Less(t, b.landingMM(tuned, 0), 0.5)
				assert.Equal(t, 96.0, tuned.Tuning.DragSpeedMMS, "nothing slipped, so the owner's figure is not lowered")
			} else {
				assert.ErrorContains(t, err, want)
			}
			b.requireStartPosition(shift.Length() + 0.1)
		})
	}
}

func TestAPersonStandsInForTheSensors(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b, questions := newBench(t, "tournament", "grbl", "", testrig.Physics{HoldsMMS: 140}), 0
		b.onPrint = func(text string) {
			if !strings.Contains(text, "[yes, no]") {
				return
			}
			square, _ := physical.ParseSquare(regexp.MustCompile(`[a-h][1-8]`).FindString(text))
			if questions++; strings.Contains(text, "Put it") {
				b.table.Place(b.inDoubt, b.config.Machine.Centre(square).Add(physical.Point{X: 3}))
			}
			b.answers <- map[bool]string{true: " Y", false: "no"}[b.table.Feels(square)]
		}
		tuned, err := b.run(t.Context())
		require.NoError(t, err)
		assert.InDelta(t, 0.875, tuned.Tuning.DragSpeedMMS/126, 0.075)
		assert.Less(t, questions, 25)
		b.requireStartPosition(0.1)

		b.onPrint = func(string) {}
		close(b.answers)
		_, err = b.run(t.Context())
		assert.ErrorIs(t, err, prompt.ErrGivenUp)
	})
}

func TestItStopsRatherThanDragBlind(t *testing.T) {
	t.Parallel()
	e5 := physical.Point{X: 325, Y: 225}
	for name, c := range map[string]struct {
		physics testrig.Physics
		drag    int // after which the mishap comes
		mishap  func(*bench)
		want    string
	}{
		"a piece put in the way": {drag: 9, mishap: func(b *bench) { b.table.Place(32, e5) }, want: "something is felt on e5"},
		"a piece taken":          {drag: 9, mishap: func(b *bench) { b.table.Place(0, physical.OffTable) }, want: "white rook is not felt on a1"},
		"a weak magnet":          {physics: testrig.Physics{GrabSeconds: 1}, drag: 1, mishap: func(*bench) {}, want: "did not follow the magnet even at 40 mm/s"},
	} {
		virtually(t, name, func(t *testing.T) {
			b := newBench(t, "lanes", "marlin", reeds, c.physics)
			b.onDrag = func() {
				if b.table.State().Drags == c.drag {
					c.mishap(b)
				}
			}
			_, err := b.run(t.Context())
			assert.ErrorContains(t, err, c.want)
			assert.Equal(t, c.drag, b.table.State().Drags)
			assert.NotEqual(t, -1, b.inDoubt)
		})
	}
}

func TestAPieceThatCannotBeFoundStaysInDoubt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, "lanes", "grbl", reeds, testrig.Physics{HoldsMMS: 100})
		b.onPrint = func(text string) {
			if strings.Contains(text, "Looking") {
				b.table.Place(b.inDoubt, physical.OffTable)
			}
		}
		_, err := b.run(t.Context())
		assert.ErrorContains(t, err, "was not found again")
		assert.False(t, b.table.State().Pieces[b.inDoubt].OnTable())
	})
}

func TestNothingMovesOnceTheContextEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, "lanes", "grbl", reeds, testrig.Physics{})
		ctx, halt := context.WithCancel(t.Context())
		b.onDrag = halt
		_, err := b.run(ctx)
		assert.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, 1, b.table.State().Drags)
	})
}

func TestBasesWithNoRoomForTheErrorsAreRefused(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, "lanes", "grbl", reeds, testrig.Physics{})
		b.config.Machine.BaseMM[physical.Pawn] = 42
		_, err := b.run(t.Context())
		assert.ErrorContains(t, err, "too little room")
		assert.Zero(t, b.table.State().Drags)
	})
}
