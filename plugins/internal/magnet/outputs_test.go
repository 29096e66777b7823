//go:build unix

package magnet_test

// These tests start the built-in plugin as a process, from a machine file.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board/gantry"
	"lodestone/internal/dev/testrig"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/machine/config"
	"lodestone/plugins/builtin"
	"lodestone/plugins/grbl"
	"lodestone/plugins/internal/magnet"
	"lodestone/plugins/motion"
	"lodestone/plugins/motion/host"
)

func TestMain(m *testing.M) {
	if dir, name := filepath.Split(os.Args[0]); name == "stranger" {
		serveStranger(filepath.Join(dir, "coil.log"))
	} else if slices.Contains(os.Args, "serve") {
		panic(builtin.Serve(os.Args[len(os.Args)-1]))
	}
	os.Exit(m.Run())
}

// patience multiplies every time-out, as these tests run real processes on a machine that may be busy.
const patience = 15

func parse(dir, magnetKeys, backend string) (*config.Config, error) {
	preset, _ := config.PresetText("lanes")
	text := regexp.MustCompile(`(?m)^on = .*\noff = .*$`).ReplaceAllLiteralString(strings.ReplaceAll(string(preset), "\r", ""), magnetKeys)
	return config.Parse(fmt.Appendf(nil, "%s\n[backend]\nname = %q\nhome = false\ntimeout_factor = %d\n", text, backend, patience), filepath.Join(dir, "machine.toml"))
}

func startPlugin(t *testing.T, dir, magnetKeys string, speed float64) (*host.Plugin, motion.Config) {
	t.Helper()
	c, err := parse(dir, magnetKeys, "grbl")
	require.NoError(t, err)
	c.Backend.Port = testrig.New(t, testrig.Options{Firmware: testrig.GRBL, Machine: c.Machine, Speed: speed}).ListenTCP()
	plugin, err := host.Start(t.Context(), exec.Command(os.Args[0], "serve", "grbl"), patience, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(plugin.Kill)
	return plugin, gantry.Settings(c, calibration.None(c.Machine))
}

func read(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...))
	return string(text)
}

const programKeys = `program = { on = ["./coil", "on; $HOME"], off = ["./coil", "off"] }`

func writeProgram(t *testing.T, body string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "coil"), []byte("#!/bin/sh\n"+body), 0o700))
	return dir
}

func TestAProgramSwitchesOffWhenTheHostDies(t *testing.T) {
	t.Parallel()
	dir := writeProgram(t, `echo "$1" >> "$0.log"`)
	plugin, settings := startPlugin(t, dir, programKeys, 0.2)
	_, err := plugin.Open(t.Context(), settings)
	require.NoError(t, err)
	go func() { _ = plugin.Drag(context.Background(), []motion.Point{{}, {X: 500}}) }()
	require.Eventually(t, func() bool { return strings.Contains(read(dir, "coil.log"), "on") }, time.Minute, 10*time.Millisecond)
	require.NoError(t, plugin.End())
	assert.Equal(t, "off\non; $HOME\noff\n", read(dir, "coil.log"))
}

func TestAProgramThatFails(t *testing.T) {
	t.Parallel()
	plugin, settings := startPlugin(t, writeProgram(t, "echo no relay >&2; exit 3"), programKeys, 0)
	err := plugin.SwitchOff(t.Context(), settings)
	require.ErrorIs(t, err, motion.ErrMagnetOn)
	require.ErrorContains(t, err, `exit status 3, and said "no relay"`)
}

// It runs in process, since so short a time-out would also have the host take a busy plugin for frozen.
func TestAProgramThatHangs(t *testing.T) {
	t.Parallel()
	hangs := &motion.ProgramMagnet{On: []string{"true"}, Off: []string{"sleep", "600"}}
	err := magnet.Wrap(grbl.New()).(motion.Switcher).SwitchOff(t.Context(), motion.Config{
		HostMagnet: motion.HostMagnet{Program: hangs}, TimeoutFactor: 0.01,
	})
	require.ErrorIs(t, err, motion.ErrMagnetOn)
	require.ErrorContains(t, err, "did not end within")
}

