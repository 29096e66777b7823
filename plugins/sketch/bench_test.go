package sketch

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

type bench struct {
	*firmware
	ctx     context.Context
	board   *Board
	backend motion.Backend
	config  motion.Config
}

var kinds = []string{"example", "patzer", "polled"}

func onBench(t *testing.T, kind, name string, test func(*testing.T, *bench)) {
	t.Helper()
	t.Run(kind+" "+name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			b := &bench{firmware: &firmware{t: t, run: example}, board: &Board{}, config: motion.Config{
				Port: "port", Home: true, Max: motion.Point{X: 600, Y: 432}, StopsAtCorners: true, Options: map[string]string{},
				SpeedMMS: 250, DragSpeedMMS: 150, AccelerationMMS2: 700,
				MagnetOn: []string{"on"}, MagnetOff: []string{"off"}, GrabSeconds: 0.1, ReleaseSeconds: 0.1, MaxOnSeconds: 20,
			}}
			switch c := &b.config; kind {
			case "patzer":
				file, err := config.Load(".", "../../examples/machines/autopatzer/machine.toml")
				require.NoError(t, err)
				b.run, c.Options, c.MagnetOn, c.MagnetOff = patzer, file.Backend.Options, file.Magnet.On, file.Magnet.Off
				c.SpeedMMS, c.DragSpeedMMS, c.AccelerationMMS2, c.DragAccelerationMMS2 = 400, 300, 2000, 600
			case "ghost":
				file, err := config.Load(".", "../../examples/machines/ghostchess/machine.toml")
				require.NoError(t, err)
				b.run, b.greeting, c.Options = ghost, "start", file.Backend.Options
				c.Home, c.MagnetOn, c.MagnetOff, c.HostMagnet, c.SpeedMMS = false, nil, nil, motion.HostMagnet{GPIO: &motion.GPIOMagnet{}}, 150
			case "polled":
				b.run, c.Options = polled, map[string]string{
					"go": "M {x} {y}", "go_reply": "OK", "wait": "S", "wait_reply": "OK", "busy_reply": "BUSY", "stop": "X", "stop_reply": "OK",
					"home": "H", "home_reply": "OK", "magnet_reply": "OK", "error": "ERR*", "greeting": "hello",
					"x_unit_mm": "0.1", "y_unit_mm": "-0.1", "decimals": "0",
				}
			}
			b.ctx, b.backend = link.WithDialer(t.Context(), b.dial), b.board.NewBackend()
			test(t, b)
			_ = b.backend.Close(b.ctx)
			b.with(b.hangUp)
			time.Sleep(time.Minute) // for a firmware that is still in a move
		})
	})
}

var path = []motion.Point{{X: 48, Y: 96}, {X: 48, Y: 336}, {X: 240, Y: 400}, {X: 288, Y: 352}}

func (b *bench) openAtPath() {
	b.t.Helper()
	_, err := b.backend.Open(b.ctx, b.config)
	require.NoError(b.t, err)
	require.NoError(b.t, b.backend.Travel(b.ctx, path[0]))
}

// dragWith does something a while into the first line of a drag.
func (b *bench) dragWith(event func(cancel func())) error {
	ctx, cancel := context.WithCancel(b.ctx)
	defer cancel()
	time.AfterFunc(400*time.Millisecond, func() { b.with(func() { event(cancel) }) })
	return b.backend.Drag(ctx, path)
}

func (b *bench) requireSafe(err error, cause string) {
	b.t.Helper()
	require.ErrorContains(b.t, err, cause)
	assert.NotErrorIs(b.t, err, motion.ErrRefused)
	assert.NotErrorIs(b.t, err, motion.ErrMagnetOn)
	b.with(func() { assert.False(b.t, b.magnet || b.moving(), "at rest, with the magnet off") })
	assert.ErrorIs(b.t, b.backend.Travel(b.ctx, path[0]), motion.ErrRefused)
}

func (b *bench) count(prefix string) (count int) {
	b.with(func() {
		count = len(slices.DeleteFunc(slices.Clone(b.heard), func(line string) bool { return !strings.HasPrefix(line, prefix) }))
	})
	return count
}

func (b *bench) plannedSeconds() float64 {
	c, points := b.config, []physical.Point{}
	for _, p := range path {
		points = append(points, physical.Point(p))
	}
	g := physical.Gantry{
		SpeedMMS: c.SpeedMMS, AccelerationMMS2: c.AccelerationMMS2, DragAccelerationMMS2: c.DragAccelerationMMS2,
		StopsAtCorners: true, MaxStrayMM: b.backend.(*backend).dialect.strayMM,
	}
	return c.GrabSeconds + g.PathSeconds(points, c.DragSpeedMMS) + c.ReleaseSeconds
}

func distanceToPath(p motion.Point) float64 {
	least := math.Inf(1)
	for i := range path[1:] {
		line := physical.Bin{From: physical.Point(path[i]), To: physical.Point(path[i+1])}
		least = min(least, line.Nearest(physical.Point(p)).Distance(physical.Point(p)))
	}
	return least
}
