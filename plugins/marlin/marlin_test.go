package marlin_test

// These tests run against the test rig in memory, on a virtual clock.

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.bug.st/serial"

	"lodestone/internal/board/gantry"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/physical"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/marlin"
	"lodestone/plugins/motion"
)

// TestMain keeps to one thread, on which goroutines that take turns on a virtual clock cost half as much.
func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(1)
	m.Run()
}

var builds = map[string]testrig.MarlinBuild{"stock": {}, "parser": {EmergencyParser: true}}

type session struct {
	*testing.T
	motion.Backend
	ctx    context.Context
	rig    *testrig.Rig
	config motion.Config
}

func onRig(t *testing.T, name string, options testrig.Options, test func(*session)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			c, err := config.Load("", "lanes")
			require.NoError(t, err)
			c.Backend.Name, c.Backend.Home = "marlin", options.Homing
			c.Magnet.On, c.Magnet.Off = []string{"M106 S255"}, []string{"M107"}
			options.Firmware, options.Machine, options.Speed = testrig.Marlin, c.Machine, 1
			s := &session{T: t, Backend: marlin.New(), rig: testrig.New(t, options), config: gantry.Settings(c, calibration.None(c.Machine))}
			s.ctx = link.WithDialer(t.Context(), s.rig.Dial)
			defer func() { _ = s.Close(s.ctx) }()
			test(s)
		})
	})
}

func (s *session) open() {
	s.Helper()
	_, err := s.Open(s.ctx, s.config)
	require.NoError(s, err)
}

// curve takes the pawn on a2 to a6.
func curve(segments float64) []motion.Point {
	var path []motion.Point
	for i := 0.0; i <= segments; i++ {
		path = append(path, motion.Point{X: 125 + 10*math.Sin(i*math.Pi/segments), Y: 75 + 200*i/segments})
	}
	return path
}

// halt stops a call some time after its start. It returns how far the head then went, and for how long the magnet stayed on.
func (s *session) halt(after time.Duration, call func(context.Context) error) (ranMM float64, onFor time.Duration, err error) {
	ctx, stop := context.WithCancel(s.ctx)
	ended := make(chan error, 1)
	go func() { ended <- call(ctx) }()
	time.Sleep(after)
	stop()
	at, stopped := s.rig.State().Head, time.Now()
	for len(ended) == 0 {
		time.Sleep(10 * time.Millisecond)
		if s.rig.State().MagnetOn {
			onFor = time.Since(stopped)
		}
	}
	require.False(s, s.rig.State().MagnetOn || s.rig.State().Moving, "when the call returns")
	return s.rig.State().Head.Distance(at), onFor, <-ended
}

func TestAHaltAtAnyMomentOfADrag(t *testing.T) {
	for name, c := range map[string]struct {
		segments    float64
		maxSpeedMMS float64 // of a firmware that is slower than the machine file says
		pin         bool
		maxOn       time.Duration
	}{
		"short":                 {segments: 3, maxOn: 350 * time.Millisecond},
		"long":                  {segments: 24, maxOn: 350 * time.Millisecond},
		"a move waits for room": {segments: 24, maxSpeedMMS: 40, maxOn: 2200 * time.Millisecond},
		"M42":                   {segments: 3, pin: true, maxOn: 1200 * time.Millisecond},
	} {
		for buildName, build := range builds {
			build.MaxSpeedMMS = c.maxSpeedMMS
			for after := 55 * time.Millisecond; after < 1500*time.Millisecond; after += 110 * time.Millisecond {
				onRig(t, fmt.Sprint(name, " ", buildName, " ", after), testrig.Options{Marlin: build}, func(s *session) {
					if c.pin {
						s.config.MagnetOn, s.config.MagnetOff = []string{"M42 P11 S255"}, []string{"M42 P11 S0"}
					}
					s.open()
					path := curve(c.segments)
					require.NoError(s, s.Travel(s.ctx, path[0]))
					ranMM, onFor, err := s.halt(after, func(ctx context.Context) error { return s.Drag(ctx, path) })
					require.ErrorIs(s, err, context.Canceled)
					require.NotErrorIs(s, err, motion.ErrMagnetOn)
					assert.Less(s, ranMM, 6.5)
					assert.LessOrEqual(s, onFor, c.maxOn)
					assert.Empty(s, s.rig.State().Accidents)
					assert.Equal(s, 1, s.rig.State().Opens)
					require.NoError(s, s.Close(s.ctx))
					assert.True(s, s.rig.State().Released, "a person has to park the head")
				})
			}
		}
	}
}

