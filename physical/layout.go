package physical

import "slices"

// Placed is one physical piece and where it stands.
type Placed struct {
	Piece Piece
	At    Point
}

// Layout is where every physical piece stands, captured and spare ones included, and where the head is.
// A piece keeps its index in Pieces for good. Treat a Layout as a value: its methods never change it.
type Layout struct {
	Pieces []Placed
	Head   Point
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

// With returns the layout with one piece standing elsewhere.
func (l Layout) With(index int, at Point) Layout {
	l.Pieces = slices.Clone(l.Pieces)
	l.Pieces[index].At = at
	return l
}

// After returns the layout once the drags have been made.
func (l Layout) After(drags ...Drag) Layout {
	l.Pieces = slices.Clone(l.Pieces)
	for _, drag := range drags {
		l.Pieces[drag.Index].At = drag.To
		l.Head = drag.Path[len(drag.Path)-1]
	}
	return l
}

// Survey returns the pieces that are centred on squares, and those on slots in ASCII order. A piece that has been
// nudged aside is in neither.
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
// follows Path and lets go.
type Drag struct {
	Index    int // of the piece in Layout.Pieces
	Piece    Piece
	From, To Point   // where the piece rests before and after
	Path     []Point // of the magnet, at least two points; with lag it is not the piece's path
	Aside    bool    // the piece only makes room, and a later drag of the same plan moves it again
}

// Plan is the drags that take one layout to a wanted placement.
type Plan struct {
	Drags    []Drag
	StandIns []Square // where a pawn stands in for a piece that the set lacks
	Seconds  float64  // of gantry time, empty travel included
}
