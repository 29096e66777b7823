package sketch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

func TestAFirmwareThatTakesDistancesIsCaughtInItsFirstTravel(t *testing.T) {
	for name, to := range map[string]motion.Point{"far": {X: 500, Y: 400}, "a jog": {X: 10}} {
		onBench(t, "ghost", name, func(t *testing.T, b *bench) {
			b.config.Options["go"] = "G00 X{x} Y{y}"
			b.run = func(f *firmware, words []string) {
				if len(f.heard) == 1 { // it wakes its motors
					f.ends = time.Now().Add(time.Second)
					f.block()
				}
				ghost(f, words)
			}
			_, err := b.backend.Open(b.ctx, b.config)
			require.NoError(t, err)
			b.requireSafe(b.backend.Travel(b.ctx, to), "{dx} and {dy}")
			require.NoError(t, b.backend.Close(b.ctx))
			assert.Less(t, limits.Distance(b.at(), motion.Point{}), 45.5)
		})
	}
	onBench(t, "ghost", "that names its place", func(t *testing.T, b *bench) {
		b.config.Options["go"], b.config.Options["go_reply"] = "G00 X{x} Y{y}", "at {x} {y}"
		b.run = func(f *firmware, words []string) {
			n := numbers(strings.Fields(strings.NewReplacer("X", "", "Y", "").Replace(strings.Join(words, " "))))
			to := motion.Point{X: f.at().X + n[0], Y: f.at().Y + n[1]}
			f.start(0, func(float64) motion.Point { return to })
			f.say(fmt.Sprint("at ", to.X, " ", to.Y))
		}
		_, err := b.backend.Open(b.ctx, b.config)
		require.NoError(t, err)
		b.requireSafe(b.backend.Travel(b.ctx, path[2]), "{dx} and {dy}")
		assert.Less(t, limits.Distance(b.at(), motion.Point{}), 30.0)
	})
}

func TestAFirmwareThatIsSlowToAnswerIsNotTakenToTakeDistances(t *testing.T) {
	for name, delays := range map[string][]time.Duration{"always": {300}, "once": {0, 0, 0, 200, 0}, "from then on": {0, 0, 0, 900}} {
		onBench(t, "ghost", name, func(t *testing.T, b *bench) {
			b.config.Options["go"] = "M {x} {y}"
			b.run = func(f *firmware, words []string) {
				n := numbers(words)
				f.goStraight(motion.Point{X: n[0], Y: n[1]}, 150, 700)
				f.ends = f.ends.Add(delays[min(len(f.heard), len(delays))-1] * time.Millisecond)
				f.block()
				f.say("ok")
			}
			b.openAtPath()
			assert.Less(t, limits.Distance(b.at(), path[0]), 0.1)
		})
	}
}

func TestRelativeMovesDoNotAddUpTheirRounding(t *testing.T) {
	onBench(t, "ghost", "", func(t *testing.T, b *bench) {
		b.openAtPath()
		assert.Equal(t, []string{"G00 X48.0 Y96.0"}, b.heard)
		to := path[0]
		for range 100 {
			to = motion.Point{X: to.X + 0.04, Y: to.Y - 0.26}
			require.NoError(t, b.backend.Travel(b.ctx, to))
			require.NoError(t, b.backend.Travel(b.ctx, motion.Point{X: to.X + 0.001, Y: to.Y}))
		}
		require.NoError(t, b.backend.Drag(b.ctx, append([]motion.Point{to}, path...)))
		assert.Less(t, limits.Distance(b.at(), path[3]), 0.01)
		require.NoError(t, b.backend.Close(b.ctx))
		assert.Less(t, limits.Distance(b.at(), motion.Point{}), 0.01, "parked")
	})
}