func TestAHaltInHoming(t *testing.T) {
	for name, build := range builds {
		for _, resets := range []bool{true, false} {
			onRig(t, fmt.Sprint(name, resets), testrig.Options{Marlin: build, Homing: true, ResetOnOpen: resets}, func(s *session) {
				s.open()
				require.NoError(s, s.Travel(s.ctx, motion.Point{X: 500}))
				ranMM, _, err := s.halt(time.Second, func(ctx context.Context) error { _, err := s.Home(ctx); return err })
				require.ErrorContains(s, err, "reset button")
				assert.Less(s, ranMM, 6.0)
				require.NoError(s, s.Close(s.ctx))
				if _, err = s.Open(s.ctx, s.config); resets {
					require.NoError(s, err)
				} else {
					require.ErrorContains(s, err, "silent until it is reset")
				}
			})
		}
	}
}

func TestConnecting(t *testing.T) {
	onRig(t, "at rest, with no M410", testrig.Options{Marlin: testrig.MarlinBuild{PadsPosition: true}}, func(s *session) {
		s.open()
		assert.NotContains(s, s.rig.State().Lines, "M410")
		require.NoError(s, s.Travel(s.ctx, motion.Point{X: 5, Y: 75}))
	})
	onRig(t, "a long logo", testrig.Options{ResetOnOpen: true, Marlin: testrig.MarlinBuild{SetupSeconds: 6}}, (*session).open)
	for name, build := range builds {
		onRig(t, name+" in a dead host's drag", testrig.Options{Marlin: build}, func(s *session) {
			conn, err := s.rig.Dial()
			require.NoError(s, err)
			_, err = io.WriteString(conn, "M42 P11 S255\nG1 X500 F600\nM400\nG4 P100\n")
			require.NoError(s, err)
			require.NoError(s, conn.Close())
			s.config.MagnetOff = []string{"M42 P11 S0"}
			require.NoError(s, s.Backend.(motion.Switcher).SwitchOff(s.ctx, s.config))
			assert.False(s, s.rig.State().MagnetOn || s.rig.State().Moving)
			assert.Less(s, s.rig.State().Head.X, 50.0)
		})
	}
}

func TestTheLimitsAreSetOnConnecting(t *testing.T) {
	onRig(t, "", testrig.Options{ResetOnOpen: true, Homing: true}, func(s *session) {
		s.config.JunctionDeviationMM, s.config.DragAccelerationMMS2 = 0.5, 200
		s.open()
		set := s.rig.MarlinSetting
		assert.Equal(s, []float64{250, 700, 990, 0.3}, []float64{set("M203", 'Y'), set("M201", 'Y'), set("M204", 'T'), set("M205", 'J')})
		require.NoError(s, s.Travel(s.ctx, curve(1)[0]))
		require.NoError(s, s.Drag(s.ctx, curve(1)))
		assert.InDelta(s, 200, s.rig.MarlinSetting("M201", 'X'), 0)
		require.NoError(s, s.Travel(s.ctx, motion.Point{}))
		assert.InDelta(s, 700, s.rig.MarlinSetting("M201", 'X'), 0)
	})
}

