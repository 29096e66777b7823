package tune

import (
	"context"
	"errors"
	"slices"

	"lodestone/physical"
)

// straightSquares is the length of a lane's straight part.
const straightSquares = 4

// lane is where one piece is tried: a diagonal, on which both axes accelerate, a corner, and a straight that is long
// enough for the top speed. Wherever on it the piece is lost, it is a square or more from any other.
type lane struct {
	piece   physical.Piece
	home    physical.Square   // in the start position
	index   int               // in the layout, once the piece is on the lane
	squares []physical.Square // the piece stands on the first
}

func (l *lane) end() physical.Square { return l.squares[len(l.squares)-1] }

// points returns the lane's ends, with its corner between them.
func (l *lane) points(m *physical.Machine) []physical.Point {
	corner := l.squares[1]
	if l.squares[0].Rank() == corner.Rank() {
		corner = l.squares[len(l.squares)-2]
	}
	return []physical.Point{m.Centre(l.squares[0]), m.Centre(corner), m.Centre(l.end())}
}

// chooseLanes gives one to the lightest piece and one to the heaviest, and mirrors them if an end has no sensor.
func (t *tuner) chooseLanes() ([]*lane, error) {
	for _, files := range [][]int{{1, 2, 3, 4, 5, 6}, {6, 5, 4, 3, 2, 1}} {
		pawn := &lane{piece: 'P', home: squareAt(files[0], 1), squares: []physical.Square{squareAt(files[0], 2)}}
		king := &lane{piece: 'k', home: squareAt(4, 7), squares: []physical.Square{squareAt(7-files[0], 5)}}
		for _, file := range files[1:] {
			pawn.squares, king.squares = append(pawn.squares, squareAt(file, 3)), append(king.squares, squareAt(7-file, 4))
		}
		if sees := t.witness.sees; sees(pawn.squares[0]) && sees(pawn.end()) && sees(king.squares[0]) && sees(king.end()) {
			return []*lane{pawn, king}, nil
		}
	}
	return nil, errors.New("sensors.masked leaves too few: b3, g4, b5 and g6 must all have a sensor, or g3, b4, g5 and b6")
}

// runLane drags a piece to the other end of its lane, and reports whether it followed. Either way it is at an end afterwards.
func (s *search) runLane(ctx context.Context, l *lane, p pace) (followed bool, err error) {
	if err := s.use(ctx, p); err != nil {
		return false, err
	}
	if err := s.witness.confirm(ctx, s.layout); err != nil {
		return false, err
	}
	m := s.machine()
	points := l.points(m)
	// A sensor would also feel a piece that came off just before the end. So the run ends barely within its reach.
	back := points[1].Sub(points[2])
	short := points[2].Add(back.Scale(0.6 * s.leastReachMM / back.Length()))
	if err := s.drag(ctx, s.through(l.index, s.layout.Pieces[l.index].At, points[1], short), points[2]); err != nil {
		return false, err
	}
	if followed, err = s.witness.arrived(ctx, l); err != nil {
		return false, err
	}
	if !followed {
		return false, s.fetch(ctx, l)
	}
	slices.Reverse(l.squares)
	s.layout = s.layout.Loosened(l.index)
	return true, s.settle(short)
}

// fetch brings a piece that has come off the magnet to the nearer end of its lane.
func (s *search) fetch(ctx context.Context, l *lane) error {
	if s.sensors != nil {
		s.say("  Looking for the %s.", l.piece.Name())
		if err := s.use(ctx, s.careful); err != nil {
			return err
		}
	}
	square, err := s.witness.retrieve(ctx, l)
	if err != nil {
		return err
	}
	if slices.Index(l.squares, square) >= len(l.squares)/2 {
		slices.Reverse(l.squares)
	}
	at, end := s.machine().Centre(square), s.machine().Centre(l.squares[0])
	if err := s.settle(at); err != nil || at == end {
		return err
	}
	return s.deliver(ctx, s.through(l.index, at, end))
}
