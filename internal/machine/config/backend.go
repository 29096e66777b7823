package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"lodestone/internal/machine/tomlfile"
)

// Backend says which motion plugin drives the gantry, and how.
type Backend struct {
	Name          string // a built-in backend, a plugin's name, or an absolute path
	Port          string
	Baud          int
	BaudAssumed   bool // the file gives none
	Home          bool
	RehomeDrags   int      // home again after this many drags; 0 is never
	TimeoutFactor float64  // multiplies every time-out
	TimeScale     *float64 // of the simulator; nil if the file does not say
	Options       map[string]string
	SaysSimulated bool // the plugin has been asked, and drives no hardware
}

// The names of two built-in backends.
const (
	Simulator = "sim"    // the default
	Sketch    = "sketch" // for a home-made firmware
)

// Simulated reports whether the backend is known to drive no hardware.
func (b Backend) Simulated() bool { return b.Name == Simulator || b.SaysSimulated }

// Sets reports whether the host can choose a move's "speed" or its "acceleration". A sketch's firmware keeps to its own
// unless the go command holds that placeholder.
func (b Backend) Sets(quantity string) bool {
	command, own := b.Options["go"]
	return b.Name != Sketch || !own || strings.Contains(command, "{"+quantity+"}")
}

// BaudRate returns the rate to tell the plugin. It is 0 where the marlin backend is to find the rate itself.
func (b Backend) BaudRate() int {
	if b.BaudAssumed && b.Name == "marlin" {
		return 0
	}
	return b.Baud
}

func readBackend(t *tomlfile.Table, dir string) Backend {
	baud := t.Key("baud")
	b := Backend{
		Name:          cmp.Or(Program(dir, t.Key("name").Or("").Text()), Simulator),
		Port:          t.Key("port").Or("").Text(),
		Baud:          readBaud(baud, usualBaud),
		BaudAssumed:   !baud.Given(),
		Home:          t.Key("home").Or(true).Flag(),
		RehomeDrags:   t.Key("rehome_drags").Or(0).Whole(0, 1_000_000),
		TimeoutFactor: t.Key("timeout_factor").Or(1).Number(0.01, 1000),
		Options:       readOptions(t.Key("options")),
	}
	if b.RehomeDrags > 0 && !b.Home {
		t.Fail("backend.rehome_drags needs backend.home = true")
	}
	if scale := t.Key("time_scale"); scale.Given() {
		b.TimeScale = new(scale.Number(0, 1e6))
	}
	return b
}

const usualBaud = 115200

func readBaud(v tomlfile.Value, fallback int) int {
	return v.Or(fallback).Whole(300, 12_000_000)
}

// readOptions reads a table that a plugin gets as text.
func readOptions(v tomlfile.Value) map[string]string {
	options := map[string]string{}
	for name, option := range v.Entries() {
		options[name] = optionText(option.Raw)
	}
	return options
}

// optionText writes a value for another program, which may read a number only as plain digits.
func optionText(value any) string {
	if n, ok := value.(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// plansForSketch reports whether plans must suit a home-made firmware. A file that names the simulator may still be run
// with --backend sketch.
func (b Backend) plansForSketch() bool {
	_, strays := b.Options["stray_mm"]
	return b.Name == Sketch || b.Name == Simulator && strays
}