func TestNoMoveCrossesASoftwareEndstop(t *testing.T) {
	onRig(t, "", testrig.Options{Marlin: builds["parser"], Homing: true}, func(s *session) {
		low, high := s.config.Min, s.config.Max
		assert.Empty(s, s.fixes())
		s.config.Min.X, s.config.Min.Y = low.X-10, low.Y-10
		assert.Contains(s, s.fixes(), "the true bed size")
		s.config.Min, s.config.Max = low, motion.Point{X: high.X + 10, Y: high.Y + 10}
		assert.Contains(s, s.fixes(), "the true bed size")

		s.config.Min.X, s.config.Min.Y = low.X-10, low.Y-10
		s.open()
		require.NoError(s, s.Travel(s.ctx, high))
		require.NoError(s, s.Travel(s.ctx, low))
		sent := len(s.rig.State().Lines)
		for _, beyond := range []motion.Point{
			{X: low.X - 1, Y: low.Y}, {X: low.X, Y: low.Y - 1}, {X: high.X + 1, Y: high.Y}, {X: high.X, Y: high.Y + 1},
		} {
			for _, err := range []error{s.Travel(s.ctx, beyond), s.Drag(s.ctx, []motion.Point{low, beyond, low})} {
				require.ErrorIs(s, err, motion.ErrRefused)
				require.ErrorContains(s, err, "software endstops")
			}
		}
		assert.Len(s, s.rig.State().Lines, sent, "a refused move sends nothing")
	})
}

func TestAnEndstopThatIsHitIsAFault(t *testing.T) {
	onRig(t, "", testrig.Options{Homing: true}, func(s *session) {
		s.open()
		require.NoError(s, s.Travel(s.ctx, curve(1)[0]))
		s.rig.OnLine(func(line string) testrig.Fault {
			if strings.HasPrefix(line, "G1") {
				return testrig.Abort
			}
			return testrig.None
		})
		require.ErrorContains(s, s.Drag(s.ctx, curve(1)), "hit an endstop")
		assert.False(s, s.rig.State().MagnetOn || s.rig.State().Moving)
	})
}

func TestBusyExtendsTheTimeoutThreefold(t *testing.T) {
	for name, c := range map[string]struct {
		seconds       float64 // that the firmware takes over a travel which is allowed about 5
		silent, fails bool
	}{
		"busy":     {seconds: 12},
		"silent":   {seconds: 12, silent: true, fails: true},
		"for ever": {seconds: 25, fails: true},
	} {
		onRig(t, name, testrig.Options{Marlin: testrig.MarlinBuild{Silent: c.silent, MaxSpeedMMS: 1 / c.seconds}}, func(s *session) {
			s.open()
			if err := s.Travel(s.ctx, motion.Point{X: 1}); c.fails {
				require.ErrorContains(s, err, "did not finish within")
			} else {
				require.NoError(s, err)
			}
		})
	}
}

// serialPort drops what is sent at the wrong rate.
type serialPort struct {
	io.ReadWriteCloser
	right int
	wrong atomic.Bool
}

func (p *serialPort) SetMode(mode *serial.Mode) error {
	p.wrong.Store(mode.BaudRate != p.right)
	return nil
}

func (p *serialPort) Write(bytes []byte) (int, error) {
	if p.wrong.Load() {
		return len(bytes), nil
	}
	return p.ReadWriteCloser.Write(bytes)
}

func (s *session) fixes() string {
	s.Helper()
	findings, err := s.Backend.(motion.Checker).Check(s.ctx, s.config)
	require.NoError(s, err)
	require.NoError(s, s.Close(s.ctx))
	var fixes strings.Builder
	for _, f := range findings {
		fixes.WriteString(f.Fix)
	}
	return fixes.String()
}

func TestWithNoBaudBothUsualRatesAreTried(t *testing.T) {
	for baud, fix := range map[int]string{250000: "", 115200: "set backend.baud = 115200"} {
		onRig(t, fmt.Sprint(baud), testrig.Options{Marlin: builds["parser"]}, func(s *session) {
			s.ctx = link.WithDialer(s.ctx, func() (io.ReadWriteCloser, error) {
				conn, err := s.rig.Dial()
				return &serialPort{ReadWriteCloser: conn, right: baud}, err
			})
			assert.Equal(s, fix, s.fixes())
		})
	}
}

func TestCheckNamesWhatOnlyABuildCanChange(t *testing.T) {
	onRig(t, "", testrig.Options{}, func(s *session) {
		s.config.CoreXY, s.config.JunctionDeviationMM = true, 0.001
		assert.Regexp(s, `with EMERGENCY_PARSER.*junction_deviation_mm = 0.01.*with COREXY`, s.fixes())
		assert.InDelta(s, 300, s.rig.MarlinSetting("M203", 'X'), 0, "a check sets nothing")
		assert.Equal(s, physical.Point{}, s.rig.State().Head)
	})
}
