package board

// The belief, and what its best guess shows.

import (
	"slices"

	"lodestone/internal/board/belief"
	"lodestone/pathing"
	"lodestone/physical"
)

// newBelief allows for as much as the sensors and the machine file say that people may do.
func (b *Board) newBelief(known belief.Knowledge) belief.Belief {
	people := belief.Ordinary
	if sensors := b.options.Config.Sensors; !sensors.Present() || sensors.Simulated() {
		people = belief.Obedient
	} else if sensors.CapturedOffSlots {
		people = belief.Careful
	}
	return belief.New(b.machine, people, known)
}

// given returns the belief after some evidence, or as it is if that contradicts it.
func (b *Board) given(evidence ...belief.Evidence) belief.Belief {
	after, _ := b.belief.Apply(evidence...)
	return after
}

// shown returns what the guess has on the squares.
func (b *Board) shown() physical.Placement {
	shown, _ := b.machine.Survey(b.belief.Guess)
	return shown
}

// isPlace reports whether a piece may stay at a point, which it may not where it was only moved aside.
func (b *Board) isPlace(at physical.Point) bool {
	_, ok := b.machine.PlaceUnder(at)
	return ok || at == physical.OffTable
}

func (b *Board) allInPlace() bool {
	return !slices.ContainsFunc(b.belief.Guess.Pieces, func(p physical.Placed) bool { return !b.isPlace(p.At) })
}

func handoversBetween(before, after physical.Layout) (handovers []physical.Handover) {
	for i, now := range after.Pieces {
		if was := before.Pieces[i].At; was != now.At {
			handovers = append(handovers, physical.Handover{Index: i, Piece: now.Piece, From: was, To: now.At})
		}
	}
	return handovers
}

// shows reports whether the pieces stand in a placement, with pawns for those that the set lacks.
func (b *Board) shows(want physical.Placement) bool {
	after, _, err := pathing.Arrange(b.machine, b.belief.Guess, want)
	return err == nil && len(handoversBetween(b.belief.Guess, after)) == 0
}
