package board

import (
	"errors"
	"fmt"
	"strings"

	"lodestone/internal/journal"
	"lodestone/physical"
)

// trouble is whatever keeps the board from moving.
type trouble struct {
	halted   bool
	cause    error          // of a fault; resume clears it
	doubt    *journal.Doubt // its To is where the user is asked to put the piece
	headLost bool
	unknown  error // why the layout is not known; only assume clears it
	unasked  bool  // the instruction was found at start-up, and no earlier process has shown it
	closed   bool
}

var (
	errClosed   = errors.New("the board has been shut down")
	errStopping = errors.New("the board is stopping")
)

// fault says why the board may not move and what a person must do about it, or returns nil.
func (o *Owner) fault() error {
	var parts []string
	switch {
	case o.closed:
		return errClosed
	case o.unknown != nil:
		return errors.New(o.unknown.Error() + "; or else set the pieces up by hand, then run `lodestone assume startpos`")
	case o.halted && o.motion != nil: // what to do is not known yet
		return errStopping
	case o.halted:
		parts = append(parts, "the board is halted")
	case o.cause == nil:
		return nil
	}
	if o.cause != nil {
		parts = append(parts, strings.ReplaceAll(o.cause.Error(), "\n", "; "))
	}
	if o.headLost {
		parts = append(parts, "the head's place is not known: move it to (0, 0) by hand")
	}
	if o.doubt != nil {
		piece := o.layout.Pieces[o.doubt.Index]
		parts = append(parts, fmt.Sprintf("a drag from %s did not finish: put the %s on %s",
			o.machine.Describe(piece.At), piece.Piece.Name(), o.machine.Describe(o.doubt.To)))
	}
	text := strings.Join(parts, "; ")
	switch {
	case o.doubt == nil && strings.HasSuffix(text, resumeCommand):
	case o.doubt == nil && !o.headLost:
		text += ". To carry on, run " + resumeCommand
	default:
		text += ", then run " + resumeCommand
	}
	return errors.New(text)
}

const resumeCommand = "`lodestone resume`"

// fail stops all motion after an error. The backend is closed before anyone is told, so the magnet is off by then.
func (o *Owner) fail(err error) { o.failWith(err, nil) }

func (o *Owner) failInDoubt(err error, d physical.Drag) {
	o.failWith(err, o.placeToAskFor(journal.Doubt{Index: d.Index, To: d.To}))
}

func (o *Owner) failWith(err error, doubt *journal.Doubt) {
	o.log.Error("motion stopped", "error", err)
	o.closeGantry()
	headLost := o.backend.HeadLost()
	o.update(func() {
		o.course, o.motion, o.link, o.doubt, o.headLost = nil, nil, Disconnected, doubt, headLost
		if !o.halted {
			o.cause = err
		}
		o.tellAll()
	})
	if doubt != nil || headLost {
		_ = o.record() // notes that the user was asked; the doubt itself is on disk already
	}
}

func (o *Owner) tellAll() {
	for s := range o.sessions {
		s.tellFault()
	}
}

// placeToAskFor turns the end of an interrupted drag into a place that a person can find: a square or a slot.
func (o *Owner) placeToAskFor(doubt journal.Doubt) *journal.Doubt {
	m, piece := o.machine, o.layout.Pieces[doubt.Index]
	for _, end := range []physical.Point{doubt.To, piece.At} {
		_, onSquare := m.SquareUnder(end)
		if _, onSlot := m.SlotUnder(end); onSquare || onSlot {
			return &journal.Doubt{Index: doubt.Index, To: end}
		}
	}
	places := append([]physical.Point(nil), m.Slots...)
	for square := range physical.Squares {
		places = append(places, m.Centre(square))
	}
	var nearest *physical.Point
	for _, place := range places {
		if o.fits(doubt.Index, place) && (nearest == nil || place.Distance(doubt.To) < nearest.Distance(doubt.To)) {
			nearest = &place
		}
	}
	if nearest != nil {
		doubt.To = *nearest
	}
	return &doubt
}

func (o *Owner) fits(index int, at physical.Point) bool {
	needed := o.machine.RadiusMM(o.layout.Pieces[index].Piece) + o.machine.ClearanceMM
	for i, other := range o.layout.Pieces {
		if i != index && other.At.Distance(at) < needed+o.machine.RadiusMM(other.Piece) {
			return false
		}
	}
	return true
}
