package board

// Pieces that a person has put in the start position. The board notices, and its owner decides what that means for the
// work that was asked for.

import (
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/physical"
)

// tidiedSince returns since when the sensors show the start position, if only tidying can explain that.
func (b *Board) tidiedSince() *time.Time {
	s, start := &b.sensing, physical.StartPlacement()
	switch {
	case !s.Reading.Shows(start) && !s.Reading.Turned().Shows(start), b.tidyIsDue():
		return nil
	case s.assumedAt.After(s.touchedAt): // the person has yet to place the pieces as they said
		return nil
	case !b.fault.Stands() && slices.ContainsFunc(b.queue, (*job).byHand): // the record is behind
		return nil
	case b.personDrags() && len(b.queue) > 0 && s.Reading.Shows(b.reached): // the simulator's move is not made yet
		return nil
	case b.fault.Kind != UnknownLayout && b.recordExplainsSquares():
		return nil
	case !s.touched:
		return &time.Time{}
	}
	return new(s.touchedAt)
}

// recordExplainsSquares allows for a piece in doubt to be felt on any one square, or on none.
func (b *Board) recordExplainsSquares() bool {
	believed, doubt := b.belief, b.fault.Doubt
	if doubt != nil {
		believed = b.given(belief.Handed{{Index: doubt.Index, From: doubt.From, To: physical.OffTable}})
	}
	wrong := b.wrongSquares(believed)
	return len(wrong) == 0 || doubt != nil && len(wrong) == 1 && believed.Guess.PieceAt(wrong[0]) < 0
}

// AcceptTidying has it recorded that the pieces stand in a start placement, in place of all
// that was asked for. It does not wait for the worker, which may be homing.
func (b *Board) AcceptTidying(start physical.Placement) {
	b.update(func() {
		b.queue = nil
		b.push(Job{Want: start, HandFrom: &start}).tidied = true
	})
}

func (b *Board) tidyIsDue() bool { return len(b.queue) > 0 && b.queue[0].tidied }

func (b *Board) recordTidying(j *job) {
	if err := b.recordArranged(j.Want, j); err != nil {
		b.fail(JournalFailed, err)
		b.update(func() { j.dormant = true })
	}
}

// unsettledByTidying asks after each piece that a drag may have left off centre, and that no hand has put down since:
// a person who tidies sees it on its square, and so does its sensor.
func (b *Board) unsettledByTidying(start physical.Placement) (q journal.Question) {
	for square, piece := range start {
		at, drag := b.places[square], b.fault.unfinished
		offCentre := b.asideNear(b.belief.Guess, at) || drag != nil && b.magnetMayBeFelt(drag.Path, at)
		if piece != physical.NoPiece && offCentre && !b.feltIsCentred() && !b.sensing.places[square].landedAt.After(b.fault.RaisedAt) {
			q.Cause, q.Places = "a piece may be off centre", append(q.Places, physical.Placed{Piece: piece, At: at})
		}
	}
	return q
}
