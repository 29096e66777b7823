package sketch

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

func TestAHaltSwitchesOffAtOnceAndStartsNoOtherMove(t *testing.T) {
	for _, kind := range kinds {
		onBench(t, kind, "", func(t *testing.T, b *bench) {
			b.openAtPath()
			var asked time.Time
			b.requireSafe(b.dragWith(func(cancel func()) { asked = time.Now(); cancel() }), "stopped on request")
			assert.Equal(t, asked, b.switched)
			time.Sleep(10 * time.Second)
			assert.InDelta(t, path[0].X, b.at().X, 0.1, "still on the first line")
			assert.Equal(t, kind == "patzer", b.at().Y > path[1].Y-1, "only a firmware with no stop ends its move")
		})
	}
}

func TestWithNoStopAHaltIsBounded(t *testing.T) {
	onBench(t, "example", "", func(t *testing.T, b *bench) {
		b.config.Options, b.config.DragSpeedMMS = map[string]string{"stop": "", "stop_reply": ""}, 40
		b.openAtPath()
		began := time.Now()
		b.requireSafe(b.dragWith(func(cancel func()) { cancel() }), "stopped on request")
		assert.Less(t, time.Since(began).Seconds(), maxMoveSeconds+0.5)
	})
}

func TestFaultsInADrag(t *testing.T) {
	for _, kind := range kinds {
		greeting := map[string]string{"example": "lodestone firmware 1", "patzer": "autopatzer ready", "polled": "hello"}[kind]
		complaint := map[string]string{"example": "error hot", "patzer": "error: hot", "polled": "ERR hot"}[kind]
		for cause, event := range map[string]func(*bench){
			"restarted": func(b *bench) { b.greeting = greeting; b.restart() },
			complaint:   func(b *bench) { b.say(complaint) },
			"was lost":  func(b *bench) { b.hangUp() },
			"":          func(b *bench) { b.greeting, b.deaf = greeting, true; b.stop() }, // hung, until its port is opened again
		} {
			onBench(t, kind, cause, func(t *testing.T, b *bench) {
				b.openAtPath()
				b.requireSafe(b.dragWith(func(func()) { event(b) }), cause)
				assert.LessOrEqual(t, b.at().X, path[0].X+0.1, "no later line was begun")
			})
		}
		onBench(t, kind, "too slow", func(t *testing.T, b *bench) {
			b.config.MaxOnSeconds = 8
			b.openAtPath()
			b.with(func() { b.slowdown = 3 })
			began := time.Now()
			b.requireSafe(b.backend.Drag(b.ctx, path), "magnet.max_on_s")
			assert.Less(t, b.switched.Sub(began).Seconds(), 9.0)
		})
		onBench(t, kind, "unplugged", func(t *testing.T, b *bench) {
			b.openAtPath()
			assert.ErrorIs(t, b.dragWith(func(func()) { b.unplugged = true; b.hangUp() }), motion.ErrMagnetOn)
			assert.ErrorIs(t, b.backend.Close(b.ctx), motion.ErrMagnetOn)
			b.with(func() { b.unplugged = false })
			b.backend = b.board.NewBackend()
			require.NoError(t, b.backend.(motion.Switcher).SwitchOff(b.ctx, b.config))
			assert.False(t, b.magnet)
		})
		onBench(t, kind, "deaf for good", func(t *testing.T, b *bench) {
			b.openAtPath()
			var asked time.Time
			assert.ErrorIs(t, b.dragWith(func(cancel func()) { b.deaf, asked = true, time.Now(); cancel() }), motion.ErrMagnetOn)
			assert.Less(t, time.Since(asked), 10*time.Second, "before the host kills the plugin")
		})
	}
}

func TestAReplyMustComeInTurnAndNameTheRightPlace(t *testing.T) {
	onBench(t, "patzer", "early", func(_ *testing.T, b *bench) {
		b.openAtPath()
		b.requireSafe(b.dragWith(func(func()) { b.say("waited") }), "out of turn")
	})
	onBench(t, "example", "elsewhere", func(_ *testing.T, b *bench) {
		b.openAtPath()
		b.with(func() { b.instead = map[string]string{"go": "at 48.00 300.00"} })
		b.requireSafe(b.backend.Drag(b.ctx, path), "at (48.00, 300.00) and not at (48.00, 336.00)")
	})
	onBench(t, "example", "restarted between calls", func(t *testing.T, b *bench) {
		b.openAtPath()
		b.with(func() { b.say("lodestone firmware 1") })
		synctest.Wait()
		b.requireSafe(b.backend.Drag(b.ctx, path), "restarted")
		assert.Zero(t, b.count("on"))
	})
}

// An answer to a question from before the halt must not pass for the magnet's going off.
func TestAStaleReplyConfirmsNothing(t *testing.T) {
	onBench(t, "patzer", "", func(t *testing.T, b *bench) {
		b.openAtPath()
		assert.ErrorIs(t, b.dragWith(func(cancel func()) {
			b.deaf = true
			cancel()
			time.AfterFunc(time.Second, func() { b.with(func() { b.say("waited") }) })
		}), motion.ErrMagnetOn)
	})
}

func TestAFirmwareThatOnlyAnswersOnArrival(t *testing.T) {
	onBench(t, "ghost", "is halted once it has answered", func(t *testing.T, b *bench) {
		b.openAtPath()
		b.requireSafe(b.dragWith(func(cancel func()) { cancel() }), "stopped on request")
		assert.InDelta(t, path[0].X, b.at().X, 0.1, "still on the first line")
	})
	onBench(t, "ghost", "may be in an earlier host's move", func(t *testing.T, b *bench) {
		b.greeting, b.config.Options["greeting"] = "", ""
		time.AfterFunc(3*time.Second, func() { b.with(func() { b.say("ok") }) })
		b.openAtPath()
		assert.Less(t, limits.Distance(b.at(), path[0]), 0.01, "that move's answer is not taken for ours")
	})
	onBench(t, "ghost", "is not said to answer", func(t *testing.T, b *bench) {
		b.greeting, b.config.Options["greeting"] = "", ""
		findings, err := b.backend.(motion.Checker).Check(b.ctx, b.config)
		require.NoError(t, err)
		assert.Contains(t, findings[0].Message, "only a move can show")
	})
}
