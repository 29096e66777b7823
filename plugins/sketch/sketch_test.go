package sketch

import (
	"context"
	"fmt"
	"maps"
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
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
	"lodestone/plugins/sensor"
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

func TestCheckNamesWhatTheFirmwareLacks(t *testing.T) {
	for kind, want := range map[string][]string{
		"example": nil,
		"patzer":  {"has no stop", "does not say where the head is", "chooses its own speeds"},
		"polled":  {"does not say where the head is", "computer or the cable fails", "chooses its own speeds"},
	} {
		onBench(t, kind, "", func(t *testing.T, b *bench) {
			findings, err := b.backend.(motion.Checker).Check(b.ctx, b.config)
			require.NoError(t, err)
			require.Len(t, findings, 1+len(want))
			for i, text := range want {
				assert.Contains(t, findings[i+1].Message, text)
			}
			require.NoError(t, b.backend.Close(b.ctx))
			assert.Equal(t, motion.Point{}, b.at())
		})
	}
}

func TestBadOptionsAreNamedBeforeThePortIsOpened(t *testing.T) {
	for want, change := range map[string]map[string]string{
		"wiat is not an option":        {"wiat": "wait", "wait": ""},
		"go needs {x} and {y}":         {"go": "goto {x}"},
		"or else {dx} and {dy}":        {"go": "goto {x} {dy}"},
		"go holds {z}":                 {"go": "goto {x} {y} {z}"},
		"home must be one line":        {"home": "a\nb"},
		"needs wait_reply":             {"wait_reply": ""},
		"answer to wait":               {"wait": ""},
		"when a move has ended":        {"wait": "", "wait_reply": ""},
		"when homing has ended":        {"wait": "", "wait_reply": "", "go_reply": "ok"},
		"that the magnet is off":       {"wait": "", "wait_reply": "", "go_reply": "ok", "home_reply": "ok"},
		"wait_reply matches every":     {"wait_reply": "*"},
		"once each":                    {"wait_reply": "at {x}"},
		"home is missing":              {"home": ""},
		"cannot be 0":                  {"y_unit_mm": "0"},
		`unit_mm is "NaN"`:             {"unit_mm": "NaN"},
		"rounds a place to 4.8 mm":     {"decimals": "1"},
		"decimals is 2.5":              {"decimals": "2.5"},
		"stray_mm is -1":               {"stray_mm": "-1"},
		`line_end is ";"`:              {"line_end": ";"},
		"it must be true or false":     {"coil_timeout": "20"},
		"greeting is not plain text: ": {"greeting": "\xff"},
	} {
		onBench(t, "patzer", want, func(t *testing.T, b *bench) {
			maps.Copy(b.config.Options, change)
			_, err := b.backend.Open(b.ctx, b.config)
			assert.ErrorContains(t, err, want)
			assert.Zero(t, b.opens)
		})
	}
}

func TestAnotherFirmwareIsQuoted(t *testing.T) {
	onBench(t, "example", "", func(t *testing.T, b *bench) {
		b.run = polled
		_, err := b.backend.Open(b.ctx, b.config)
		assert.ErrorContains(t, err, `the controller said "OK"`)
	})
}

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
