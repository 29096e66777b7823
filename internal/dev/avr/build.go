package avr

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	arduino = "/usr/share/arduino/hardware/arduino/avr" // Debian's arduino-core-avr
	core    = arduino + "/cores/arduino/"
)

var (
	warnings = []string{"-Wall", "-Wextra", "-Wshadow", "-Werror"} // any in our own code fails the test
	nano     = []string{
		"-mmcu=atmega328p", "-DF_CPU=16000000L", "-Os", "-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics",
		"-ffunction-sections", "-fdata-sections", "-I" + core, "-I" + arduino + "/variants/eightanaloginputs",
	}
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	require.NoError(t, err, "%s: %s", program, output)
	return strings.TrimSpace(string(output))
}

// built holds what has been compiled, by name, for all the tests of a run.
var built = struct {
	sync.Mutex
	files map[string][]byte
}{files: map[string][]byte{}}

// once puts a file in a directory, and compiles it only the first time.
func once(t *testing.T, dir, name string, compile func(path string)) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if bytes, ok := built.files[name]; ok {
		require.NoError(t, os.WriteFile(path, bytes, 0o600))
		return path
	}
	compile(path)
	bytes, err := os.ReadFile(path)
	require.NoError(t, err)
	built.files[name] = bytes
	return path
}

// build compiles the firmware with a model's settings, and the harness.
func build(t *testing.T, model Model) (harness, firmware string) {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	root, dir := filepath.Dir(run(t, "go", "env", "GOMOD")), t.TempDir()
	firmware = once(t, dir, fmt.Sprint(filepath.Base(model.settings), model.noGantry, ".elf"), func(path string) {
		link := slices.Concat(nano, warnings, []string{"-Wl,--gc-sections", "-o", path, "-x", "c++", filepath.Join(dir, "firmware.ino"), "-x", "none"})
		for file := range strings.FieldsSeq("wiring.c wiring_digital.c wiring_analog.c hooks.c " +
			"main.cpp abi.cpp Print.cpp HardwareSerial.cpp HardwareSerial0.cpp") {
			link = append(link, once(t, dir, file+".o", func(path string) {
				run(t, "avr-gcc", slices.Concat(nano, []string{"-w", "-c", "-o", path, core + file})...)
			}))
		}
		writeSketch(t, model, root, dir)
		run(t, "avr-gcc", append(link, "-lm")...)
	})
	object := once(t, dir, "harness.o", func(path string) {
		run(t, "gcc", append(warnings, "-O2", "-isystem", "/usr/include/simavr", "-c", "-o", path,
			filepath.Join(root, "internal", "dev", "avr", "harness", "harness.c"))...)
	})
	harness = filepath.Join(dir, "harness")
	run(t, "gcc", "-o", harness, object, "-lsimavr")
	return harness, firmware
}

func writeSketch(t *testing.T, model Model, root, dir string) {
	t.Helper()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "firmware"))))
	settings, err := os.ReadFile(filepath.Join(dir, model.settings))
	require.NoError(t, err)
	if model.noGantry {
		require.Contains(t, string(settings), "hasGantry = true")
		settings = []byte(strings.Replace(string(settings), "hasGantry = true", "hasGantry = false", 1))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "settings.h"), settings, 0o600))
}
