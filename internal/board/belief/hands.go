package belief

// What hands do. Each piece of evidence widens the belief by all that a person may have done to the same effect.

import (
	"slices"

	"lodestone/physical"
)

// MovedByHand is a move, or one ply taken back, that a person has made. The placements are the game's, which has the
// real piece wherever a pawn stands in.
type MovedByHand struct{ From, To physical.Placement }

func (m MovedByHand) apply(b *Belief) {
	type lifted struct {
		as    physical.Piece // in the game
		may   Kinds
		guess int
	}
	var inHand []lifted
	b.vacant, b.tidying = nil, false
	changed := m.From.Differences(m.To)
	for _, square := range changed {
		if at := b.machine.Centre(square); m.From[square] != physical.NoPiece {
			may, guess := b.lift(at)
			inHand = append(inHand, lifted{m.From[square], may, guess})
		}
	}
	for _, square := range changed {
		at, piece := b.machine.Centre(square), m.To[square]
		n := slices.IndexFunc(inHand, func(l lifted) bool { return l.as == piece })
		if n < 0 && len(changed) == 2 && square.Rank()%7 == 0 {
			n = slices.IndexFunc(inHand, func(l lifted) bool { return l.as.PromotesTo(piece) })
		}
		switch {
		case piece == physical.NoPiece:
		case n >= 0:
			b.put(at, inHand[n].may, inHand[n].guess)
			b.mayExchange(at, piece, b.people == Obedient && inHand[n].as != piece)
			inHand = slices.Delete(inHand, n, n+1)
		case b.stoodIn.Has(piece):
			b.fetch(at, Of(piece)|Of(pawnOf(piece)), piece)
		default:
			b.fetch(at, Of(piece), piece)
		}
	}
	for _, l := range inHand {
		unpromoted := slices.ContainsFunc(changed, func(s physical.Square) bool { return m.To[s].PromotesTo(l.as) })
		b.putAway(l.may, unpromoted || b.people == Ordinary)
	}
}

// lift empties a place. It returns what may have been there, and the guess's piece or -1.
func (b *Belief) lift(at physical.Point) (may Kinds, guess int) {
	may, guess = b.held(at)&^Nothing, b.Guess.PieceAt(at)
	if guess >= 0 {
		b.Guess = b.Guess.With(guess, physical.OffTable)
	}
	b.set(at, Nothing)
	return may, guess
}

func (b *Belief) put(at physical.Point, may Kinds, guess int) {
	if guess >= 0 {
		b.Guess = b.Guess.With(guess, at).Loosened(guess)
	}
	b.set(at, may)
}

func (b *Belief) putAway(may Kinds, anySlot bool) {
	if b.Away |= may; anySlot {
		b.Astray |= may
	}
}

// fetch puts a piece from off the board on a place. Any slot that could have given it may now be empty.
func (b *Belief) fetch(at physical.Point, may Kinds, likeliest physical.Piece) {
	b.mayTakeFromSlots(may)
	b.put(at, may, b.offBoard(likeliest))
}

func (b *Belief) mayTakeFromSlots(kinds Kinds) {
	for _, slot := range b.machine.Slots {
		if held := b.held(slot); held&kinds != 0 {
			b.set(slot, held|Nothing)
		}
	}
}

// offBoard returns the guess's piece of a kind that is off the table, or else on a slot, or -1.
func (b *Belief) offBoard(piece physical.Piece) int {
	if i := slices.Index(b.Guess.Pieces, physical.Placed{Piece: piece, At: physical.OffTable}); i >= 0 {
		return i
	}
	return slices.IndexFunc(b.Guess.Pieces, func(p physical.Placed) bool {
		_, stored := b.machine.SlotUnder(p.At)
		return stored && p.Piece == piece
	})
}

// mayExchange allows for a pawn that stands in for a piece to be exchanged for it, now or with that piece still in the
// hand. If it is likely, the guess has the pawn where the piece was.
func (b *Belief) mayExchange(at physical.Point, piece physical.Piece, likely bool) {
	pawn, held := pawnOf(piece), b.held(at)
	available := b.Away.Has(piece) || slices.ContainsFunc(b.machine.Slots, func(slot physical.Point) bool { return b.held(slot).Has(piece) })
	if !pawn.PromotesTo(piece) || !held.Has(pawn) || !available {
		return
	}
	b.mayTakeFromSlots(Of(piece))
	b.putAway(Of(pawn)|Of(piece), true)
	b.set(at, held|Of(piece))
	standing, fetched := b.Guess.PieceAt(at), b.offBoard(piece)
	if !likely || fetched < 0 || standing < 0 || b.Guess.Pieces[standing].Piece != pawn {
		return
	}
	from := b.Guess.Pieces[fetched].At
	if from != physical.OffTable {
		b.set(from, b.held(from)|Of(pawn))
	}
	b.Guess = b.Guess.Handed(physical.Handover{Index: standing, To: from}, physical.Handover{Index: fetched, To: at})
}

// Handled lists places on which a hand has put a piece, where no move says so: it may be the same piece, an exchange,
// or a takeback that was begun, went unread, and was put right.
type Handled []physical.Point

func (h Handled) apply(b *Belief) {
	b.mayHaveUndone(h)
	for _, at := range h {
		if piece := b.Guess.PieceAt(at); piece >= 0 {
			b.Guess = b.Guess.Loosened(piece)
		}
		if square, ok := b.machine.SquareUnder(at); ok && len(b.game) > 0 {
			b.mayExchange(at, b.game[len(b.game)-1][square], square.Rank()%7 == 0)
		}
	}
	for _, at := range h {
		if _, isSlot := b.machine.SlotUnder(at); isSlot && b.people != Obedient {
			b.putAway(b.held(at)&^Nothing, false)
			b.set(at, b.held(at)|Nothing)
			b.sensed = without(b.sensed, at)
		}
	}
}

