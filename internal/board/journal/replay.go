package journal

// From records to the state that they leave.

import (
	"errors"
	"slices"

	"lodestone/internal/board/belief"
	"lodestone/physical"
)

var (
	errOutOfOrder = errors.New("a record is missing or out of order")
	errUnlisted   = errors.New("it names a piece that it does not list")
)

// apply returns the state after a record.
func (r record) apply(s State, m *physical.Machine) (_ State, err error) {
	pieces := s.Known.Guess.Pieces
	switch {
	case r.State != nil:
		return r.State.state(m)
	case pieces == nil:
		return s, errOutOfOrder
	case r.Want != nil && *r.Want == "":
		s.Aim = Aim{}
	case r.Want != nil:
		return record{Aim: &aim{Want: *r.Want, Jobs: []job{{Want: *r.Want}}}}.apply(s, m)
	case r.Aim != nil:
		if s.Aim, err = r.Aim.read(); r.Aim.Suspects != nil {
			s.Known = withPawnsInDoubt(s.Known)
		}
	case r.Begin != nil && s.Doubt == nil && r.Begin.Index == Look && len(r.Begin.Path) > 0:
		s.Doubt = r.Begin.drag()
	case r.Begin != nil && s.Doubt == nil && r.Begin.Index >= 0 && r.Begin.Index < len(pieces):
		if s.Doubt = r.Begin.drag(); s.Doubt.Path == nil && s.Doubt.To != physical.OffTable {
			s.Doubt.Path = []physical.Point{pieces[r.Begin.Index].At, s.Doubt.To}
		}
	case r.End == nil || s.Doubt == nil || s.Doubt.Index != r.End.Index:
		return s, errOutOfOrder
	case r.End.Untouched:
		s.Doubt = nil
	case r.End.Index == Look:
		return s, errOutOfOrder
	default:
		var after belief.Belief
		after, err = belief.New(m, belief.Ordinary, s.Known).Apply(belief.Dragged{From: pieces[r.End.Index].At, To: r.End.At.point()})
		s.Known, s.Doubt = after.Knowledge, nil
	}
	return s, err
}

func (m *move) drag() *Doubt {
	d := &Doubt{Index: m.Index, To: m.At.point()}
	for _, p := range m.Path {
		d.Path = append(d.Path, p.point())
	}
	return d
}

func (whole *snapshot) state(m *physical.Machine) (s State, err error) {
	s = State{Known: belief.Knowledge{Away: whole.Away, Astray: whole.Astray}, Halted: whole.Halted, Asked: whole.Asked, Faults: whole.Faults}
	guess := &s.Known.Guess
	for _, p := range whole.Pieces {
		piece, err := p.read()
		if err != nil {
			return s, err
		}
		guess.Pieces = append(guess.Pieces, piece)
	}
	if guess.Pieces == nil {
		return s, errors.New("it lists no pieces")
	}
	for _, index := range whole.Loose {
		if index < 0 || index >= len(guess.Pieces) {
			return s, errUnlisted
		}
		*guess = guess.Loosened(index)
	}
	for _, d := range whole.Doubts {
		s.Known.Doubts = append(s.Known.Doubts, belief.Place{At: d.At.point(), May: d.May})
	}
	if whole.Confused {
		s.Known = withPawnsInDoubt(s.Known)
	}
	if s.Question, err = whole.Question.read(guess.Pieces); err != nil || whole.Doubt == nil {
		return s, err
	}
	return record{Begin: whole.Doubt}.apply(s, m)
}

// withPawnsInDoubt migrates version 2, which did not say which pawn might be swapped with which piece.
func withPawnsInDoubt(known belief.Knowledge) belief.Knowledge {
	known.Doubts = nil
	for _, p := range known.Guess.Pieces {
		may := belief.Of(p.Piece)
		for _, other := range known.Guess.Pieces {
			if p.Piece.PromotesTo(other.Piece) || other.Piece.PromotesTo(p.Piece) {
				may |= belief.Of(other.Piece)
			}
		}
		if !p.OnTable() {
			known.Away |= may
		} else if !may.Certain() {
			known.Doubts = append(slices.Clip(known.Doubts), belief.Place{At: p.At, May: may})
		}
	}
	return known
}
