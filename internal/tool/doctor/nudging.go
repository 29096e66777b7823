package doctor

import (
	"fmt"
	"math"
	"slices"

	"lodestone/internal/tool/bench"
	"lodestone/physical"
)

// Nudging says how often pieces must make room for a move, and what square or base would end that. None need to once
// the widest can pass between two of its like on neighbouring squares.
func Nudging(m *physical.Machine) string {
	share, err := bench.Nudging(m)
	if err != nil {
		return "a sample move cannot be planned: " + err.Error()
	}
	if share == 0 {
		return "no piece had to be nudged aside in the sample games"
	}
	text := fmt.Sprintf("in %.0f%% of the moves other pieces must be nudged aside", max(1, 100*share))
	passingMM := slices.Max(m.BaseMM[:]) + m.ClearanceMM
	text += fmt.Sprintf("; squares of %g mm", math.Ceil(2*max(passingMM, m.Magnet.ReachMM())))
	if baseMM := math.Floor(2*(m.SquareMM/2-m.ClearanceMM)) / 2; m.Magnet.ReachMM() <= m.SquareMM/2 && baseMM >= 1 {
		text += fmt.Sprintf(", or bases of %g mm,", baseMM)
	}
	return text + " would end that"
}
