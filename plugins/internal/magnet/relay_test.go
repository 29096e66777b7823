//go:build unix

package magnet_test

// These tests give the host's magnet to a plugin that is not built in, and knows nothing of it.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/gantry"
	"lodestone/internal/machine/calibration"
	"lodestone/plugins/builtin"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
	"lodestone/plugins/sensor"
	sensorhost "lodestone/plugins/sensor/host"
)

// stranger writes its moves in the magnet's log. Its drags to X = 200 never end, and it crashes in those to X = 300.
type stranger struct{ log string }

func serveStranger(log string) {
	sensor.ServeWithMotion(stranger{}, func() motion.Backend { return stranger{log} })
}

func (s stranger) note(words ...any) error {
	file, err := os.OpenFile(s.log, os.O_APPEND|os.O_WRONLY, 0)
	_, _ = fmt.Fprintln(file, words...)
	return errors.Join(err, file.Close())
}

func (stranger) Open(context.Context, motion.Config) (motion.Info, error) { return motion.Info{}, nil }
func (stranger) Home(context.Context) (motion.Point, error)               { return motion.Point{}, nil }
func (s stranger) Travel(_ context.Context, to motion.Point) error        { return s.note("travel", to.X) }
func (s stranger) Close(ctx context.Context) error {
	return s.note("close, staying:", ctx.Err() != nil)
}
func (stranger) Configure(sensor.Config) (sensor.Info, error) {
	return sensor.Info{Name: "stranger"}, nil
}

func (s stranger) Drag(ctx context.Context, path []motion.Point) error {
	err := s.note("drag", path[1].X)
	switch path[1].X {
	case 200:
		<-ctx.Done()
		return ctx.Err()
	case 300:
		os.Exit(3)
	}
	return err
}

func (stranger) Watch(ctx context.Context, report func(sensor.Reading)) error {
	report(sensor.Reading{Inputs: slices.Repeat([]sensor.Input{sensor.Occupied}, sensor.Squares)})
	<-ctx.Done()
	return nil
}

type relayed struct {
	*testing.T
	cmd      *exec.Cmd
	settings motion.Config
	dir      string
}

func newRelayed(t *testing.T) *relayed {
	t.Parallel()
	dir := writeProgram(t, `echo "${1%;*}" >> "$0.log"`)
	path := filepath.Join(dir, "stranger")
	require.NoError(t, os.Symlink(os.Args[0], path))
	c, err := parse(dir, programKeys, path)
	require.NoError(t, err)
	cmd, err := builtin.MagnetCommand(builtin.Backend, dir, c.Backend.Name, c.Magnet.OnHost())
	require.NoError(t, err)
	r := &relayed{t, cmd, gantry.Settings(c, calibration.None(c.Machine)), dir}
	r.settings.GrabSeconds, r.settings.ReleaseSeconds = 0, 0
	return r
}

func (r *relayed) start() *host.Plugin {
	plugin, err := host.Start(r.Context(), r.cmd, patience, slog.New(slog.DiscardHandler))
	require.NoError(r, err)
	r.Cleanup(plugin.Kill)
	return r.open(plugin)
}

func (r *relayed) open(plugin *host.Plugin) *host.Plugin {
	_, err := plugin.Open(r.Context(), r.settings)
	require.NoError(r, err)
	return plugin
}

func (r *relayed) log() string { return strings.ReplaceAll(read(r.dir, "coil.log"), "\n", "; ") }

func (r *relayed) await(text string) {
	require.Eventually(r, func() bool { return strings.Contains(r.log(), text) }, time.Minute, 5*time.Millisecond)
}

func TestAnotherPluginDragsAndParks(t *testing.T) {
	r := newRelayed(t)
	plugin := r.start()
	require.NoError(t, plugin.Drag(t.Context(), []motion.Point{{}, {X: 100}}))
	require.NoError(t, plugin.Close(t.Context()))
	assert.Equal(t, "off; travel 0; on; drag 100; off; travel 0; close, staying: false; ", r.log())
}

func TestAnotherPluginsMagnetGoesOffWhenTheHostDies(t *testing.T) {
	r := newRelayed(t)
	plugin := r.start()
	go func() { _ = plugin.Drag(context.Background(), []motion.Point{{}, {X: 200}}) }()
	r.await("drag 200")
	require.NoError(t, plugin.End())
	assert.Contains(t, r.log(), "drag 200; off; ")
}

func TestAnotherPluginsCrashLeavesTheMagnetKnownToBeOff(t *testing.T) {
	r := newRelayed(t)
	err := r.start().Drag(t.Context(), []motion.Point{{}, {X: 300}})
	require.ErrorContains(t, err, "exit status 3")
	require.NotErrorIs(t, err, motion.ErrMagnetOn)
	assert.Contains(t, r.log(), "drag 300; off; ")
}

func TestAnotherPluginDoesNotParkIfTheRelayIsKilled(t *testing.T) {
	r := newRelayed(t)
	plugin := r.start()
	require.NoError(t, plugin.Travel(t.Context(), motion.Point{X: 100}))
	plugin.Kill()
	r.await("close")
	assert.Contains(t, r.log(), "close, staying: true")
}

func TestAnotherPluginThatAlsoSenses(t *testing.T) {
	r := newRelayed(t)
	plugin, err := sensorhost.Start(t.Context(), r.cmd, patience, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer func() { _ = plugin.End() }()
	events, ended := make(chan sensorhost.Event, 8), make(chan error, 1)
	go func() { ended <- plugin.Watch(t.Context(), sensor.Config{}, func(e sensorhost.Event) { events <- e }) }()
	assert.Equal(t, "stranger", (<-events).Info.Name)
	assert.Equal(t, sensor.Occupied, (<-events).Reading.Inputs[63])

	for _, x := range []float64{100, 300} {
		session, err := plugin.Motion(t.Context())
		require.NoError(t, err)
		assert.Equal(t, x == 100, r.open(session).Drag(t.Context(), []motion.Point{{}, {X: x}}) == nil)
		r.await(fmt.Sprint("on; drag ", x, "; off"))
	}
	assert.ErrorIs(t, <-ended, sensorhost.ErrLost, "so that the host starts both again")
}
