package plugins_test

// These tests run both hardware backends against the test rig in memory, on a virtual clock.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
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
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
)

// TestMain keeps to one thread. On a virtual clock the goroutines take turns, and waking another thread for each turn
// only adds to the cost.
func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(800)
	m.Run()
}

var firmwares = []string{testrig.GRBL, testrig.Marlin}

type bench struct {
	t       *testing.T
	ctx     context.Context
	rig     *testrig.Rig
	backend motion.Backend
	config  motion.Config
}

var loadLanes = sync.OnceValues(func() (*config.Config, error) { return config.Load("", "lanes") })

// lanes returns a copy that a test may change, but for its slices.
func lanes(t *testing.T) *config.Config {
	t.Helper()
	loaded, err := loadLanes()
	require.NoError(t, err)
	c := *loaded
	c.Machine = new(*c.Machine)
	return &c
}

// onBench runs a test on the lanes machine, unless the options give another.
func onBench(t *testing.T, name string, options testrig.Options, test func(*bench)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			c := lanes(t)
			c.Machine = cmp.Or(options.Machine, c.Machine)
			options.Machine = c.Machine
			if options.Speed == 0 {
				options.Speed = 1
			}
			b := &bench{t: t, rig: testrig.New(t, options), backend: grbl.New(), config: gantry.Settings(c, calibration.None(c.Machine))}
			b.ctx, b.config.Home = link.WithDialer(t.Context(), b.rig.Dial), options.Homing
			if options.Firmware == testrig.Marlin {
				b.backend, b.config.MagnetOn, b.config.MagnetOff = marlin.New(), []string{"M106 S255"}, []string{"M107"}
			}
			defer b.backend.Close(b.ctx)
			test(b)
		})
	})
}

func (b *bench) open() {
	b.t.Helper()
	_, err := b.backend.Open(b.ctx, b.config)
	require.NoError(b.t, err)
}

// capture is the drags by which the pawn on a2 takes the one on a7. The second has more segments than any buffer holds.
func capture() [][]motion.Point {
	curve := []motion.Point{{X: 125, Y: 75}}
	for i := 1.0; i <= 30; i++ {
		curve = append(curve, motion.Point{X: 125 + 10*math.Sin(i*math.Pi/30), Y: 75 + 250*i/30})
	}
	return [][]motion.Point{{{X: 125, Y: 325}, {X: 75, Y: 325}}, curve}
}

// drag requires that a drag which is reported done has been made, and that the magnet is off in any case.
func (b *bench) drag(path []motion.Point) error {
	b.t.Helper()
	err := b.backend.Travel(b.ctx, path[0])
	if err == nil {
		err = b.backend.Drag(b.ctx, path)
	}
	state, end := b.rig.State(), physical.Point(path[len(path)-1])
	require.False(b.t, state.MagnetOn, "after: %v", err)
	if err == nil {
		require.False(b.t, state.Moving)
		require.Empty(b.t, state.Accidents)
		require.True(b.t, slices.ContainsFunc(state.Pieces, func(p physical.Placed) bool { return p.At.Distance(end) < 0.01 }))
	}
	return err
}

func (b *bench) capture() (err error) {
	b.t.Helper()
	for _, path := range capture() {
		if err = b.drag(path); err != nil {
			break
		}
	}
	return err
}

func TestACaptureOnEveryKindOfController(t *testing.T) {
	for name, options := range map[string]testrig.Options{
		"Uno":                        {Firmware: testrig.GRBL, ResetOnOpen: true, Homing: true},
		"no banner on opening":       {Firmware: testrig.GRBL},
		"inches and work positions":  {Firmware: testrig.GRBL, Settings: map[int]float64{13: 1, 10: 0}},
		"three times slower":         {Firmware: testrig.GRBL, Speed: 0.33},
		"FluidNC with its own words": {Firmware: testrig.GRBL, Banner: "[MSG:INFO: Hello]"},
		"Marlin that homes":          {Firmware: testrig.Marlin, ResetOnOpen: true, Homing: true},
		"Marlin that does not":       {Firmware: testrig.Marlin, Speed: 0.33},
	} {
		onBench(t, name, options, func(b *bench) {
			b.open()
			require.NoError(b.t, b.capture())
			require.NoError(b.t, b.backend.Close(b.ctx))
			assert.Equal(b.t, !options.Homing, b.rig.State().Head == physical.Point{}, "parked")
		})
	}
}

