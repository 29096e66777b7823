package host_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/plugins/motion"
	"lodestone/plugins/motion/conformance"
	"lodestone/plugins/motion/host"
)

// diaryVariable names the file in which the test binary, started as a plugin, notes what it does.
const diaryVariable = "LODESTONE_TEST_DIARY"

func TestMain(m *testing.M) {
	if path := os.Getenv(diaryVariable); path != "" {
		motion.Serve(&backend{path: path})
	}
	os.Exit(m.Run())
}

// backend is neither a Switcher nor a Checker. Its drags end as its option "drag" says.
type backend struct {
	path, diary string
	config      motion.Config
}

func (b *backend) note(text string) error {
	b.diary += text
	return os.WriteFile(b.path, []byte(b.diary), 0o600)
}

func (b *backend) Open(_ context.Context, config motion.Config) (motion.Info, error) {
	b.config = config
	return motion.Info{}, b.note(fmt.Sprintf("open home=%v", config.Home))
}

func (b *backend) Home(context.Context) (motion.Point, error) { return motion.Point{}, nil }

// Travel waits for a stop if the option "travel" is set, and then claims that it had not begun.
func (b *backend) Travel(ctx context.Context, _ motion.Point) error {
	if b.config.Options["travel"] == "" {
		return nil
	}
	_ = b.note(", travel")
	<-ctx.Done()
	return motion.ErrRefused
}

func (b *backend) Drag(context.Context, []motion.Point) error {
	switch how := b.config.Options["drag"]; how {
	case "marked":
		return motion.WithMagnetOn(errors.New("jammed"))
	default:
		return errors.New(how)
	}
}

func (b *backend) Close(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return b.note(", park")
}

func start(t *testing.T) (plugin *host.Plugin, diary func() string) {
	t.Helper()
	path, command := filepath.Join(t.TempDir(), "diary"), exec.Command(os.Args[0])
	command.Env = append(os.Environ(), diaryVariable+"="+path)
	plugin, err := host.Start(t.Context(), command, 5, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(plugin.Kill)
	return plugin, func() string {
		require.NoError(t, plugin.End())
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
}

func TestTheMagnetsStateCrossesTheWire(t *testing.T) {
	t.Parallel()
	for how, on := range map[string]bool{"marked": true, "jammed": false, "killed": true} {
		plugin, _ := start(t)
		_, err := plugin.Open(t.Context(), motion.Config{TimeoutFactor: 5, Options: map[string]string{"drag": how}})
		require.NoError(t, err)
		if how == "killed" {
			plugin.Kill()
		}
		err = plugin.Drag(t.Context(), []motion.Point{{}, {}})
		assert.Equal(t, on, errors.Is(err, motion.ErrMagnetOn), how)
		if how != "killed" {
			assert.EqualError(t, err, "jammed")
		}
	}
}

func TestStayForbidsParkingUntilTheNextMove(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		to     *motion.Point
		closes bool
		want   string
	}{
		"closed":         {closes: true},
		"the host dies":  {},
		"a refused move": {to: &motion.Point{X: 1}},
		"a move":         {to: &motion.Point{}, want: ", park"},
	} {
		plugin, diary := start(t)
		_, err := plugin.Open(t.Context(), motion.Config{TimeoutFactor: 5})
		require.NoError(t, err)
		require.NoError(t, plugin.Stay(t.Context()))
		if c.to != nil {
			_ = plugin.Travel(t.Context(), *c.to)
		}
		if c.closes {
			require.NoError(t, plugin.Close(t.Context()))
		}
		assert.Equal(t, "open home=false"+c.want, diary(), name)
	}
}

func TestSwitchOffFallsBackOnOpeningWithoutHoming(t *testing.T) {
	t.Parallel()
	plugin, diary := start(t)
	require.NoError(t, plugin.SwitchOff(t.Context(), motion.Config{TimeoutFactor: 5, Home: true}))
	assert.Contains(t, diary(), "open home=false")
}

func TestAStoppedConformanceRunDoesNotPark(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "diary")
	diary := func() string {
		text, _ := os.ReadFile(path)
		return string(text)
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		assert.Eventually(t, func() bool { return strings.Contains(diary(), "travel") }, time.Minute, 5*time.Millisecond)
	}()
	command := func() *exec.Cmd {
		command := exec.Command(os.Args[0])
		command.Env = append(os.Environ(), diaryVariable+"="+path)
		return command
	}
	for name, err := range conformance.Run(ctx, command, motion.Config{TimeoutFactor: 5, Options: map[string]string{"travel": "waits"}}) {
		t.Log(name, err)
	}
	assert.Equal(t, "open home=false, travel", diary())
}
