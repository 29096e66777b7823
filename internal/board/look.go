package board

// What a look has found. A slow scanner may still show the coil on the square, or not yet show the piece, so a piece is
// found only if it stays felt, and an empty square is not relied on at once.

import (
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/physical"
)

// lateTime is how long after a look its piece may yet be felt. The head travels on meanwhile.
const lateTime = 500 * time.Millisecond

// emptyLook is the last drag, if that was a look that felt nothing.
type emptyLook struct {
	ifFound belief.Belief
	square  physical.Point
	until   time.Time
}

// judgeLook takes anything that is felt on the way, and should not be, for the slot's piece.
func (b *Board) judgeLook(d physical.Drag) outcome {
	wrong := slices.DeleteFunc(slices.Clone(b.places), func(at physical.Point) bool {
		return !b.feelsExtra(b.belief.Guess, at) || !b.magnetMayBeFelt(d.Path, at)
	})
	switch {
	case b.sensing.Err == nil && len(wrong) == 0:
		return nothingThere
	case b.sensing.Err == nil && b.moving.Err() == nil && slices.Equal(wrong, []physical.Point{d.To}):
		return arrived
	}
	return lost
}

func (b *Board) believeLook(d physical.Drag, found bool) {
	ifFound := b.given(belief.Looked{Slot: d.From, Square: d.To, Found: true})
	if found {
		b.belief = ifFound
		return
	}
	b.belief = b.given(belief.Looked{Slot: d.From, Square: d.To})
	b.sensing.look = emptyLook{ifFound, d.To, time.Now().Add(lateTime)}
}

// nextLateFind is nextStep for a piece that was felt only after its look had ended.
func (b *Board) nextLateFind() (step func(), again time.Time) {
	s := &b.sensing
	if !b.cell(s.look.square).Filled() || !s.touchedAt.Before(s.look.until) || b.fault.Stands() {
		return nil, again
	} else if due := s.touchedAt.Add(readingTime); time.Now().Before(due) {
		return nil, due
	}
	return func() {
		b.believe(func() {
			s.look.ifFound.Guess.Head = b.belief.Guess.Head
			b.belief, s.look = s.look.ifFound, emptyLook{}
		})
	}, again
}
