// Package assign decides where each physical piece belongs in a wanted placement: which of several like pieces takes
// which square, where a pawn stands in, and which slot a piece that leaves the board goes to. It does no routing.
package assign

import (
	"fmt"
	"math"
	"slices"

	"lodestone/physical"
)

// Task is a layout and a place for each of its pieces. It touches the fewest pieces that it can, so one chess move
// moves the pieces that a player would.
type Task struct {
	Machine  *physical.Machine
	From     physical.Layout
	Goals    []Goal // by piece
	StandIns []physical.Square

	helped bool // by a person
	resets bool // the start position is wanted
}

// Goal is where a piece belongs.
type Goal struct {
	At    physical.Point
	Slot  int  // the index of the slot there, or OnBoard, InBin or InHand
	Moves bool // the piece is not there yet
}

// The Slot of a Goal that is not on one.
const (
	OnBoard = -1 // a square
	InBin   = -2 // a point of a bin's line
	InHand  = -3 // physical.OffTable, where only a person can take a piece
)

// touchMM outweighs any distance, so that a matching first of all touches the fewest pieces.
const touchMM = 1e6

// New gives every piece a goal, or says what the set lacks. It counts on a person to take pieces off the table, and
// to bring them back, where nothing else will do.
func New(m *physical.Machine, from physical.Layout, want physical.Placement) (*Task, error) {
	return (&Task{Machine: m, From: from, helped: true}).assign(want)
}

// NewUnaided is New for the gantry alone. Pieces that are off the table stay there, and full storage is an error.
func NewUnaided(m *physical.Machine, from physical.Layout, want physical.Placement) (*Task, error) {
	return (&Task{Machine: m, From: from}).assign(want)
}

func (t *Task) assign(want physical.Placement) (*Task, error) {
	from := t.From
	t.Goals, t.resets = make([]Goal, len(from.Pieces)), want == physical.StartPlacement()
	if err := t.checkInput(want); err != nil {
		return nil, err
	}
	need, err := t.standIn(want)
	if err != nil {
		return nil, err
	}
	onBoard := make([]bool, len(from.Pieces))
	for _, piece := range []physical.Piece(letters) {
		for _, i := range t.fill(piece, squaresOf(need, piece)) {
			onBoard[i] = true
		}
	}
	return t, t.store(onBoard)
}

const letters = "KQRBNPkqrbnp"

func (t *Task) checkInput(want physical.Placement) error {
	for square, piece := range want {
		if piece != physical.NoPiece && piece.Kind() == physical.Unknown {
			return fmt.Errorf("%q on %v is not a piece", rune(piece), physical.Square(square))
		}
	}
	for _, p := range t.From.Pieces {
		if p.Piece.Kind() == physical.Unknown || math.IsNaN(p.At.Length()) || p.OnTable() && p.At.Length() > touchMM {
			return fmt.Errorf("the layout holds %q at %v, which is not a piece on the table", rune(p.Piece), p.At)
		}
	}
	return nil
}

// fill gives like pieces the squares that want them, and returns the pieces it used. There are enough of them.
func (t *Task) fill(piece physical.Piece, squares []physical.Square) (used []int) {
	var free []int
	for _, i := range t.like(piece) {
		square, centred := t.Machine.SquareUnder(t.From.Pieces[i].At)
		if at := slices.Index(squares, square); centred && at >= 0 {
			t.Goals[i], used = Goal{At: t.Machine.Centre(square), Slot: OnBoard}, append(used, i)
			squares = slices.Delete(squares, at, at+1)
		} else {
			free = append(free, i)
		}
	}
	if len(squares) == 0 {
		return used
	}
	extraMM := make([]float64, len(free))
	for n, i := range free {
		if _, stored := t.Machine.SlotUnder(t.From.Pieces[i].At); stored && t.fetchable(i) {
			extraMM[n] = touchMM
		}
	}
	for s, n := range match(len(squares), len(free), func(s, n int) float64 {
		return extraMM[n] + t.wayMM(free[n], squares[s])
	}) {
		t.Goals[free[n]], used = Goal{At: t.Machine.Centre(squares[s]), Slot: OnBoard, Moves: true}, append(used, free[n])
	}
	return used
}

// wayMM returns the distance of a piece from a square. One that a person must bring is as far from each, and further
// than any that the gantry can fetch.
func (t *Task) wayMM(piece int, square physical.Square) float64 {
	if t.fetchable(piece) {
		return t.From.Pieces[piece].At.Distance(t.Machine.Centre(square))
	}
	return 2 * touchMM
}

// usable reports whether a piece can be had for the board.
func (t *Task) usable(piece int) bool { return t.helped || t.fetchable(piece) }

// fetchable reports whether the gantry can bring a piece to the board.
func (t *Task) fetchable(piece int) bool {
	return t.From.Pieces[piece].OnTable() && !slices.Contains(t.From.Doubts.Unknown, piece)
}

// like returns the indices of the usable pieces of one colour and kind.
func (t *Task) like(piece physical.Piece) []int {
	var indices []int
	for i, p := range t.From.Pieces {
		if p.Piece == piece && t.usable(i) {
			indices = append(indices, i)
		}
	}
	return indices
}

func squaresOf(placement physical.Placement, piece physical.Piece) []physical.Square {
	var squares []physical.Square
	for square := range physical.Squares {
		if placement[square] == piece {
			squares = append(squares, square)
		}
	}
	return squares
}

// Stay returns the task in which no piece moves.
func Stay(m *physical.Machine, from physical.Layout) *Task {
	t := &Task{Machine: m, From: from}
	for _, p := range from.Pieces {
		t.Goals = append(t.Goals, Goal{At: p.At, Slot: OnBoard})
	}
	return t
}

// Movers returns the pieces that are not at their goals.
func (t *Task) Movers() []int {
	var movers []int
	for i, goal := range t.Goals {
		if goal.Moves {
			movers = append(movers, i)
		}
	}
	return movers
}

// Layout returns the layout with every piece at its goal and the head where it was.
func (t *Task) Layout() physical.Layout {
	layout := t.From
	layout.Pieces = slices.Clone(layout.Pieces)
	for _, i := range t.Movers() {
		if t.Goals[i].Slot == InBin {
			layout = layout.With(i, physical.OffTable)
		} else {
			layout = layout.With(i, t.Goals[i].At)
		}
	}
	return layout
}
