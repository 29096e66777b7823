package board

import (
	"slices"

	"lodestone/physical"
)

// announceArrival reports a job that is done, and each pawn that has begun to stand in for another piece.
func (o *Owner) announceArrival(j *job, standIns []physical.Square) {
	switch {
	case j.byHand:
	case j.move != nil:
		o.announce(j, "carried %v %v drags %d seconds %.2f", j.move.Last(), mover(j), j.drags, j.seconds)
	case j.drags > 0:
		o.announce(j, "arranged drags %d seconds %.2f", j.drags, j.seconds)
	}
	for _, square := range standIns {
		if !slices.Contains(o.standIns, square) || j.move == nil && j.drags > 0 {
			o.announce(j, "a pawn stands in for the %s on %v", j.want[square].Name(), square)
		}
	}
	o.standIns = standIns
}

// announceHandMove tells the player what else to do than move their piece: where the one they took goes, and where
// the one they promoted to waits.
func (o *Owner) announceHandMove(j *job, before physical.Layout) {
	o.announce(j, "recorded %v %v, moved by hand", j.move.Last(), mover(j))
	o.errands = nil
	for i, now := range o.layout.Pieces {
		was := before.Pieces[i].At
		_, fromSquare := o.machine.SquareUnder(was)
		_, toSquare := o.machine.SquareUnder(now.At)
		if was == now.At || fromSquare && toSquare {
			continue
		}
		errand := "put the " + now.Piece.Name() + " from " + o.machine.Describe(was) + " on " + o.machine.Describe(now.At)
		o.errands = append(o.errands, errand)
		o.announce(j, "%s", errand)
	}
}

func mover(j *job) physical.Kind {
	return j.move.At(j.move.Ply() - 1).Position().Placement()[j.move.Last().From].Kind()
}
