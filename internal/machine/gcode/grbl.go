package gcode

import (
	"math"
	"slices"

	"lodestone/physical"
)

var (
	// GRBL is GRBL 1.1 itself.
	GRBL Dialect = grbl{motorFeed: true}
	// GRBLPort is FluidNC and grblHAL, which differ from GRBL only on a CoreXY gantry.
	GRBLPort Dialect = grbl{}
)

type grbl struct {
	// motorFeed means that F is measured in the motors' millimetres. On a CoreXY gantry those are x+y and x-y, in which
	// every move is √2 times as long.
	motorFeed bool
}

func (grbl) preamble() []string { return []string{"G21 G90 G94 G54"} }

func (grbl) travel(_ Config, _, to physical.Point) []string { return []string{"G0 " + axes(to)} }

// startDrag selects G1 because laser mode keeps M3 off for as long as G0 is in force. It leaves the
// acceleration alone, which GRBL can change only by writing its EEPROM.
func (g grbl) startDrag(config Config) []string {
	speed := config.DragSpeedMMS
	if config.CoreXY && g.motorFeed {
		speed *= math.Sqrt2
	}
	return []string{"G1 " + feed(speed)}
}

func (grbl) barrier() string { return "G4 P0" }

func (grbl) dwell(milliseconds float64) string { return "G4 P" + number(milliseconds/1000) }

func (grbl) dwellSeconds(word Word) float64 {
	if word.Letter == 'P' {
		return word.Value
	}
	return 0
}

// waitsForMotion holds for the spindle and coolant commands.
func (grbl) waitsForMotion(commands []string) bool {
	return len(commands) > 0 && slices.ContainsFunc(Words(commands[0]), func(word Word) bool {
		return word.Letter == 'M' && slices.Contains([]float64{3, 4, 5, 7, 8, 9}, word.Value)
	})
}

func (grbl) lateSeconds([]string) float64 { return 0 }
