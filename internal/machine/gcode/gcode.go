// Package gcode writes the G-code of travels and drags, for the backends and the gcode command alike.
//
// Every move is absolute and names both axes, so that a line which goes astray does not shift the ones after it.
// Numbers are fixed-point and there are no comments: GRBL reads "1e-05" as two words, and acts on a "!" anywhere.
package gcode

import (
	"math"
	"slices"
	"strconv"

	"lodestone/physical"
)

// Config is what G-code needs to know of a machine.
type Config struct {
	SpeedMMS, DragSpeedMMS float64
	AccelerationMMS2       float64
	DragAccelerationMMS2   float64 // 0 means the same as without a piece
	JunctionDeviationMM    float64
	CoreXY                 bool

	MagnetOn, MagnetOff         []string // the user's commands, a line each
	GrabSeconds, ReleaseSeconds float64
}

// Dialect is what sets one family of firmwares apart. Each has a file of its own.
type Dialect interface {
	preamble() []string
	travel(config Config, from, to physical.Point) []string
	// startDrag sets the modes of a drag, and moves nothing.
	startDrag(config Config) []string
	barrier() string
	dwell(milliseconds float64) string
	// dwellSeconds returns the time that one word of a G4 line asks for.
	dwellSeconds(word Word) float64
	// waitsForMotion reports whether the firmware itself finishes the queued moves before the commands take effect.
	waitsForMotion(commands []string) bool
	// lateSeconds is how long after their acknowledgement the commands may take effect.
	lateSeconds(commands []string) float64
}

// Writer turns motion into lines, without their line ends.
type Writer struct {
	dialect Dialect
	config  Config
}

// NewWriter returns a writer for one machine.
func NewWriter(dialect Dialect, config Config) *Writer { return &Writer{dialect, config} }

// Preamble sets the modes that all other lines rely on. A controller forgets them at every reset.
func (w *Writer) Preamble() []string { return w.dialect.preamble() }

// Travel moves the head at full speed.
func (w *Writer) Travel(from, to physical.Point) []string {
	return w.dialect.travel(w.config, from, to)
}

// Drag carries a piece along a path, at whose first point the head must be.
func (w *Writer) Drag(path []physical.Point) []string {
	return slices.Concat(w.Grab(), w.Carry(path), w.Release())
}

// Grab is the first part of a drag: it switches the magnet on and waits for the piece.
func (w *Writer) Grab() []string {
	lines := w.dialect.startDrag(w.config)
	if !w.dialect.waitsForMotion(w.config.MagnetOn) {
		lines = append(lines, w.Barrier())
	}
	lines = append(lines, w.config.MagnetOn...)
	if seconds := w.config.GrabSeconds + w.dialect.lateSeconds(w.config.MagnetOn); seconds > 0 {
		lines = append(lines, w.dwell(seconds))
	}
	return lines
}

// Carry is the middle of a drag: the moves, up to the point where the magnet may safely be switched.
func (w *Writer) Carry(path []physical.Point) []string {
	var lines []string
	for i := 1; i < len(path); i++ {
		if to := axes(path[i]); to != axes(path[i-1]) {
			lines = append(lines, "G1 "+to)
		}
	}
	if !w.dialect.waitsForMotion(w.config.MagnetOff) {
		lines = append(lines, w.Barrier())
	}
	return lines
}

// Release is the end of a drag: it switches the magnet off and waits. Its last line is always a dwell, which a
// controller acknowledges only when all is done.
func (w *Writer) Release() []string {
	dwell := w.dwell(w.config.ReleaseSeconds + w.dialect.lateSeconds(w.config.MagnetOff))
	return append(slices.Clone(w.config.MagnetOff), dwell)
}

// Barrier returns a line that is acknowledged only once the head is at rest.
func (w *Writer) Barrier() string { return w.dialect.barrier() }

// PauseSeconds returns the time that a drag spends at rest before it moves and after, dwells among the user's magnet
// commands included.
func (w *Writer) PauseSeconds() (grab, release float64) {
	return w.dwellSeconds(w.Grab()), w.dwellSeconds(w.Release())
}

func (w *Writer) dwellSeconds(lines []string) (total float64) {
	for _, line := range lines {
		words := Words(line)
		if !slices.Contains(words, Word{'G', 4}) {
			continue
		}
		for _, word := range words {
			total += w.dialect.dwellSeconds(word)
		}
	}
	return total
}

func (w *Writer) dwell(seconds float64) string {
	return w.dialect.dwell(max(0, math.Ceil(seconds*1000-1e-6)))
}

func axes(p physical.Point) string { return "X" + number(p.X) + " Y" + number(p.Y) }

// feed rounds down, so that a piece is never dragged too fast.
func feed(speedMMS float64) string { return "F" + number(math.Floor(speedMMS*600+1e-6)/10) }

func number(value float64) string {
	rounded := math.Round(value*1000) / 1000
	if rounded == 0 {
		return "0" // and not "-0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
