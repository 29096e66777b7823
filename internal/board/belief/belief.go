// Package belief holds all that may be true of the table. It has no clock, lock or I/O.
//
//	Evidence -> Apply -> widen (what hands may have done) -> count (what the set allows) -> guess again
//
// Each place has a set of what may stand there. Hands widen the sets; readings, looks and counting narrow them. The
// true table is always within the belief, as long as people do no more than this:
//
//	put a captured piece anywhere off the board, at any time    MovedByHand: it is astray
//	leave a promoted pawn, or exchange it for any like piece    MovedByHand, Handled: the square may hold either
//	take moves back, from and to any slot, read or not          MovedByHand, Handled: those slots may be empty
//	knock pieces over, and put each back                        Handled: they are loose
//	tidy up with any like pieces, clearing the slots or not     Arranged: only the squares are known
//	clear or rearrange stored pieces while nothing watches      Unwatched: no slot is known
//
// Sets forget which doubts go together, so the belief may be wider than a perfect memory would make it.
package belief

import (
	"slices"

	"lodestone/physical"
)

// People is what they are taken to do with pieces that are off the board.
type People int

const (
	// Obedient people put each piece where they are told to, and well enough for the clearance, so the guess is all
	// that there is.
	Obedient People = iota
	// Careful people keep captured pieces off the slots, and tidy a spare onto its own.
	Careful
	// Ordinary people use any free slot.
	Ordinary
)

// Place is a point at which the guess may be wrong.
type Place struct {
	At  physical.Point
	May Kinds
}

// Knowledge is the part of a belief that outlasts the process.
type Knowledge struct {
	Guess  physical.Layout // one table that fits. It is right wherever there is no doubt, and says which pieces are loose
	Doubts []Place
	Away   Kinds // of the pieces that may be on none of those places
	Astray Kinds // of those, the ones that may be on any free slot with no sensor
}

// Belief is a value: Apply never changes the one that it is called on.
type Belief struct {
	Knowledge

	machine  *physical.Machine
	people   People
	ruledOut Contradiction        // by the evidence that is being applied
	stoodIn  Kinds                // that a pawn may have stood in for, in this game
	tidying  bool                 // a person has set the squares up, and may still be busy with the slots
	sensed   []physical.Point     // slots whose sensors have watched them since the last reading
	vacant   []physical.Point     // slots that the gantry knows to be empty, for as long as it is among them
	game     []physical.Placement // of each ply, as far back as the board has seen
}

// New returns a belief from what an earlier one knew, or from a guess alone.
func New(m *physical.Machine, people People, known Knowledge) Belief {
	b := Belief{Knowledge: known, machine: m, people: people}
	if people == Obedient {
		b.Knowledge = Knowledge{Guess: physical.Layout{Pieces: known.Guess.Pieces, Head: known.Guess.Head}}
	}
	for _, p := range known.Guess.Pieces {
		if !p.OnTable() {
			b.Away |= Of(p.Piece)
		}
	}
	return b
}

// Evidence is something that has happened.
type Evidence interface{ apply(*Belief) }

var (
	_ = []Evidence{MovedByHand{}, Handled{}, Handed{}, Checked{}, Arranged{}, Unwatched{}} // hands.go
	_ = []Evidence{Dragged{}, Looked{}, Paused{}, Reached{}, Felt{}}                       // gantry.go
)

// Contradiction lists the places that are not as any table within the belief would have them.
type Contradiction []physical.Point

func (Contradiction) Error() string { return "the pieces are not where they can be" }

// Apply returns the belief after some evidence. With an error, which is a Contradiction, it returns the old one.
func (b Belief) Apply(evidence ...Evidence) (Belief, error) {
	next := b
	next.Doubts = slices.Clone(b.Doubts)
	for _, e := range evidence {
		if e.apply(&next); next.ruledOut != nil {
			return b, next.ruledOut
		}
	}
	if next.Away != b.Away || !slices.Equal(next.Doubts, b.Doubts) {
		if err := next.count(); err != nil {
			return b, err
		}
		next.guessAgain()
	}
	if next.people == Obedient {
		next.trustGuess()
	}
	return next, nil
}

