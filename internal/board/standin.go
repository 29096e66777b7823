package board

// On a board with sensors a pawn that stands in goes on doing so from move to move, even with the real piece at hand:
// that may be in the hand of a person who is about to exchange it.

import (
	"slices"

	"lodestone/internal/board/belief"
	"lodestone/pathing"
	"lodestone/physical"
)

// target returns what a job should leave on the squares. Only one that is more than a move replaces a stand-in, and
// not one that may have been exchanged already, unless it is the start position or the pawn is needed elsewhere.
func (b *Board) target(j *job, believed belief.Belief) physical.Placement {
	if j.Move || j.Want == b.reached {
		return b.keepingStandIns(believed.Guess, j.Want)
	}
	want := j.Want
	for _, p := range believed.Doubts {
		square, ok := b.machine.SquareUnder(p.At)
		if pawn := believed.Guess.PieceOn(p.At); ok && pawn.PromotesTo(want[square]) && p.May.Has(want[square]) && !j.Want.IsStart() {
			want[square] = pawn
		}
	}
	if want != j.Want && !b.setHas(want) {
		return j.Want
	}
	return want
}

func (b *Board) setHas(want physical.Placement) bool {
	_, _, err := pathing.Arrange(b.machine, b.machine.StartLayout(), want)
	return err == nil
}

// keepingStandIns returns a placement that is at most a move away, with pawns for the pieces that they stand in for.
func (b *Board) keepingStandIns(layout physical.Layout, want physical.Placement) physical.Placement {
	if !b.hasSensors() {
		return want
	}
	standing, _ := b.machine.Survey(layout)
	kept := want
	for square, pawn := range standing {
		switch was := b.reached[square]; {
		case was != pawn && pawn.PromotesTo(want[square]): // it stays, or has got there already
			kept[square] = pawn
		case pawn.PromotesTo(was): // it moves, or is taken
			for _, to := range b.reached.Differences(want) {
				if want[to] == was && standing[to] != was {
					kept[to] = pawn
				}
			}
		}
	}
	return kept
}

// onlyStandInsDiffer reports whether the pieces show a placement, but for pawns that were never exchanged.
func (b *Board) onlyStandInsDiffer(want physical.Placement) bool {
	standing := b.shown()
	return b.options.Config.Sensors.Present() && b.allInPlace() &&
		!slices.ContainsFunc(standing.Differences(want), func(s physical.Square) bool { return !standing[s].PromotesTo(want[s]) })
}
