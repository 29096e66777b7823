// Package adaptive is the level that follows a person's results, towards the strength at which they win half.
//
// It is a staircase: up after a win and down after a loss. The step shrinks each time the direction turns, so that it
// settles, and grows again during a run, so that it follows a person who improves.
package adaptive

import (
	"math"
	"math/rand/v2"
	"time"

	"lodestone/internal/machine/config"
)

// Strengths and steps are in levels.
const (
	firstStrength = 2
	largestStep   = 1
	smallestStep  = 0.15
	shrinking     = 0.5
	growth        = 1.3
)

// Level is the state of one person's staircase.
type Level struct {
	Strength float64 `json:"strength"` // from 1 to config.MaxLevel
	// Step is the last change that a result asked for: positive after a win, and 0 before the first result.
	Step  float64 `json:"step"`
	Games int     `json:"games"`
	// LastGame is when the last game that counted began.
	LastGame time.Time `json:"last_game,omitzero"`
}

// First returns the level of a person who has not played.
func First() Level { return Level{Strength: firstStrength} }

// After returns the level after a game in which the person scored 1, 0.5 or 0.
func (l Level) After(points float64) Level {
	l.Games++
	if points == 0.5 {
		return l
	}
	direction, size := math.Copysign(1, points-0.5), math.Abs(l.Step)
	switch {
	case size == 0:
		size = largestStep
	case direction*l.Step > 0:
		size *= growth
	default:
		size *= shrinking
	}
	l.Step = direction * max(smallestStep, min(size, largestStep))
	l.Strength = max(1, min(l.Strength+l.Step, config.MaxLevel))
	return l
}

// ForMove draws the fixed level that plays one move: at a strength of 3.25, level 4 plays a quarter and level 3 the rest.
func ForMove(strength float64, seed uint64, ply int) int {
	whole, share := math.Modf(strength)
	if rand.New(rand.NewPCG(uint64(ply), seed)).Float64() < share {
		whole++
	}
	return int(whole)
}
