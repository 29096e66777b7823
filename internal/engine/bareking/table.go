package bareking

import (
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// maxArrangements admits a king with any two pieces, or with four pawns. Each costs about 100 bytes.
const maxArrangements = 300_000

// place is where a man may be, and as what: a pawn's places include those of the pieces that it promotes to. The zero
// value is off the board.
type place struct {
	kind   physical.Kind
	square physical.Square
}

func (p place) attacks(occupied rules.Squares) rules.Squares {
	return rules.Only(p.square).Attacks(physical.White, p.kind, occupied)
}

// man is one of White's pieces or pawns, or the king.
type man struct {
	places []place
	stride int                   // what each step through its places adds to an arrangement's number
	offset [physical.Squares]int // what its standing on a square, unpromoted, adds
	kind   physical.Kind
}

// newMan lists where a man can ever be. With nothing to capture, a pawn keeps its file.
func newMan(start place, stride int) man {
	m := man{kind: start.kind, stride: stride}
	if start.kind != physical.King {
		m.places = []place{{}} // first, so that a capture takes its offset away
	}
	for square := range physical.Squares {
		switch isPawn := start.kind == physical.Pawn; {
		case start.kind == physical.Bishop && square.Colour() != start.square.Colour():
		case isPawn && (square.File() != start.square.File() || square.Rank() == 0):
		case isPawn && square.Rank() == 7:
			m.places = append(m.places, place{physical.Queen, square}, place{physical.Rook, square})
		default:
			m.offset[square] = len(m.places) * stride
			m.places = append(m.places, place{start.kind, square})
		}
	}
	return m
}

// arrangement is one way for White's men to stand. Its sets are of the squares of Black's king.
type arrangement struct {
	possible rules.Squares // where it may stand at all
	attacked rules.Squares
	won      rules.Squares // White, to move, is known to win
	lost     rules.Squares // Black, to move, is known to lose
}

// table is an ending, solved as far as has been needed. White has the men.
type table struct {
	men          []man
	arrangements []arrangement
	// movesLeft is by arrangement and square, with Black to move: 1 for mate, one more for each move of White's that
	// is still to come, and 0 if no win is known.
	movesLeft [][physical.Squares]uint8
	rounds    uint8
	complete  bool
}

// newTable returns nil if there are too many men.
func newTable(places []place) *table {
	t, size := &table{}, 1
	for _, start := range places {
		m := newMan(start, size)
		if t.men, size = append(t.men, m), size*len(m.places); size > maxArrangements {
			return nil
		}
	}
	t.arrangements, t.movesLeft = make([]arrangement, size), make([][physical.Squares]uint8, size)
	for number := range t.arrangements {
		t.arrangements[number] = t.describe(number)
	}
	return t
}

// placeIn returns where the man is in an arrangement, and what that adds to its number.
func (m *man) placeIn(number int) (at place, offset int) {
	i := uint32(number) / uint32(m.stride) % uint32(len(m.places))
	return m.places[i], int(i) * m.stride
}

// occupied returns the squares of an arrangement's men, or false if two share one.
func (t *table) occupied(number int) (set rules.Squares, ok bool) {
	for i := range t.men {
		if at, _ := t.men[i].placeIn(number); at.kind != physical.Unknown {
			if set.Has(at.square) {
				return 0, false
			}
			set |= rules.Only(at.square)
		}
	}
	return set, true
}

func (t *table) describe(number int) (a arrangement) {
	occupied, ok := t.occupied(number)
	if !ok {
		return a
	}
	a.possible = ^occupied
	promoted := false
	for i := range t.men {
		at, _ := t.men[i].placeIn(number)
		if at.kind == physical.Unknown {
			continue
		}
		a.attacked |= at.attacks(occupied)
		promoted = promoted || at.kind != t.men[i].kind
		if at.kind == physical.King {
			a.possible &^= rules.Only(at.square).Neighbours()
		}
	}
	if promoted { // a new queen or rook that has survived a move wins, as the next table will show
		a.won = a.possible &^ a.attacked
	}
	return a
}

// deepen finds the wins that take one move more.
func (t *table) deepen() {
	t.rounds++
	var changed []int
	for number := range t.arrangements {
		a := &t.arrangements[number]
		if a.lost == a.possible {
			continue
		}
		if fresh := t.losses(number) &^ a.lost; fresh != 0 {
			a.lost, changed = a.lost|fresh, append(changed, number)
			for square := range fresh.All() {
				t.movesLeft[number][square] = t.rounds
			}
		}
	}
	for _, number := range changed {
		t.takeMovesBack(number)
	}
	t.complete = len(changed) == 0
}

// losses returns where Black's king is mated, or has only steps after which White is known to win.
func (t *table) losses(number int) rules.Squares {
	a := &t.arrangements[number]
	steps := ^a.attacked
	escapes := steps &^ a.won
	if captures := steps &^ a.possible; captures != 0 {
		for i := range t.men {
			if at, offset := t.men[i].placeIn(number); at.kind != physical.Unknown && captures.Has(at.square) {
				escapes &^= rules.Only(at.square) & t.arrangements[number-offset].won
			}
		}
	}
	return a.possible &^ escapes.Neighbours() & (a.attacked | steps.Neighbours())
}

// takeMovesBack marks as won each position from which White can move to one of an arrangement's losses. A piece
// cannot have passed over Black's king, which would have been in check with White to move.
func (t *table) takeMovesBack(number int) {
	occupied, _ := t.occupied(number)
	for i := range t.men {
		m := &t.men[i]
		at, offset := m.placeIn(number)
		markWon := func(from physical.Square, kings rules.Squares) {
			before := &t.arrangements[number-offset+m.offset[from]]
			before.won |= kings & before.possible &^ before.attacked
		}
		switch lost, behind := t.arrangements[number].lost, at.square-8; {
		case at.kind == physical.Unknown:
		case m.kind != physical.Pawn:
			for from := range (at.attacks(occupied) &^ occupied).All() {
				markWon(from, lost)
			}
		case at.square.Rank() > 1 && !occupied.Has(behind):
			markWon(behind, lost)
			if at.square.Rank() == 3 {
				markWon(behind-8, lost&^rules.Only(behind))
			}
		}
	}
}
