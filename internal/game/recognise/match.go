package recognise

import (
	"slices"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// allows is Cell.Allows, but lets a pawn stand in for a piece that the set lacks.
func allows(c sense.Cell, p physical.Piece) bool {
	standIn := p != physical.NoPiece && p.Kind() != physical.King && c.Piece() == physical.NewPiece(p.Colour(), physical.Pawn)
	return standIn || c.Allows(p)
}

func shows(r *sense.Reading, p physical.Placement) bool {
	for s, piece := range p {
		if !allows(r.Squares[s], piece) {
			return false
		}
	}
	return true
}

func differences(r *sense.Reading, p physical.Placement) (squares []physical.Square) {
	for s := range physical.Squares {
		if !allows(r.Squares[s], p[s]) {
			squares = append(squares, s)
		}
	}
	return squares
}

// departures counts the lifts that it takes to go through some placements in turn.
func departures(steps ...physical.Placement) (needed lifts) {
	for i, after := range steps[1:] {
		for s, piece := range steps[i] {
			if piece != physical.NoPiece && piece != after[s] {
				needed[s]++
			}
		}
	}
	return needed
}

// witnessed reports whether every piece that must have left its square, on the way from the game through some
// placements, was seen to. That is all that tells a capture from a piece in the air.
func (r *Recogniser) witnessed(steps ...physical.Placement) bool {
	return r.unwitnessed(r.contacts.lifts, steps...) == nil
}

// unwitnessed returns the squares that lack a lift on that way.
func (r *Recogniser) unwitnessed(seen lifts, steps ...physical.Placement) (squares []physical.Square) {
	start, end := r.placement(), steps[len(steps)-1]
	for s, needed := range departures(append([]physical.Placement{start}, steps...)...) {
		cell := r.contacts.felt.Squares[s]
		switch {
		case seen[s] >= needed:
		case needed == 1 && start[s] != physical.NoPiece && !allows(cell, start[s]): // it left before we looked
		case cell == sense.Unknown && end[s] == physical.NoPiece:
		default:
			squares = append(squares, physical.Square(s))
		}
	}
	return squares
}

// fitting returns the legal moves of a position after which the board would feel as it does. Of a pawn's four
// promotions it has only the one that is seen or chosen.
func (r *Recogniser) fitting(p rules.Position, legal []rules.Move) (moves []rules.Move) {
	felt := &r.contacts.felt
	for _, m := range legal {
		if felt.Squares[m.From].Filled() || felt.Squares[m.To] == sense.Empty || r.otherPromotion(m) {
			continue
		}
		if shows(felt, p.After(m).Placement()) {
			moves = append(moves, m)
		}
	}
	return moves
}

// otherPromotion reports whether a move promotes to a piece that is not the one seen, or else chosen.
func (r *Recogniser) otherPromotion(m rules.Move) bool {
	kind := r.promotion
	if seen := r.contacts.felt.Squares[m.To].Piece().Kind(); seen > physical.Pawn {
		kind = seen
	}
	return m.Promotion != physical.Unknown && m.Promotion != kind
}

// landed reports whether a move's piece can have been seen to arrive. In castling the other piece shows it.
func (r *Recogniser) landed(p rules.Position, m rules.Move) bool {
	return r.contacts.felt.Squares[m.To] != sense.Unknown || castles(p, m)
}

// filledFirst reports whether a move's target was filled before its piece left, and so by another piece. A scanner may
// report the two out of order, and a promoted piece may be put down before its pawn is taken off.
func (r *Recogniser) filledFirst(m rules.Move) bool {
	c := &r.contacts
	left, filled := c.leftAt[m.From], c.filledAt[m.To]
	return m.Promotion == physical.Unknown && !filled.IsZero() && left.After(filled.Add(max(overlapTime, c.scan*9/4)))
}

func castles(p rules.Position, m rules.Move) bool {
	return p.Placement()[m.From].Kind() == physical.King && distance(m.From, m.To) == 2
}

// seenMoves sorts the moves that fit into those that were seen, and those that only could have been made.
func (r *Recogniser) seenMoves() (seen, possible []rules.Move) {
	p := r.game.Position()
	if !r.options.ByHand[p.Turn()] {
		return nil, nil
	}
	possible = r.fitting(p, r.legal)
	for _, m := range possible {
		if r.landed(p, m) && !r.filledFirst(m) && r.witnessed(p.After(m).Placement()) {
			seen = append(seen, m)
		}
	}
	return seen, possible
}

// answeredMove finds the move that has already been replied to, if only one can have been.
func (r *Recogniser) answeredMove() (rules.Move, bool) {
	if r.options.ByHand != [2]bool{true, true} || r.options.Confirm {
		return rules.Move{}, false
	}
	p := r.game.Position()
	var firsts []rules.Move
	for _, m := range r.legal {
		untouched := r.contacts.lifts[m.From] == 0 && r.contacts.felt.Squares[m.From].Filled()
		if untouched || r.otherPromotion(m) {
			continue
		}
		next := p.After(m)
		if !r.couldLeadOn(next) {
			continue
		}
		if slices.ContainsFunc(r.fitting(next, next.Moves()), func(reply rules.Move) bool {
			return r.landed(next, reply) && r.witnessed(next.Placement(), next.After(reply).Placement())
		}) {
			firsts = append(firsts, m)
		}
	}
	switch {
	case len(firsts) == 1:
		return firsts[0], true
	case slices.Contains(firsts, r.glimpsed):
		return r.glimpsed, true
	}
	return rules.Move{}, false
}

// couldLeadOn is a quick test of whether one move could lead from a position to the board: a piece of the side to move
// has left its square, and none of the other's has, but for a pawn taken en passant.
func (r *Recogniser) couldLeadOn(p rules.Position) bool {
	left := false
	for s, piece := range p.Placement() {
		switch cell := r.contacts.felt.Squares[s]; {
		case piece == physical.NoPiece || cell.Filled():
		case piece.Colour() == p.Turn():
			left = true
		case cell == sense.Empty && piece.Kind() != physical.Pawn:
			return false
		}
	}
	return left
}
