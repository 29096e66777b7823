// Package bareking wins the endings of a few men against a bare king, which a short search cannot: it wanders until
// the fiftieth move.
//
// An ending is solved backwards from its mates, a move at a time and only as far as the position needs:
//
//	Black is mated -> White can move there -> every step of Black's leads to such a position -> ...
//
// The bare king's 64 squares are solved at once, as the bits of a word. A promotion that survives counts as the end,
// and the ending after it is solved afresh. Castling and promotion to a minor piece are not considered.
package bareking

import (
	"cmp"
	"context"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Solver remembers the last ending that it has solved. The zero value is ready for use.
type Solver struct{ table *table }

// Plan is the good moves of a won position.
type Plan struct {
	Moves    int          // to mate or to promotion, against the best defence
	Quickest []rules.Move // never empty
	Waiting  []rules.Move // which take one move longer
}

// Solve returns false unless the side to move faces a bare king, has few enough men, and wins. It also does if the
// context ends first, and then the next call carries on.
func (s *Solver) Solve(ctx context.Context, position rules.Position) (plan Plan, ok bool) {
	if !position.IsBare(position.Turn().Other()) {
		s.table = nil
		return plan, false
	}
	men := menOf(position)
	if s.table == nil || !s.table.fits(men) {
		s.table = newTable(men)
	}
	for t := s.table; t != nil; t.deepen() {
		plan = t.plan(position, men)
		if ok = plan.Moves > 0; t.complete || ctx.Err() != nil || ok && int(t.rounds) > plan.Moves {
			break
		}
	}
	return plan, ok
}

// asWhite returns a square as it would be if the side to move were White.
func asWhite(position rules.Position, square physical.Square) physical.Square {
	if position.Turn() == physical.Black {
		return square ^ 0b111000
	}
	return square
}

// menOf lists the men of the side to move, in an order that their moves do not disturb enough to need a new table.
func menOf(position rules.Position) (men []place) {
	for square, piece := range position.Placement() {
		if piece != physical.NoPiece && piece.Colour() == position.Turn() {
			men = append(men, place{piece.Kind(), asWhite(position, physical.Square(square))})
		}
	}
	slices.SortFunc(men, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.track(), b.track()))
	})
	return men
}

// track tells apart the men of one kind that can never stand on each other's squares.
func (p place) track() int {
	switch p.kind {
	case physical.Pawn:
		return p.square.File()
	case physical.Bishop:
		return int(p.square.Colour())
	}
	return 0
}

func (t *table) fits(men []place) bool {
	return slices.EqualFunc(t.men, men, func(m man, at place) bool { return m.kind == at.kind && slices.Contains(m.places, at) })
}

// plan sorts the legal moves by what is known so far.
func (t *table) plan(position rules.Position, men []place) (plan Plan) {
	king, number := asWhite(position, position.King(position.Turn().Other())), 0
	for i, at := range men {
		number += t.men[i].offset[at.square]
	}
	byLength := map[int][]rules.Move{}
	for _, move := range position.Moves() {
		from, to := asWhite(position, move.From), asWhite(position, move.To)
		m := &t.men[slices.IndexFunc(men, func(at place) bool { return at.square == from })]
		arrival := slices.Index(m.places, place{cmp.Or(move.Promotion, m.kind), to})
		if isCastling := m.kind == physical.King && !rules.Only(from).Neighbours().Has(to); arrival < 0 || isCastling {
			continue
		}
		if length := int(t.movesLeft[number-m.offset[from]+arrival*m.stride][king]); length > 0 {
			byLength[length] = append(byLength[length], move)
			plan.Moves = min(cmp.Or(plan.Moves, length), length)
		}
	}
	plan.Quickest, plan.Waiting = byLength[plan.Moves], byLength[plan.Moves+1]
	return plan
}
