package magnet_test

// These tests wrap the real backends, which talk to the test rig on a virtual clock.

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/gantry"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/grbl"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
)

var path = []motion.Point{{X: 125, Y: 75}, {X: 125, Y: 275}}

type switching struct {
	on   bool
	time time.Time
	head physical.Point
}

type bench struct {
	*testing.T
	magnet.Hardware
	inner  motion.Backend
	ctx    context.Context
	rig    *testrig.Rig
	config motion.Config

	unplugged, stuckOn, stuckOff atomic.Bool
	mu                           sync.Mutex
	log                          []switching
}

func onBench(t *testing.T, name string, speed float64, test func(*bench)) {
	t.Helper()
	for firmware, newBackend := range map[string]func() motion.Backend{testrig.GRBL: grbl.New, testrig.Marlin: marlin.New} {
		t.Run(firmware+" "+name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, err := config.Load("", "lanes")
				require.NoError(t, err)
				c.Magnet.On, c.Magnet.Off, c.Magnet.Host.GPIO, c.Backend.Home = nil, nil, &config.GPIOMagnet{}, false
				b := &bench{T: t, inner: newBackend(), config: gantry.Settings(c, calibration.None(c.Machine))}
				b.rig = testrig.New(t, testrig.Options{Firmware: firmware, Machine: c.Machine, Speed: speed})
				b.Hardware, b.ctx = magnet.WrapWith(b.inner, b.set), link.WithDialer(t.Context(), b.dial)
				defer func() { _ = b.Close(b.ctx) }()
				test(b)
			})
		})
	}
}

func (b *bench) dial() (io.ReadWriteCloser, error) {
	if b.unplugged.Load() {
		return nil, errors.New("unplugged")
	}
	return b.rig.Dial()
}

func (b *bench) set(on bool) error {
	if on && b.stuckOff.Load() || !on && b.stuckOn.Load() {
		return errors.New("stuck")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.log = append(b.log, switching{on, time.Now(), b.rig.State().Head})
	return nil
}

func (b *bench) start() {
	b.Helper()
	_, err := b.Open(b.ctx, b.config)
	require.NoError(b, err)
	require.NoError(b, b.Travel(b.ctx, path[0]))
}

// onFor requires that the magnet went off at the start, on, and off again.
func (b *bench) onFor() time.Duration {
	b.Helper()
	require.Len(b, b.log, 3)
	require.Equal(b, []bool{false, true, false}, []bool{b.log[0].on, b.log[1].on, b.log[2].on})
	return b.log[2].time.Sub(b.log[1].time)
}

func TestADrag(t *testing.T) {
	onBench(t, "", 1, func(b *bench) {
		b.config.GrabSeconds, b.config.ReleaseSeconds = 0.5, 0.25
		b.start()
		require.NoError(b, b.Drag(b.ctx, path))
		assert.Greater(b, b.onFor().Seconds(), 0.5+200/b.config.DragSpeedMMS)
		assert.Equal(b, []physical.Point{{X: 125, Y: 75}, {X: 125, Y: 275}}, []physical.Point{b.log[1].head, b.log[2].head})
		assert.Equal(b, 250*time.Millisecond, time.Since(b.log[2].time))
		assert.Zero(b, b.rig.State().Drags, "the controller's outputs are left alone")
		require.NoError(b, b.Close(b.ctx))
		assert.Zero(b, b.rig.State().Head, "parked")
	})
}

type hanging struct{ magnet.Hardware }

func (hanging) Drag(context.Context, []motion.Point) error {
	time.Sleep(time.Minute)
	return nil
}

func TestTheMagnetGoesOffWithoutWaitingForTheController(t *testing.T) {
	onBench(t, "stop", 1, func(b *bench) {
		b.start()
		ctx, stop := context.WithCancel(b.ctx)
		defer stop()
		time.AfterFunc(time.Second, stop)
		require.ErrorIs(b, b.Drag(ctx, path), context.Canceled)
		assert.Equal(b, time.Second, b.onFor())
	})
	onBench(t, "max_on_s", 0.3, func(b *bench) {
		b.config.MaxOnSeconds = 2
		b.start()
		require.ErrorContains(b, b.Drag(b.ctx, path), "magnet.max_on_s")
		assert.Equal(b, 2*time.Second, b.onFor())
	})
	onBench(t, "a backend that hangs", 1, func(b *bench) {
		b.config.MaxOnSeconds, b.Hardware = 2, magnet.WrapWith(hanging{b.inner.(magnet.Hardware)}, b.set)
		b.start()
		require.ErrorContains(b, b.Drag(b.ctx, path), "magnet.max_on_s")
		assert.Equal(b, 2*time.Second, b.onFor())
	})
	onBench(t, "a restart, then silence", 1, func(b *bench) {
		b.start()
		time.AfterFunc(time.Second, func() {
			b.unplugged.Store(true)
			b.rig.Restart()
			b.rig.Mute()
		})
		err := b.Drag(b.ctx, path)
		require.ErrorContains(b, err, "restarted")
		require.NotErrorIs(b, err, motion.ErrMagnetOn, "the controller has no say in that")
		assert.Equal(b, time.Second, b.onFor())
		require.NotErrorIs(b, b.Close(b.ctx), motion.ErrMagnetOn)
	})
}

func TestADragThatIsRefusedNeverSwitchesOn(t *testing.T) {
	onBench(t, "", 1, func(b *bench) {
		b.config.MaxOnSeconds = 1
		b.start()
		require.ErrorIs(b, b.Drag(b.ctx, path), motion.ErrRefused)
		assert.Len(b, b.log, 1)
	})
}

func TestADragThatComesAfterAHaltNeverSwitchesOn(t *testing.T) {
	onBench(t, "", 1, func(b *bench) {
		b.start()
		stopped, stop := context.WithCancel(b.ctx)
		stop()
		require.ErrorIs(b, b.Drag(stopped, path), motion.ErrRefused)
		assert.Len(b, b.log, 1)
	})
}

func TestAnOutputThatFails(t *testing.T) {
	onBench(t, "to go off", 1, func(b *bench) {
		b.start()
		b.stuckOn.Store(true)
		require.ErrorIs(b, b.Drag(b.ctx, path), motion.ErrMagnetOn)
		require.ErrorIs(b, b.Close(b.ctx), motion.ErrMagnetOn)
		assert.Equal(b, physical.Point(path[1]), b.rig.State().Head, "not parked")
	})
	onBench(t, "to go on", 1, func(b *bench) {
		b.start()
		b.stuckOff.Store(true)
		require.ErrorContains(b, b.Drag(b.ctx, path), "cannot switch the magnet on")
		require.NoError(b, b.Close(b.ctx))
		assert.Len(b, b.log, 2, "off is sent regardless")
		assert.Equal(b, physical.Point(path[0]), b.rig.State().Head)
	})
	onBench(t, "at SwitchOff", 1, func(b *bench) {
		b.stuckOn.Store(true)
		require.ErrorIs(b, b.SwitchOff(b.ctx, b.config), motion.ErrMagnetOn)
		assert.Equal(b, 1, b.rig.State().Opens, "the controller is stopped all the same")
	})
}

func TestSwitchOffNeedsNoController(t *testing.T) {
	onBench(t, "", 1, func(b *bench) {
		b.unplugged.Store(true)
		require.ErrorIs(b, b.SwitchOff(b.ctx, b.config), motion.ErrMagnetOff)
		assert.Len(b, b.log, 1)
	})
}
