// Package config reads the machine file, and knows where Lodestone keeps its files.
package config

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lodestone/internal/machine/tomlfile"
	"lodestone/physical"
)

// Config is a machine file, checked and with its defaults filled in.
type Config struct {
	Source  string // the file's absolute path, or a preset's name
	Machine *physical.Machine
	Magnet  Magnet
	Backend Backend
	Sensors Sensors
	Engine  Engine
	Game    Game
	Service Service
	Lichess Lichess

	Announce Announce
}

// MaxLevel is the engine's strongest level.
const MaxLevel = 8

// Game holds the settings of a game that is started with none.
type Game struct {
	Level int
}

// Service holds the settings of the board service.
type Service struct {
	AssumeStart bool // the pieces are in the start position whenever the service starts
	IdleMinutes float64
	ViewAddress string // empty for the default, "off" for no live view
}

// Presets lists the built-in machines. The first is the default.
var Presets = []string{"lanes", "tournament", "compact", "corexy", "magnetic", "bin"}

//go:embed presets/*.toml
var presetFiles embed.FS

// PresetText returns the machine file of a preset, and whether there is one of that name.
func PresetText(name string) ([]byte, bool) {
	text, err := presetFiles.ReadFile("presets/" + name + ".toml")
	return text, err == nil
}

// Home returns the absolute path of the directory that holds the machine file, plugins and all state.
// It may not exist yet.
func Home() (string, error) {
	if home := os.Getenv("LODESTONE_HOME"); home != "" {
		return filepath.Abs(home)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("set LODESTONE_HOME, as there is no config directory: %w", err)
	}
	return filepath.Join(dir, "lodestone"), nil
}

// DefaultPath returns where the machine file is kept in a home directory.
func DefaultPath(home string) string { return filepath.Join(home, "machine.toml") }

// Load reads a machine: a preset by name, or a file, whose path is taken from home if it is relative. With no name
// it reads the machine file in home, or the default preset if there is none.
func Load(home, machine string) (*Config, error) {
	if machine == "" {
		machine = DefaultPath(home)
		if _, err := os.Lstat(machine); errors.Is(err, fs.ErrNotExist) {
			machine = Presets[0]
		}
	}
	if text, ok := PresetText(machine); ok {
		return Parse(text, machine)
	}
	path := resolve(home, machine)
	text, err := tomlfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the machine file: %w", err)
	}
	return Parse(text, path)
}

// Program resolves the name of an engine or a plugin. A bare name is left as it is, and a relative path is taken
// from dir, never from the working directory.
func Program(dir, name string) string {
	if !strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		return name
	}
	return resolve(dir, name)
}

func resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if user, err := os.UserHomeDir(); err == nil {
			return filepath.Join(user, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