func TestAHaltDoesNotWaitForAProgramThatHangsAfterSwitchingOn(t *testing.T) {
	t.Parallel()
	dir := writeProgram(t, `cd "$(dirname "$0")"; echo "$1" > state; [ "$1" = off ] || sleep 600`)
	plugin, settings := startPlugin(t, dir, programKeys, 1)
	_, err := plugin.Open(t.Context(), settings)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- plugin.Drag(ctx, []motion.Point{{}, {X: 500}}) }()
	assert.Eventually(t, func() bool { return strings.HasPrefix(read(dir, "state"), "on") }, time.Minute, 10*time.Millisecond)
	stop()
	err = <-ended
	require.ErrorContains(t, err, "was stopped", "and not left to time out")
	require.NotErrorIs(t, err, motion.ErrMagnetOn)
	assert.Equal(t, "off\n", read(dir, "state"))
}

func TestTheHostLearnsThatItsMagnetIsOffThoughTheControllerIsMissing(t *testing.T) {
	t.Parallel()
	for body, off := range map[string]bool{"exit 0": true, "exit 1": false} {
		dir := writeProgram(t, body)
		plugin, settings := startPlugin(t, dir, programKeys, 1)
		settings.Port = filepath.Join(dir, "missing")
		err := plugin.SwitchOff(t.Context(), settings)
		require.ErrorContains(t, err, "cannot open")
		assert.Equal(t, off, errors.Is(err, motion.ErrMagnetOff), body)
		assert.Equal(t, !off, errors.Is(err, motion.ErrMagnetOn), body)
	}
}

func TestAServoOnAStandInForSysfs(t *testing.T) {
	t.Parallel()
	chip := t.TempDir()
	channel := filepath.Join(chip, "pwm1")
	require.NoError(t, os.Mkdir(channel, 0o700))
	for _, name := range []string{"period", "duty_cycle", "enable"} {
		require.NoError(t, os.WriteFile(filepath.Join(channel, name), []byte("0\n"), 0o600))
	}
	plugin, settings := startPlugin(t, chip, fmt.Sprintf("servo = { chip = %q, channel = 1, on_us = 1900, off_us = 600 }", chip), 0.2)
	_, err := plugin.Open(t.Context(), settings)
	require.NoError(t, err)
	assert.Equal(t, []string{"20000000", "600000", "1"}, []string{read(channel, "period"), read(channel, "duty_cycle"), read(channel, "enable")})
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- plugin.Drag(ctx, []motion.Point{{}, {X: 500}}) }()
	assert.Eventually(t, func() bool { return read(channel, "duty_cycle") == "1900000" }, time.Minute, 10*time.Millisecond)
	stop()
	require.NotErrorIs(t, <-ended, motion.ErrMagnetOn)
	assert.Equal(t, "600000", read(channel, "duty_cycle"))
}

func TestAnOutputThatIsNotThere(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for keys, want := range map[string]string{
		programKeys: "magnet.program",
		`gpio = { chip = "no-such-chip", line = 17 }`:                        "magnet.gpio",
		fmt.Sprintf("servo = { chip = %q, on_us = 900, off_us = 600 }", dir): "magnet.servo",
	} {
		plugin, settings := startPlugin(t, dir, keys, 0)
		_, err := plugin.Open(t.Context(), settings)
		require.ErrorContains(t, err, want)
	}
}

func TestBadKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                       "give magnet.on and magnet.off, or one of",
		"on = 'M8'\ngpio = { line = 1 }":         "magnet.gpio and magnet.on each switch",
		"gpio = {}":                              "magnet.gpio.line is missing",
		"gpio = 17":                              "magnet.gpio is 17: it must be a table",
		"gpio = { line = 1, pin = 2 }":           "unknown key magnet.gpio.pin",
		"servo = { on_us = 90, off_us = 0 }":     "magnet.servo.on_us is 90",
		"program = { on = 'a b', off = ['c'] }":  "magnet.program.on is the text",
		"program = { on = ['a'], off = ['a',1]}": "magnet.program.off is",
	} {
		_, err := parse("", keys, "grbl")
		require.ErrorContains(t, err, want)
	}
}
