package review

// The formulae are Lichess's, so that a game is judged here as it is there.

import (
	"math"

	"lodestone/internal/chess/uci"
)

// Judgement is how bad a move is. The zero value is a sound move.
type Judgement int

// The judgements, from the mildest.
const (
	Sound Judgement = iota
	Inaccuracy
	Mistake
	Blunder
)

func (j Judgement) String() string { return [...]string{"", "inaccuracy", "mistake", "blunder"}[j] }

// winPercent is a side's chance of winning, where 50 is an even game.
func winPercent(score uci.Score) float64 {
	const decisiveCentipawns = 1000
	return 100 / (1 + math.Exp(-0.00368208*float64(max(-decisiveCentipawns, min(score, decisiveCentipawns)))))
}

// Judge compares the mover's scores before and after a move.
func Judge(before, after uci.Score) Judgement {
	switch loss := winPercent(before) - winPercent(after); {
	case after.IsMate() && after < 0 && (!before.IsMate() || before > 0):
		return judgeMate(-before)
	case before.IsMate() && before > 0 && !after.IsMate():
		return judgeMate(after)
	case loss >= 15:
		return Blunder
	case loss >= 10:
		return Mistake
	case loss >= 5:
		return Inaccuracy
	}
	return Sound
}

// judgeMate judges a forced mate that was allowed or lost, by how far the winner is ahead without it.
func judgeMate(lead uci.Score) Judgement {
	switch {
	case lead > 999:
		return Inaccuracy
	case lead > 700:
		return Mistake
	}
	return Blunder
}

// moveAccuracy is a percentage, from the points of winPercent that a move has lost.
func moveAccuracy(loss float64) float64 {
	if loss <= 0 {
		return 100
	}
	return max(0, min(103.1668*math.Exp(-0.04354*loss)-2.1669, 100))
}

// sharpness weighs a move by the deviation of the chances over the plies that end with it, so that the moves of a
// decided game count for little. The chances are those of every position, from the first.
func sharpness(chances []float64, ply int) float64 {
	size := min(max(2, min((len(chances)-1)/10, 8)), len(chances))
	start := max(0, ply+2-size)
	var mean, variance float64
	for _, chance := range chances[start : start+size] {
		mean += chance / float64(size)
	}
	for _, chance := range chances[start : start+size] {
		variance += (chance - mean) * (chance - mean) / float64(size)
	}
	return max(0.5, min(math.Sqrt(variance), 12))
}
