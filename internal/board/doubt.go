package board

// A piece whose drag did not finish may be anywhere on its path. Sensors tell at which end it is, but a sensor feels a
// piece from further off than plans allow for. So the doubt ends only once a hand has been felt to pick the piece up
// and put it down, or a person says that they have. To be felt to arrive is not enough: a piece at the edge of a
// sensor's reach does that when the table is jolted.

import (
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/physical"
)

// setDoubt has the fault ask for the piece of a drag that did not finish, if there is one.
func (b *Board) setDoubt(drag *journal.Doubt) {
	f := &b.fault
	if drag == nil {
		return
	}
	f.unfinished, f.Found, f.OffCentre, b.sensing.doubtLiftedAt = drag, nil, false, time.Time{}
	if drag.Index == journal.Look {
		f.Look = drag.Path
		return
	}
	piece := b.belief.Guess.Pieces[drag.Index]
	f.Doubt = &physical.Handover{Index: drag.Index, Piece: piece.Piece, From: piece.At, To: b.placeToAskFor(*drag)}
}

// placeToAskFor returns a place that a person can find: a square, a slot or off the table.
func (b *Board) placeToAskFor(drag journal.Doubt) physical.Point {
	ends := []physical.Point{drag.To, b.belief.Guess.Pieces[drag.Index].At}
	if !b.sensed(ends[0]) && b.sensed(ends[1]) { // where it will be felt, so that no resume is needed
		slices.Reverse(ends)
	}
	if i := slices.IndexFunc(ends, b.isPlace); i >= 0 {
		return ends[i]
	}
	nearest := physical.OffTable
	for _, place := range b.places {
		if b.fits(drag.Index, place) && place.Distance(drag.To) < nearest.Distance(drag.To) {
			nearest = place
		}
	}
	return nearest
}

func (b *Board) fits(index int, at physical.Point) bool {
	pieces := b.belief.Guess.Pieces
	needed := b.machine.RadiusMM(pieces[index].Piece) + b.machine.ClearanceMM
	for i, other := range pieces {
		if i != index && other.At.Distance(at) < needed+b.machine.RadiusMM(other.Piece) {
			return false
		}
	}
	return b.belief.May(at).Certain()
}

// noteLift takes a piece that leaves a place for the one in doubt, unless the record has another there.
func (b *Board) noteLift(place physical.Point, at time.Time) {
	doubt, piece := b.fault.Doubt, b.belief.Guess.PieceAt(place)
	if doubt != nil && b.sensing.doubtLiftedAt.IsZero() && b.byHand(at) && (piece < 0 || piece == doubt.Index) {
		b.sensing.doubtLiftedAt = at
	}
}

// feelForDoubt asks for the piece in doubt at whichever end it is felt, and notes whether a hand has put it there.
func (b *Board) feelForDoubt() {
	f := &b.fault
	f.Found, f.OffCentre = nil, false
	for _, end := range []physical.Point{b.placeToAskFor(*f.unfinished), f.unfinished.To, f.Doubt.From} {
		doubt := *f.Doubt
		if doubt.To = end; !b.sensed(end) || !b.reads(b.given(belief.Handed{doubt})) {
			continue
		}
		liftedAt := b.sensing.doubtLiftedAt // a slow scanner shows the landing in the same reading
		placed := !liftedAt.IsZero() && !b.historyAt(end).landedAt.Before(liftedAt)
		if f.Slipped && !placed && end.Same(doubt.From) { // it would only stay behind again
			continue
		}
		f.Doubt, f.OffCentre = &doubt, !placed && !b.feltIsCentred()
		if !f.OffCentre {
			f.Found = &end
		}
	}
}

// feltIsCentred reports whether any piece that is felt is as near its centre as plans allow for.
func (b *Board) feltIsCentred() bool {
	c := b.options.Config
	return c.Backend.Simulated() || !c.Sensors.Simulated() && c.Sensors.ReachMM <= b.machine.HandErrorMM
}
