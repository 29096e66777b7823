// Package gcode writes the G-code of travels and drags, for the backends and the gcode command alike.
//
// Every move is absolute and names both axes, so that a line which goes astray does not shift the ones after it.
// Numbers are fixed-point and there are no comments: GRBL reads "1e-05" as two words, and acts on a "!" anywhere.
package gcode

import (
	"math"
	"slices"
	"strconv"

	"lodestone/plugins/motion"
)

// Dialect is a family of firmwares.
type Dialect int

// The dialects.
const (
	GRBL Dialect = iota // also FluidNC and grblHAL
	Marlin
)

// fanSeconds is how late Marlin may apply M106 and M107, which it does ten times a second.
const fanSeconds = 0.1

// Writer turns motion into lines, without their line ends. It keeps no state but the head's place.
type Writer struct {
	dialect Dialect
	config  motion.Config
	head    motion.Point
}

// NewWriter returns a writer whose head is at (0, 0).
func NewWriter(dialect Dialect, config motion.Config) *Writer {
	return &Writer{dialect: dialect, config: config}
}

// SetHead says where the head is, after something other than this writer's lines has moved it.
func (w *Writer) SetHead(at motion.Point) { w.head = at }

// Preamble sets the modes that all other lines rely on. A controller forgets them at every reset.
func (w *Writer) Preamble() []string {
	if w.dialect == Marlin {
		return []string{"G21", "G90"}
	}
	return []string{"G21 G90 G94 G54"}
}

// Travel moves the head at full speed.
func (w *Writer) Travel(to motion.Point) []string {
	line := "G0 " + axes(to)
	if w.dialect == Marlin { // whose G0 has a feed like any other move
		dx, dy := math.Abs(to.X-w.head.X), math.Abs(to.Y-w.head.Y)
		speed := w.config.SpeedMMS
		if longer := max(dx, dy); longer > 0 {
			speed *= math.Hypot(dx, dy) / longer
		}
		line += " " + feed(speed)
	}
	w.head = to
	return []string{line}
}

// Drag carries a piece along a path, at whose first point the head must be.
func (w *Writer) Drag(path []motion.Point) []string {
	return slices.Concat(w.Grab(), w.Carry(path), w.Release())
}

// Grab is the first part of a drag: it switches the magnet on and waits for the piece.
func (w *Writer) Grab() []string {
	// G1 comes first because GRBL's laser mode keeps M3 off for as long as G0 is in force.
	lines := []string{"G1 " + feed(w.config.DragSpeedMMS)}
	if w.dialect == Marlin || !waitsForMotion(w.config.MagnetOn) {
		lines = append(lines, w.Barrier())
	}
	lines = append(lines, w.config.MagnetOn...)
	if seconds := w.config.GrabSeconds + w.lateSeconds(w.config.MagnetOn); seconds > 0 {
		lines = append(lines, w.dwell(seconds))
	}
	return lines
}

// Carry is the middle of a drag: the moves, up to the point where the magnet may safely be switched.
func (w *Writer) Carry(path []motion.Point) []string {
	var lines []string
	for i := 1; i < len(path); i++ {
		if to := axes(path[i]); to != axes(path[i-1]) {
			lines = append(lines, "G1 "+to)
		}
		w.head = path[i]
	}
	if w.dialect == Marlin || !waitsForMotion(w.config.MagnetOff) {
		lines = append(lines, w.Barrier())
	}
	return lines
}

// Release is the end of a drag: it switches the magnet off and waits. Its last line is always a dwell, which a
// controller acknowledges only when all is done.
func (w *Writer) Release() []string {
	dwell := w.dwell(w.config.ReleaseSeconds + w.lateSeconds(w.config.MagnetOff))
	return append(slices.Clone(w.config.MagnetOff), dwell)
}

// Barrier returns a line that is acknowledged only once the head is at rest.
func (w *Writer) Barrier() string {
	if w.dialect == Marlin {
		return "M400"
	}
	return "G4 P0"
}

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
			switch {
			case word.Letter == 'P' && w.dialect == Marlin:
				total += word.Value / 1000
			case word.Letter == 'P', word.Letter == 'S' && w.dialect == Marlin:
				total += word.Value
			}
		}
	}
	return total
}

func (w *Writer) dwell(seconds float64) string {
	milliseconds := max(0, math.Ceil(seconds*1000-1e-6))
	if w.dialect == Marlin {
		return "G4 P" + number(milliseconds)
	}
	return "G4 P" + number(milliseconds/1000)
}

func (w *Writer) lateSeconds(commands []string) float64 {
	if w.dialect == Marlin && (Uses(commands, Word{'M', 106}) || Uses(commands, Word{'M', 107})) {
		return fanSeconds
	}
	return 0
}

// waitsForMotion reports whether GRBL itself finishes the queued moves before these commands take effect.
func waitsForMotion(commands []string) bool {
	if len(commands) == 0 {
		return false
	}
	return slices.ContainsFunc(Words(commands[0]), func(word Word) bool {
		return word.Letter == 'M' && slices.Contains([]float64{3, 4, 5, 7, 8, 9}, word.Value)
	})
}

func axes(p motion.Point) string { return "X" + number(p.X) + " Y" + number(p.Y) }

// feed rounds down, so that a piece is never dragged too fast.
func feed(speedMMS float64) string { return "F" + number(math.Floor(speedMMS*600+1e-6)/10) }

func number(value float64) string {
	rounded := math.Round(value*1000) / 1000
	if rounded == 0 {
		return "0" // and not "-0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
