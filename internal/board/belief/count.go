package belief

import (
	"math/bits"
	"slices"

	"lodestone/physical"
)

// count narrows the sets by how many pieces there are. Take any group of kinds with n pieces in doubt. If n places must
// hold one of them, no other place does. If none is away and only n places can hold them, those places hold nothing else.
func (b *Belief) count() error {
	var inDoubt [len(letters)]int
	var kinds Kinds
	for _, p := range b.Guess.Pieces {
		if !p.OnTable() || b.doubtAt(p.At) >= 0 {
			inDoubt[bits.TrailingZeros16(uint16(Of(p.Piece)))]++
			kinds |= Of(p.Piece)
		}
	}
	b.Away &= kinds
	for i, p := range b.Doubts {
		if b.Doubts[i].May &= kinds | Nothing; b.Doubts[i].May == 0 {
			return Contradiction{p.At}
		}
	}
	for narrowed := true; narrowed; {
		narrowed = false
		for group := kinds; group != 0; group = (group - 1) & kinds {
			pieces := 0
			for rest := group; rest != 0; rest &= rest - 1 {
				pieces += inDoubt[bits.TrailingZeros16(uint16(rest))]
			}
			changed, ok := b.countGroup(group, pieces)
			if !ok {
				return b.placesOf(group)
			}
			narrowed = narrowed || changed
		}
	}
	b.Astray &= b.Away
	return nil
}

func (b *Belief) countGroup(group Kinds, pieces int) (changed, ok bool) {
	var must, can int
	for _, p := range b.Doubts {
		if p.May&group != 0 {
			can++
		}
		if p.May&^group == 0 {
			must++
		}
	}
	noneAway := b.Away&group == 0
	if must > pieces || noneAway && can < pieces {
		return false, false
	} else if must < pieces && (!noneAway || can > pieces) {
		return false, true
	}
	for i, p := range b.Doubts {
		switch {
		case p.May&group == 0 || p.May&^group == 0:
			continue
		case must == pieces:
			b.Doubts[i].May &^= group
		default:
			b.Doubts[i].May &= group
		}
		changed = true
	}
	b.Away &^= group
	return changed || !noneAway, true
}

func (b *Belief) placesOf(group Kinds) (places Contradiction) {
	for _, p := range b.Doubts {
		if p.May&group != 0 {
			places = append(places, p.At)
		}
	}
	return places
}

// guessAgain changes the guess no more than it must to fit the sets, and drops the doubts that are settled.
func (b *Belief) guessAgain() {
	for _, p := range b.Doubts {
		if i := b.Guess.PieceAt(p.At); i >= 0 && !p.May.Has(b.Guess.Pieces[i].Piece) {
			b.Guess = b.Guess.With(i, physical.OffTable)
		}
	}
	for _, p := range b.Doubts {
		if p.May&Nothing == 0 && b.Guess.PieceAt(p.At) < 0 {
			b.fill(p, map[int]bool{})
		}
	}
	for i, piece := range b.Guess.Pieces {
		free := func(p Place) bool { return p.May.Has(piece.Piece) && b.Guess.PieceAt(p.At) < 0 }
		if piece.OnTable() || b.Away.Has(piece.Piece) {
			continue
		} else if n := slices.IndexFunc(b.Doubts, free); n >= 0 {
			b.Guess = b.Guess.With(i, b.Doubts[n].At).Loosened(i)
		}
	}
	b.Doubts = slices.DeleteFunc(b.Doubts, func(p Place) bool { return p.May.Certain() })
	if len(b.Doubts) == 0 {
		b.Doubts = nil
	}
}

// fill gives a place a piece from off the table, or else from another place in doubt, which is filled in turn.
func (b *Belief) fill(p Place, tried map[int]bool) bool {
	for _, onTable := range []bool{false, true} {
		for i, piece := range b.Guess.Pieces {
			from := b.doubtAt(piece.At)
			if tried[i] || piece.OnTable() != onTable || !p.May.Has(piece.Piece) || onTable && from < 0 {
				continue
			}
			tried[i] = true
			if !onTable || b.Doubts[from].May&Nothing != 0 || b.fill(b.Doubts[from], tried) {
				b.Guess = b.Guess.With(i, p.At).Loosened(i)
				return true
			}
		}
	}
	return false
}