// mayHaveUndone takes back, and makes again, each recent capture or promotion whose piece was handled. The guess stays.
func (b *Belief) mayHaveUndone(handled Handled) {
	const plies = 3 // of a takeback, and the move that may follow before it is noticed
	for ply := max(1, len(b.game)-plies); ply < len(b.game) && b.people != Obedient; ply++ {
		before, after := b.game[ply-1], b.game[ply]
		changed := before.Differences(after)
		landing := slices.IndexFunc(changed, func(s physical.Square) bool { return after[s] != physical.NoPiece })
		if landing < 0 || !among(handled, b.machine.Centre(changed[landing])) {
			continue
		}
		for _, square := range changed {
			gone := before[square]
			if gone == physical.NoPiece || slices.ContainsFunc(changed, func(s physical.Square) bool { return after[s] == gone }) {
				continue
			}
			kinds := Of(gone)
			if b.stoodIn.Has(gone) {
				kinds |= Of(pawnOf(gone))
			}
			b.mayTakeFromSlots(kinds)
			b.putAway(kinds, true)
			promoted, at := after[changed[landing]], b.machine.Centre(changed[landing])
			if gone.PromotesTo(promoted) && b.held(at).Has(promoted) {
				b.putAway(Of(promoted), true)
				b.set(at, b.held(at)|Of(gone))
			}
		}
	}
}

// Handed is what a person has done as they were asked. A piece that is asked for from off the table may be any like it.
type Handed []physical.Handover

func (handed Handed) apply(b *Belief) {
	if b.people == Obedient {
		b.Guess = b.Guess.Handed(handed...)
		b.trustGuess()
		return
	}
	mays := make([]Kinds, len(handed))
	for n, h := range handed {
		if h.From != physical.OffTable {
			mays[n], _ = b.lift(h.From)
		}
	}
	for n, h := range handed {
		switch {
		case h.To == physical.OffTable:
			b.putAway(mays[n], b.people == Ordinary)
		case h.From == physical.OffTable || mays[n] == 0:
			b.fetch(h.To, Of(h.Piece), h.Piece)
		default:
			b.put(h.To, mays[n], h.Index)
		}
	}
}

// Checked says that a person has seen to it that each place holds its piece, or with NoPiece nothing.
type Checked []physical.Placed

func (c Checked) apply(b *Belief) {
	var wrong []physical.Placed
	for _, p := range c {
		if piece := b.Guess.PieceAt(p.At); b.May(p.At) != Of(p.Piece) {
			may, _ := b.lift(p.At)
			b.putAway(may, true)
			wrong = append(wrong, p)
		} else if piece >= 0 {
			b.Guess = b.Guess.Loosened(piece)
		}
	}
	for _, p := range wrong {
		if p.Piece == physical.NoPiece {
			b.vacant = append(without(b.vacant, p.At), p.At)
		} else {
			b.fetch(p.At, Of(p.Piece), p.Piece)
		}
	}
}

// Arranged says that a person has set a position up. Of the layout, only the squares are sure to be right.
type Arranged struct {
	Layout physical.Layout
	// AsTold says that they were shown its slots too, which is enough for careful people.
	AsTold bool
}

func (a Arranged) apply(b *Belief) {
	old, guess := *b, a.Layout
	guess.Head = b.Guess.Head
	*b = New(b.machine, b.people, Knowledge{Guess: guess})
	known := b.people == Obedient || b.people == Careful && a.AsTold
	b.tidying = !known
	for i, p := range guess.Pieces {
		if _, onSquare := b.machine.SquareUnder(p.At); !onSquare && !known {
			b.putAway(Of(p.Piece), b.people == Ordinary || old.Astray.Has(p.Piece))
		}
		b.Guess = b.Guess.Loosened(i)
	}
	for _, slot := range b.machine.Slots {
		if may := b.held(slot) | old.held(slot)&b.Away | Nothing; may != Nothing && !known {
			b.set(slot, may)
		}
	}
}

// Unwatched is a time in which no sensor was read.
type Unwatched struct{}

func (Unwatched) apply(b *Belief) {
	if b.people == Obedient {
		return
	}
	var handled Handled
	for _, p := range b.Guess.Pieces {
		if _, onSquare := b.machine.SquareUnder(p.At); onSquare {
			handled = append(handled, p.At)
		} else if piece := b.Guess.PieceAt(p.At); p.OnTable() {
			b.Guess = b.Guess.Loosened(piece)
		}
	}
	spareInPlay := slices.ContainsFunc(b.Doubts, func(p Place) bool { return among(handled, p.At) })
	if spareInPlay || len(b.Guess.Pieces)-len(handled) > len(b.machine.Spares) {
		for _, slot := range b.machine.Slots {
			if held := b.held(slot); held != Nothing {
				b.putAway(held&^Nothing, true)
				b.set(slot, held|Nothing)
			}
		}
		b.Astray, b.sensed, b.stoodIn = b.Away, nil, b.stoodIn|officers
	}
	guess := b.Guess
	handled.apply(b)
	for _, at := range handled { // nothing says that a pawn was exchanged
		guess = guess.Loosened(guess.PieceAt(at))
	}
	b.Guess, b.vacant = guess, nil
}
