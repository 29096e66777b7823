package gcode

import (
	"math"
	"slices"

	"lodestone/physical"
)

// Marlin is Marlin 2.
var Marlin Dialect = marlin{}

type marlin struct{}

func (marlin) preamble() []string { return []string{"G21", "G90"} }

// travel gives G0 a feed, as Marlin treats it like any other move: the one at which the busier motor is at full speed.
func (marlin) travel(config Config, from, to physical.Point) []string {
	dx, dy := math.Abs(to.X-from.X), math.Abs(to.Y-from.Y)
	motorMM := max(dx, dy)
	if config.CoreXY {
		motorMM = dx + dy
	}
	speed := config.SpeedMMS
	if motorMM > 0 {
		speed *= math.Hypot(dx, dy) / motorMM
	}
	move := "G0 " + axes(to) + " " + feed(speed)
	if config.DragAccelerationMMS2 > 0 {
		return []string{perMotor("M201", config.AccelerationMMS2), move}
	}
	return []string{move}
}

func (marlin) startDrag(config Config) []string {
	lines := []string{"G1 " + feed(config.DragSpeedMMS)}
	if config.DragAccelerationMMS2 > 0 {
		lines = append(lines, perMotor("M201", config.DragAccelerationMMS2))
	}
	return lines
}

func perMotor(command string, value float64) string {
	return command + " " + axes(physical.Point{X: value, Y: value})
}

func (marlin) barrier() string { return "M400" }

func (marlin) dwell(milliseconds float64) string { return "G4 P" + number(milliseconds) }

func (marlin) dwellSeconds(word Word) float64 {
	switch word.Letter {
	case 'P':
		return word.Value / 1000
	case 'S':
		return word.Value
	}
	return 0
}

// waitsForMotion holds for the fan commands: each planned move keeps the fan speed that was set when it was queued.
func (marlin) waitsForMotion(commands []string) bool {
	return len(commands) > 0 && !slices.ContainsFunc(commands, func(line string) bool { return !usesFan(line) })
}

// lateSeconds allows for the fan outputs, which Marlin updates ten times a second.
func (marlin) lateSeconds(commands []string) float64 {
	if slices.ContainsFunc(commands, usesFan) {
		return 0.1
	}
	return 0
}

func usesFan(line string) bool {
	words := Words(line)
	return slices.Contains(words, Word{'M', 106}) || slices.Contains(words, Word{'M', 107})
}

// MarlinLimits returns the lines that make Marlin move as the machine file says. They change only its RAM.
func MarlinLimits(config Config) []string {
	return []string{
		perMotor("M203", config.SpeedMMS),
		perMotor("M201", config.AccelerationMMS2),
		"M204 T" + number(math.Ceil(config.AccelerationMMS2*math.Sqrt2)), // along the path, so high that only M201 binds
		"M205 J" + number(MarlinJunctionMM(config.JunctionDeviationMM)),
		"M220 S100",
	}
}

// MarlinJunctionMM returns the nearest junction deviation that Marlin accepts.
func MarlinJunctionMM(wantedMM float64) float64 { return min(max(wantedMM, 0.01), 0.3) }
