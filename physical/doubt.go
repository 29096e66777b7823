package physical

// Doubts is what a plan must allow for, where it is not known exactly what stands on the table.
type Doubts struct {
	Obstacles []Obstacle
	Bases     map[int]Kind // by index in Layout.Pieces: the widest kind that each may really be
	Unknown   []int        // stored pieces that may be of another kind, so that only a person can bring them back
}

// Obstacle is a slot that may hold a piece, or none. Nothing is stored on it, and drags keep clear of it as of a loose
// piece.
type Obstacle struct {
	At   Point
	Base Kind // the widest that may stand there
}

// BaseOf returns the kind whose base a piece needs the room of.
func (m *Machine) BaseOf(l Layout, index int) Kind {
	own := l.Pieces[index].Piece.Kind()
	if other, ok := l.Doubts.Bases[index]; ok && m.BaseMM[other] > m.BaseMM[own] {
		return other
	}
	return own
}
