package physical

import "slices"

// Placed is one physical piece and where it stands.
type Placed struct {
	Piece Piece
	At    Point
}

// OnTable reports whether the piece is anywhere but at OffTable.
func (p Placed) OnTable() bool { return p.At != OffTable }

// Layout is where every physical piece stands, captured and spare ones included, and where the head is.
// A piece keeps its index in Pieces for good. Treat a Layout as a value: its methods never change it.
type Layout struct {
	Pieces []Placed
	Head   Point
	Doubts Doubts `json:"-"`

	loose []int // indices in Pieces, in order; nil if there are none
}

// StartLayout returns the start position, with the spares on their slots and the head at (0, 0).
func (m *Machine) StartLayout() Layout {
	var pieces []Placed
	for square, piece := range StartPlacement() {
		if piece != NoPiece {
			pieces = append(pieces, Placed{piece, m.Centre(Square(square))})
		}
	}
	return Layout{Pieces: append(pieces, m.Spares...)}
}

// PieceAt returns the index of the piece that is centred on a point, or -1.
func (l Layout) PieceAt(at Point) int {
	return slices.IndexFunc(l.Pieces, func(p Placed) bool { return p.At.Same(at) })
}

// PieceOn returns the piece that is centred on a point, or NoPiece.
func (l Layout) PieceOn(at Point) Piece {
	if i := l.PieceAt(at); i >= 0 {
		return l.Pieces[i].Piece
	}
	return NoPiece
}

// With returns the layout with one piece standing elsewhere. A loose piece stays loose while it is on the table.
func (l Layout) With(index int, at Point) Layout {
	l.Pieces = slices.Clone(l.Pieces)
	l.Pieces[index].At = at
	if at == OffTable {
		return l.centred(index)
	}
	return l
}

// Loose reports whether a person put a piece down and no drag has centred it since. It may then be as far as
// Machine.HandErrorMM from its recorded place.
func (l Layout) Loose(index int) bool { return slices.Contains(l.loose, index) }

// Loosened returns the layout with one piece loose. A piece that is off the table is never loose.
func (l Layout) Loosened(index int) Layout {
	if at, found := slices.BinarySearch(l.loose, index); !found && l.Pieces[index].OnTable() {
		l.loose = slices.Insert(slices.Clone(l.loose), at, index)
	}
	return l
}

func (l Layout) centred(index int) Layout {
	if at, found := slices.BinarySearch(l.loose, index); found {
		l.loose = slices.Concat(l.loose[:at], l.loose[at+1:])
	}
	return l
}

// Dragged returns the layout with one piece centred on a point.
func (l Layout) Dragged(index int, to Point) Layout { return l.With(index, to).centred(index) }

// Handed returns the layout once a person has made the handovers. The pieces that they put down are loose.
func (l Layout) Handed(handovers ...Handover) Layout {
	for _, h := range handovers {
		l = l.With(h.Index, h.To).Loosened(h.Index)
	}
	return l
}

// After returns the layout once the drags have been made. Each centres its piece, or leaves it off the table.
func (l Layout) After(drags ...Drag) Layout {
	l.Pieces = slices.Clone(l.Pieces)
	for _, drag := range drags {
		l.Pieces[drag.Index].At = drag.To
		if drag.Binned {
			l.Pieces[drag.Index].At = OffTable
		}
		l = l.centred(drag.Index)
		l.Head = drag.Path[len(drag.Path)-1]
	}
	return l
}

// AfterPlan returns the layout once a whole plan has been carried out, the person's part included.
func (l Layout) AfterPlan(p Plan) Layout {
	return l.Handed(p.Remove...).After(p.Drags...).Handed(p.Return...)
}

// Survey returns the pieces that are centred on squares, and those on slots in ASCII order. A piece that has been
// nudged aside, or is off the table, is in neither.
func (m *Machine) Survey(l Layout) (board Placement, stored []Piece) {
	for _, p := range l.Pieces {
		if square, ok := m.SquareUnder(p.At); ok {
			board[square] = p.Piece
		} else if _, ok := m.SlotUnder(p.At); ok {
			stored = append(stored, p.Piece)
		}
	}
	slices.Sort(stored)
	return board, stored
}

// Drag is one piece carried from rest to rest: the head travels to the start of Path with the magnet off, grabs,
// follows Path and lets go. If From is To, the drag only centres a loose piece.
type Drag struct {
	Index    int // of the piece in Layout.Pieces
	Piece    Piece
	From, To Point   // where the piece rests before and after
	Path     []Point // of the magnet, at least two points; with lag it is not the piece's path
	Aside    bool    // the piece only makes room or rests on its way, and a later drag of the same plan moves it again
	Binned   bool    // To is on a bin's line, so the piece ends off the table
	Look     bool    // there may be no piece: this takes whatever is on a slot to a square that can feel it
}

// Handover is one piece that a person carries on to the table or off it. One of its ends is OffTable.
type Handover struct {
	Index    int // of the piece in Layout.Pieces
	Piece    Piece
	From, To Point
}

// Plan is the drags that take one layout to a wanted placement.
type Plan struct {
	Drags    []Drag
	StandIns []Square // where a pawn stands in for a piece that the set lacks
	Seconds  float64  // of gantry time, empty travel included

	Remove []Handover // what a person must take off the table before the drags
	Return []Handover // what a person must put on its square after them
}
