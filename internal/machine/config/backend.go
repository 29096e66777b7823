package config

import "strings"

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

// Simulator is the name of the default backend.
const Simulator = "sim"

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

type backendTable struct {
	Name          any            `toml:"name"`
	Port          any            `toml:"port"`
	Baud          any            `toml:"baud"`
	Home          any            `toml:"home"`
	RehomeDrags   any            `toml:"rehome_drags"`
	TimeoutFactor any            `toml:"timeout_factor"`
	TimeScale     any            `toml:"time_scale"`
	Options       map[string]any `toml:"options"`
}

func (f *file) backend(r *reader, dir string) Backend {
	given := f.Backend
	b := Backend{
		Name:          Program(dir, r.text("backend.name", or(given.Name, ""))),
		Port:          r.text("backend.port", or(given.Port, "")),
		Baud:          r.whole("backend.baud", or(given.Baud, 115200.0), 300, 12_000_000),
		BaudAssumed:   given.Baud == nil,
		Home:          r.flag("backend.home", or(given.Home, true)),
		RehomeDrags:   r.whole("backend.rehome_drags", or(given.RehomeDrags, 0.0), 0, 1_000_000),
		TimeoutFactor: r.number("backend.timeout_factor", or(given.TimeoutFactor, 1.0), 0.01, 1000),
		Options:       map[string]string{},
	}
	if b.Name == "" {
		b.Name = Simulator
	}
	if b.RehomeDrags > 0 && !b.Home {
		r.fail("backend.rehome_drags needs backend.home = true")
	}
	if given.TimeScale != nil {
		b.TimeScale = new(r.number("backend.time_scale", given.TimeScale, 0, 1e6))
	}
	for key, value := range given.Options {
		b.Options[key] = optionText(value)
	}
	return b
}

// Sketch is the name of the backend for a home-made firmware.
const Sketch = "sketch"

// allowForSketch has the planner expect a firmware that runs one move at a time, and keep wider by as much as its head
// may stray from a line.
func (f *file) allowForSketch(r *reader, c *Config) {
	// A file that names the simulator may still be run with --backend sketch.
	_, strays := f.Backend.Options["stray_mm"]
	if c.Backend.Name != Sketch && (c.Backend.Name != Simulator || !strays) {
		return
	}
	m := c.Machine
	if f.Gantry.StopsAtCorners == nil {
		m.Gantry.StopsAtCorners = true
	}
	strayMM := r.number("backend.options.stray_mm", or(f.Backend.Options["stray_mm"], 0.0), 0, m.SquareMM/4)
	m.Gantry.MaxStrayMM = strayMM
	m.ClearanceMM += strayMM
	if m.Magnet.KeepOutMM > 0 {
		m.Magnet.KeepOutMM += strayMM
	}
}
