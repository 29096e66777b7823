package belief

// What the gantry does and the sensors feel. None of it widens the belief, but for a bin, and a sensed slot that a hand has filled.

import (
	"slices"

	"lodestone/internal/board/sense"
	"lodestone/physical"
)

// Dragged is a drag that has ended. To is OffTable for a bin, from which a person may take the piece.
type Dragged struct{ From, To physical.Point }

func (d Dragged) apply(b *Belief) {
	piece, may := b.Guess.PieceAt(d.From), b.held(d.From)&^Nothing
	if piece < 0 {
		b.ruledOut = Contradiction{d.From}
		return
	}
	b.Guess = b.Guess.Dragged(piece, d.To)
	b.Doubts = slices.DeleteFunc(b.Doubts, func(p Place) bool { return p.At.Same(d.From) || p.At.Same(d.To) })
	if d.To == physical.OffTable {
		b.putAway(may, b.people == Ordinary)
	} else if !may.Certain() {
		b.set(d.To, may)
	}
	b.vacant, b.tidying = append(without(b.vacant, d.From), d.From), false
}

// Looked says that the magnet went from a slot to a free square, and whether a piece is now felt there.
type Looked struct {
	Slot, Square physical.Point
	Found        bool
}

func (l Looked) apply(b *Belief) {
	if l.Found {
		piece := b.Guess.PieceAt(l.Slot)
		if piece < 0 { // one that was left here is likelier than one that is astray
			piece = slices.IndexFunc(b.Guess.Pieces, func(p physical.Placed) bool { return !p.OnTable() && b.held(l.Slot).Has(p.Piece) })
		}
		if piece >= 0 {
			b.Guess = b.Guess.Dragged(piece, l.Square)
		}
		b.set(l.Square, b.May(l.Slot)&^Nothing)
	}
	b.set(l.Slot, Nothing)
	b.vacant = append(without(b.vacant, l.Slot), l.Slot)
}

// Paused says that the gantry has stopped work, so that hands may be among the slots again.
type Paused struct{}

func (Paused) apply(b *Belief) {
	b.vacant = nil
}

// Reached says that the board shows a position of its game. Move is whether that is one ply from the last.
type Reached struct {
	Placement physical.Placement
	Move      bool
}

func (r Reached) apply(b *Belief) {
	switch n := len(b.game); {
	case !r.Move:
		b.game = []physical.Placement{r.Placement}
	case n > 1 && b.game[n-2] == r.Placement: // a takeback
		b.game = b.game[:n-1]
	default:
		b.game = append(slices.Clip(b.game), r.Placement)
	}
	if r.Placement.IsStart() {
		b.stoodIn = 0
	}
	for square, piece := range r.Placement {
		if pawn := pawnOf(piece); pawn.PromotesTo(piece) && b.held(b.machine.Centre(physical.Square(square))).Has(pawn) {
			b.stoodIn |= Of(piece)
		}
	}
	Paused{}.apply(b)
}

// Felt is a reading, taken with no piece of the game in the air.
type Felt sense.Reading

func (f Felt) apply(b *Belief) {
	var sensed []physical.Point
	for slot, cell := range f.Slots { // at any other time, it is likelier that the sensor has failed
		if b.tidying && cell == sense.Empty && b.held(b.machine.Slots[slot])&Nothing == 0 {
			may, _ := b.lift(b.machine.Slots[slot])
			b.putAway(may, b.people == Ordinary)
		}
	}
	for place, at := range b.machine.Places() {
		cell, was := (*sense.Reading)(&f).Place(place), b.held(at)
		if cell == sense.Unknown {
			continue
		}
		may := was
		if place >= int(physical.Squares) {
			sensed = append(sensed, at)
			if was == Nothing || was&Nothing != 0 && !among(b.sensed, at) {
				may |= b.Away
			}
		}
		if may &= allowedBy(cell); may == 0 {
			b.ruledOut = append(b.ruledOut, at)
		} else if may != was {
			b.set(at, may)
		}
	}
	b.sensed = sensed
}

func allowedBy(cell sense.Cell) (may Kinds) {
	for i := range len(letters) - 1 {
		if cell.Allows(physical.Piece(letters[i])) {
			may |= 1 << i
		}
	}
	if may == 0 {
		return Nothing
	}
	return may
}
