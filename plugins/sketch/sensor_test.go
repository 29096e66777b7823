package sketch

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/internal/link"
	"lodestone/plugins/sensor"
)

func TestTheSensorSharesThePort(t *testing.T) {
	onBench(t, "patzer", "", func(t *testing.T, b *bench) {
		s := b.board.NewSensor()
		_, err := s.Configure(sensor.Config{Port: b.config.Port, Options: map[string]string{"ask": "scan"}})
		require.NoError(t, err)
		var latest sensor.Reading
		feels := func(square int) (occupied bool) {
			synctest.Wait()
			b.with(func() { occupied = latest.Inputs[square] == sensor.Occupied })
			return occupied
		}
		ended := make(chan error, 1)
		go func() { ended <- s.Watch(b.ctx, func(r sensor.Reading) { b.with(func() { latest = r }) }) }()
		time.Sleep(3 * time.Second)
		assert.True(t, feels(63))

		b.openAtPath()
		require.NoError(t, b.backend.Drag(b.ctx, path))
		b.with(func() {
			assert.NotContains(t, b.heard[slices.Index(b.heard, "grab"):], "scan", "no poll while the head moves")
		})
		require.NoError(t, b.backend.Travel(b.ctx, path[0]))
		b.requireSafe(b.dragWith(func(cancel func()) { cancel() }), "stopped")
		require.NoError(t, b.backend.Close(b.ctx))
		b.with(func() { b.say("piecedown b1") })
		assert.True(t, feels(1), "readings outlast a fault and its session")
		b.backend = b.board.NewBackend()
		b.openAtPath()
		assert.Equal(t, 1, b.opens)

		require.Empty(t, ended)
		b.with(b.hangUp)
		assert.ErrorIs(t, <-ended, link.ErrLost)
	})
}

func TestASensorThatStartsWhileTheHeadMovesIsReadBeforeTheNextMove(t *testing.T) {
	onBench(t, "patzer", "", func(t *testing.T, b *bench) {
		b.openAtPath()
		s := b.board.NewSensor()
		_, err := s.Configure(sensor.Config{Port: b.config.Port, Options: map[string]string{"ask": "scan"}})
		require.NoError(t, err)
		ended, readings := make(chan error, 1), 0
		time.AfterFunc(time.Second, func() { ended <- s.Watch(b.ctx, func(sensor.Reading) { b.with(func() { readings++ }) }) })
		require.NoError(t, b.backend.Drag(b.ctx, slices.Repeat(path, 2)))
		require.NoError(t, b.backend.Travel(b.ctx, path[0]))
		b.with(func() { assert.NotZero(t, readings) })
		require.NoError(t, b.backend.Drag(b.ctx, slices.Repeat(path, 2)))
		assert.Empty(t, ended, "the firmware was not asked, so it was not silent")
	})
}