// trustGuess drops all doubt, and has no piece loose.
func (b *Belief) trustGuess() { b.Knowledge = New(b.machine, Obedient, b.Knowledge).Knowledge }

// May returns what may stand at a point.
func (b Belief) May(at physical.Point) Kinds {
	may := b.held(at)
	if b.Astray != 0 && may&Nothing != 0 && b.mayFillUnfelt(at) {
		return may | b.Astray
	}
	return may
}

// mayFillUnfelt reports whether a point is a slot that a hand could have filled with nothing to say so. There is no
// room on one that a piece stands aside on.
func (b *Belief) mayFillUnfelt(at physical.Point) bool {
	_, isSlot := b.machine.SlotUnder(at)
	covers := func(p physical.Placed) bool {
		return !p.At.Same(at) && p.At.Distance(at) < b.machine.RadiusMM(p.Piece)+b.machine.BaseMM[physical.Pawn]/2
	}
	return isSlot && !among(b.sensed, at) && !among(b.vacant, at) && !slices.ContainsFunc(b.Guess.Pieces, covers)
}

// held is May without the pieces that are astray.
func (b *Belief) held(at physical.Point) Kinds {
	if i := b.doubtAt(at); i >= 0 {
		return b.Doubts[i].May
	} else if i := b.Guess.PieceAt(at); i >= 0 {
		return Of(b.Guess.Pieces[i].Piece)
	}
	return Nothing
}

func (b *Belief) doubtAt(at physical.Point) int {
	return slices.IndexFunc(b.Doubts, func(p Place) bool { return p.At.Same(at) })
}

// set says what a place holds. The guess may disagree until Apply ends.
func (b *Belief) set(at physical.Point, may Kinds) {
	if i := b.doubtAt(at); i >= 0 {
		b.Doubts[i].May = may
	} else {
		b.Doubts = append(b.Doubts, Place{at, may})
	}
}

func among(points []physical.Point, at physical.Point) bool {
	return slices.ContainsFunc(points, at.Same)
}

func without(points []physical.Point, at physical.Point) []physical.Point {
	return slices.DeleteFunc(slices.Clone(points), at.Same)
}

// Unsure returns every place at which the guess may be wrong.
func (b Belief) Unsure() []Place {
	var places []Place
	for _, p := range b.Doubts {
		if _, isSlot := b.machine.SlotUnder(p.At); !isSlot {
			places = append(places, p)
		}
	}
	for _, slot := range b.machine.Slots {
		if may := b.May(slot); !may.Certain() {
			places = append(places, Place{slot, may})
		}
	}
	return places
}

// SlotsToSearch returns the slots on which a piece was left, and may no longer be. With exactKind it leaves out those
// that may hold another kind instead, which a look cannot tell from it.
func (b Belief) SlotsToSearch(piece physical.Piece, exactKind bool) (slots []physical.Point) {
	for _, p := range b.Doubts {
		if p.May.Has(piece) && p.May&Nothing != 0 && (!exactKind || b.May(p.At) == Of(piece)|Nothing) {
			slots = append(slots, p.At)
		}
	}
	return slots
}

// Layout returns the table for a plan that is safe whatever is true. A piece that may not be on its slot is off the
// table, and that slot is an obstacle. With exactKinds, the gantry fetches no stored piece whose kind is in doubt.
func (b Belief) Layout(exactKinds bool) physical.Layout {
	layout, doubts := b.Guess, physical.Doubts{Bases: map[int]physical.Kind{}}
	for _, p := range b.Unsure() {
		piece, base := layout.PieceAt(p.At), p.May.widest(b.machine)
		if p.May&Nothing != 0 {
			doubts.Obstacles = append(doubts.Obstacles, physical.Obstacle{At: p.At, Base: base})
			if piece >= 0 {
				layout = layout.With(piece, physical.OffTable)
			}
			continue
		}
		doubts.Bases[piece] = base
		if _, stored := b.machine.SlotUnder(p.At); stored && exactKinds {
			doubts.Unknown = append(doubts.Unknown, piece)
		}
	}
	layout.Doubts = doubts
	return layout
}
