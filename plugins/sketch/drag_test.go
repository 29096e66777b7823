package sketch

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

func TestADragKeepsToItsPath(t *testing.T) {
	for kind, allowedMM := range map[string]float64{"example": 0.01, "patzer": 3, "polled": 0.1} {
		onBench(t, kind, "", func(t *testing.T, b *bench) {
			b.openAtPath()
			done, began := make(chan error, 1), time.Now()
			go func() { done <- b.backend.Drag(b.ctx, path) }()
			var worstMM float64
			var on, first, last time.Time
			for ; len(done) == 0; time.Sleep(5 * time.Millisecond) {
				b.with(func() {
					worstMM = max(worstMM, distanceToPath(b.at()))
					if b.moving() {
						assert.True(t, b.magnet)
						on, last = b.switched, b.ends
					} else if last.IsZero() {
						first = time.Now()
					}
				})
			}
			require.NoError(t, <-done)
			assert.Less(t, worstMM, allowedMM)
			assert.InDelta(t, 0.1, first.Sub(on).Seconds(), 0.01, "the grab")
			assert.InDelta(t, 0.1, time.Since(last).Seconds(), 0.03, "the release")
			assert.InEpsilon(t, b.plannedSeconds(), time.Since(began).Seconds(), 0.03)
			assert.False(t, b.magnet)
			assert.Less(t, limits.Distance(b.at(), path[3]), 0.1)
		})
	}
}

func TestRefusals(t *testing.T) {
	onBench(t, "patzer", "", func(t *testing.T, b *bench) {
		b.config.MaxOnSeconds = 4
		b.openAtPath()
		sent := b.count("")
		assert.ErrorIs(t, b.backend.Travel(b.ctx, motion.Point{X: 601}), motion.ErrRefused)
		err := b.backend.Drag(b.ctx, path)
		assert.ErrorIs(t, err, motion.ErrRefused)
		assert.ErrorContains(t, err, "stray_mm")
		stopped, stop := context.WithCancel(b.ctx)
		stop()
		assert.ErrorIs(t, b.backend.Drag(stopped, []motion.Point{path[0], path[0]}), motion.ErrRefused)
		assert.Equal(t, sent, b.count(""))
		require.NoError(t, b.backend.Drag(b.ctx, []motion.Point{path[0], path[0]}), "centring a piece")
		assert.Equal(t, []string{"grab", "wait", "release", "wait"}, b.heard[sent:])
	})
}

func TestWithoutHoming(t *testing.T) {
	onBench(t, "example", "parks", func(t *testing.T, b *bench) {
		b.config.Home = false
		b.goStraight(path[2], 1000, 1000)
		b.openAtPath()
		_, err := b.backend.Home(b.ctx)
		require.ErrorIs(t, err, motion.ErrRefused)
		require.NoError(t, b.backend.Close(b.ctx))
		assert.Equal(t, []int{1, 0, 1}, []int{b.count("zero"), b.count("home"), b.count("go 0.00 0.00 ")})
	})
	onBench(t, "example", "stays", func(t *testing.T, b *bench) {
		b.config.Home = false
		b.openAtPath()
		ctx, cancel := context.WithCancel(b.ctx)
		cancel()
		require.NoError(t, b.backend.Close(ctx))
		assert.Equal(t, 1, b.count("go"))
	})
	onBench(t, "patzer", "needs a restart", func(t *testing.T, b *bench) {
		b.config.Home = false
		_, err := b.backend.Open(b.ctx, b.config)
		require.ErrorContains(t, err, `did not say "autopatzer ready"`)
		require.NoError(t, b.backend.Close(b.ctx))
		b.greeting, b.backend = "autopatzer ready", b.board.NewBackend()
		b.openAtPath()
	})
}

func TestADragFromWhereHomingIsOnlyThoughtToEnd(t *testing.T) {
	onBench(t, "patzer", "", func(t *testing.T, b *bench) {
		info, err := b.backend.Open(b.ctx, b.config)
		require.NoError(t, err)
		sent := b.count("")
		require.NoError(t, b.backend.Drag(b.ctx, []motion.Point{info.Head, {X: 48}}))
		assert.Equal(t, []string{"goto 0.0000 0.0000", "wait", "grab"}, b.heard[sent:sent+3])
	})
}

func TestWhatIsSent(t *testing.T) {
	line := []motion.Point{path[0], {X: 148, Y: 96}, {X: 248, Y: 196}}
	onBench(t, "example", "CoreXY, with the magnet on the host", func(t *testing.T, b *bench) {
		b.config.CoreXY, b.config.DragSpeedMMS, b.config.DragAccelerationMMS2 = true, 200, 500
		b.config.MagnetOn, b.config.MagnetOff, b.config.HostMagnet.GPIO = nil, nil, &motion.GPIOMagnet{}
		b.openAtPath()
		require.NoError(t, b.backend.Drag(b.ctx, line))
		assert.Equal(t, []string{"go 148.00 96.00 200.00 500.00", "go 248.00 196.00 176.78 353.55"}, b.heard[3:])
	})
	onBench(t, "polled", "with a queue, and offsets", func(t *testing.T, b *bench) {
		b.config.StopsAtCorners, b.config.Options["x_offset_mm"], b.config.Options["y_offset_mm"] = false, "8", "96"
		b.openAtPath()
		sent := b.count("")
		require.NoError(t, b.backend.Drag(b.ctx, line))
		assert.Equal(t, []string{"on", "M 1400 0", "M 2400 -1000", "S", "off"}, slices.Compact(b.heard[sent:]))
	})
}