func TestAFaultAtEveryLineOfACapture(t *testing.T) {
	faults := map[string]testrig.Fault{
		"error": testrig.Error, "alarm": testrig.Alarm, "restart": testrig.Restart, "false ok": testrig.FalseOK,
		"abort": testrig.Abort, "silence": testrig.Silence, "hangup": testrig.Hangup, "garbage": testrig.Garbage,
		"resend": testrig.Resend, "bare resend": testrig.BareResend,
	}
	for _, firmware := range firmwares {
		var lines int
		onBench(t, firmware+" count", testrig.Options{Firmware: firmware}, func(b *bench) {
			b.open()
			b.rig.OnLine(func(string) testrig.Fault { lines++; return testrig.None })
			require.NoError(b.t, b.capture())
			b.rig.OnLine(func(string) testrig.Fault { return testrig.None })
		})
		for name, fault := range faults {
			resend := fault == testrig.Resend || fault == testrig.BareResend
			if resend && firmware == testrig.GRBL {
				continue
			}
			// Only a restart gets a killed Marlin's magnet off.
			options := testrig.Options{Firmware: firmware, ResetOnOpen: firmware == testrig.Marlin && fault == testrig.Alarm}
			for line := range lines {
				onBench(t, fmt.Sprint(firmware, " ", name, " ", line), options, func(b *bench) {
					b.open()
					b.atLine(line, func() testrig.Fault { return fault })
					if err := b.capture(); resend {
						require.NoError(b.t, err)
					} else if err != nil {
						require.NotErrorIs(b.t, err, motion.ErrMagnetOn)
					}
				})
			}
		}
		for line := range lines {
			onBench(t, fmt.Sprint(firmware, " stop ", line), testrig.Options{Firmware: firmware}, func(b *bench) {
				b.open()
				var stop context.CancelFunc
				b.ctx, stop = context.WithCancel(b.ctx)
				defer stop()
				b.atLine(line, func() testrig.Fault { stop(); return testrig.None })
				_ = b.capture()
				assert.Empty(b.t, b.rig.State().Accidents)
				assert.False(b.t, b.rig.State().Moving)
			})
		}
	}
}

func (b *bench) atLine(number int, meet func() testrig.Fault) {
	b.rig.OnLine(func(string) testrig.Fault {
		if number--; number == -1 {
			return meet()
		}
		return testrig.None
	})
}

func TestTheCoilIsNeverOnForTooLong(t *testing.T) {
	for _, firmware := range firmwares {
		onBench(t, firmware+" refused", testrig.Options{Firmware: firmware}, func(b *bench) {
			b.config.MaxOnSeconds = 1
			b.open()
			require.ErrorIs(b.t, b.drag(capture()[1]), motion.ErrRefused)
			assert.Zero(b.t, b.rig.State().Drags)
		})
		onBench(t, firmware+" cut short", testrig.Options{Firmware: firmware, Speed: 0.3}, func(b *bench) {
			b.config.MaxOnSeconds = 3
			b.open()
			require.ErrorContains(b.t, b.drag(capture()[1]), "magnet.max_on_s")
		})
	}
}

