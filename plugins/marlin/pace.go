package marlin

import (
	"math"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/motion"
)

const (
	plannedMoves     = 13  // of the 15 that Marlin's planner holds
	firstMoveSeconds = 0.1 // for which Marlin holds back a move from rest
)

// pace returns, by the index of a drag's line, how long after the first move it is due: when the planner should have
// room for it. A move that waited for room would keep a halt from switching the magnet off for two seconds. Marlin
// does not say how far it has got, so this goes by the clock, and Halt copes where the clock is wrong.
func pace(config motion.Config, from motion.Point, lines []string) map[int]time.Duration {
	far := motion.Point{X: math.MaxFloat32, Y: math.MaxFloat32}
	config.Min, config.Max, config.MaxOnSeconds = motion.Point{X: -far.X, Y: -far.Y}, far, 0 // the drag has been admitted
	machine, err := limits.New(config)
	if err != nil {
		return nil
	}
	path := []motion.Point{from}
	due := map[int]time.Duration{}
	for i, line := range lines {
		if !isMove(line) {
			continue
		}
		if done := len(path) - plannedMoves; done > 0 {
			seconds, _ := machine.Drag(from, path[:done+1], firstMoveSeconds)
			due[i] = limits.Duration(seconds)
		}
		if words := gcode.Words(line); len(words) == 3 {
			path = append(path, motion.Point{X: words[1].Value, Y: words[2].Value})
		}
	}
	return due
}
