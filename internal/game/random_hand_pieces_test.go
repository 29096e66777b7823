package game_test

// How the person of random_hand_test.go handles the pieces.

import (
	"slices"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// arrange sets a placement up in an instant, with any like pieces, and clears some of the slots.
func (p *person) arrange(want physical.Placement) {
	for i, piece := range p.desk.State().Pieces {
		if p.onBoard(piece.At) || p.random.IntN(2) == 0 {
			p.desk.Place(i, physical.OffTable)
		}
	}
	time.Sleep(time.Second)
	for square, piece := range want {
		if piece != physical.NoPiece {
			p.desk.Put(p.find(piece), p.machine.Centre(physical.Square(square)))
		}
	}
	for _, spare := range p.machine.Spares {
		if piece := p.find(spare.Piece); !p.careful() {
			p.putAway(piece, true)
		} else if p.desk.PieceAt(spare.At) < 0 {
			p.desk.Put(piece, spare.At)
		}
	}
}

// handle moves the pieces from one ply of a game to the next or the last, a king first.
func (p *person) handle(from, to *rules.Game) {
	before, after := p.placement(from), p.placement(to)
	changed := before.Differences(after)
	slices.SortStableFunc(changed, func(a, b physical.Square) int {
		rank := func(s physical.Square) int { return slices.Index([]physical.Kind{physical.King}, after[s].Kind()) }
		return rank(b) - rank(a)
	})
	mover, victim := from.Position().Turn(), -1
	if to.Ply() < from.Ply() {
		mover = to.Position().Turn()
	}
	moves := func(piece physical.Piece) bool { return piece != physical.NoPiece && piece.Colour() == mover }
	for _, square := range changed {
		if before[square] != physical.NoPiece && !moves(before[square]) {
			victim = p.lift(square.String())
		}
	}
	for _, square := range changed {
		if !moves(after[square]) {
			continue
		}
		source := slices.IndexFunc(changed, func(s physical.Square) bool {
			return moves(before[s]) && (before[s] == after[square] || len(changed) == 2)
		})
		piece := p.lift(changed[source].String())
		if after[square].PromotesTo(before[changed[source]]) && p.desk.State().Pieces[piece].Piece != after[square] {
			p.putAway(piece, true)
			piece = p.fetch(after[square])
		}
		p.desk.Put(piece, p.machine.Centre(square))
		p.pause()
	}
	p.putAway(victim, !p.careful())
	for _, square := range changed {
		if wanted := after[square]; wanted != physical.NoPiece && !moves(wanted) {
			piece := p.fetch(wanted)
			if piece < 0 {
				piece = p.fetch(physical.NewPiece(wanted.Colour(), physical.Pawn))
			}
			p.desk.Put(piece, p.machine.Centre(square))
			p.pause()
		}
	}
}

func (p *person) exchangeStandIns() {
	for square, wanted := range p.placement(p.game) {
		at := p.machine.Centre(physical.Square(square))
		if !p.pieceNear(at).PromotesTo(wanted) || p.random.IntN(3) == 0 {
			continue
		}
		if piece := p.fetch(wanted); piece >= 0 {
			pawn := p.lift(physical.Square(square).String())
			p.desk.Put(piece, at)
			p.putAway(pawn, true)
		}
	}
}

// putAway leaves a piece that is in the hand off the table, or more often on a free slot.
func (p *person) putAway(piece int, anySlot bool) {
	free := slices.DeleteFunc(slices.Clone(p.machine.Slots), func(at physical.Point) bool { return p.desk.PieceAt(at) >= 0 })
	if piece >= 0 && anySlot && len(free) > 0 && p.random.IntN(3) > 0 {
		p.pause()
		p.desk.Put(piece, pick(p, free))
	}
}

func (p *person) onBoard(at physical.Point) bool {
	return slices.ContainsFunc(p.machine.Places()[:physical.Squares], func(square physical.Point) bool {
		return square.Distance(at) < p.machine.SquareMM*3/4
	})
}

// find returns any piece of a kind that is off the board, or -1.
func (p *person) find(kind physical.Piece) int {
	pieces := p.desk.State().Pieces
	for _, i := range p.random.Perm(len(pieces)) {
		if pieces[i].Piece == kind && !p.onBoard(pieces[i].At) {
			return i
		}
	}
	return -1
}

// fetch lifts what find returns.
func (p *person) fetch(kind physical.Piece) int {
	piece := p.find(kind)
	if piece >= 0 {
		p.desk.Place(piece, physical.OffTable)
		p.pause()
	}
	return piece
}