func TestOpeningSwitchesOffWhatAnEarlierHostLeftOn(t *testing.T) {
	for firmware, left := range map[string]string{testrig.GRBL: "G0 X125 Y75\nM8\nG0 X3", testrig.Marlin: "G0 X125 Y75 F9000\nM400\nM106 S255\nN1 G0 X3"} {
		onBench(t, firmware, testrig.Options{Firmware: firmware}, func(b *bench) {
			conn, err := b.rig.Dial()
			require.NoError(b.t, err)
			_, err = fmt.Fprint(conn, left)
			require.NoError(b.t, err)
			time.Sleep(time.Minute)
			require.NoError(b.t, conn.Close())
			require.True(b.t, b.rig.State().MagnetOn)
			b.open()
			assert.False(b.t, b.rig.State().MagnetOn)
			assert.Equal(b.t, physical.Point{X: 125, Y: 75}, b.rig.State().Head, "the half line is not run")
		})
	}
}

func TestGRBLAsItComes(t *testing.T) {
	onBench(t, "homes Z first", testrig.Options{Firmware: testrig.GRBL, Homing: true, HomesZ: true}, func(b *bench) {
		_, err := b.backend.Open(b.ctx, b.config)
		require.ErrorContains(b.t, err, "ALARM:9")
	})
	onBench(t, "soft limits", testrig.Options{Firmware: testrig.GRBL, Homing: true, Settings: map[int]float64{20: 1}}, func(b *bench) {
		b.open()
		require.ErrorContains(b.t, b.capture(), "ALARM:2")
	})
	onBench(t, "laser mode", testrig.Options{Firmware: testrig.GRBL, Settings: map[int]float64{32: 1}}, func(b *bench) {
		b.config.MagnetOn, b.config.MagnetOff = []string{"M3 S1000"}, []string{"M5"}
		b.open()
		require.NoError(b.t, b.capture())
	})
	onBench(t, "a stored offset", testrig.Options{Firmware: testrig.GRBL, WorkOffset: physical.Point{X: 5, Y: -70}}, func(b *bench) {
		b.open()
		require.NoError(b.t, b.capture())
	})
}

func TestMagnetCommandsOfSeveralLines(t *testing.T) {
	onBench(t, "servo", testrig.Options{Firmware: testrig.GRBL}, func(b *bench) {
		b.config.MagnetOn, b.config.MagnetOff = []string{"M3 S900", "G4 P0.3"}, []string{"M3 S0", "G4 P0.3"}
		b.open()
		require.NoError(b.t, b.capture())
	})
	onBench(t, "EEPROM", testrig.Options{Firmware: testrig.Marlin}, func(b *bench) {
		b.config.MagnetOff = []string{"M107", "M500"}
		_, err := b.backend.Open(b.ctx, b.config)
		require.ErrorContains(b.t, err, "EEPROM")
	})
	onBench(t, "unknown", testrig.Options{Firmware: testrig.Marlin}, func(b *bench) {
		b.config.MagnetOff = []string{"M9"}
		_, err := b.backend.Open(b.ctx, b.config)
		require.ErrorContains(b.t, err, "check magnet.on and magnet.off")
	})
}

func TestCheckSaysHowToFixEachSetting(t *testing.T) {
	fixes := func(b *bench) string {
		findings, err := b.backend.(motion.Checker).Check(b.ctx, b.config)
		require.NoError(b.t, err)
		var all []string
		for _, f := range findings {
			all = append(all, f.Fix)
		}
		assert.Empty(b.t, b.rig.State().Accidents)
		return strings.Join(all, "")
	}
	for _, firmware := range firmwares {
		options := testrig.Options{Firmware: firmware, Marlin: testrig.MarlinBuild{EmergencyParser: true}}
		onBench(t, firmware+" well set", options, func(b *bench) { assert.Empty(b.t, fixes(b)) })
	}
	stock := map[int]float64{1: 25, 13: 1, 32: 1, 110: 500, 121: 10}
	onBench(t, "stock GRBL", testrig.Options{Firmware: testrig.GRBL, Settings: stock}, func(b *bench) {
		assert.Regexp(b.t, `\$1=255.*\$13=0.*\$32=0.*\$110=15000.*\$121=700`, fixes(b))
	})
}
