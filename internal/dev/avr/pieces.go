package avr

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/physical"
)

const (
	pullMM  = 1.0 // the coil takes a piece that is this near
	reedMM  = 8.0 // and a piece closes a reed
	stepsMM = 0.4 // what whole steps may take from the clearance
)

// magnetPin follows the coil's pin, or a servo's pulses.
func (b *Board) magnetPin(high bool) {
	const tolerance, period = 50 * time.Microsecond, 20 * time.Millisecond
	s, since := &b.state, b.state.Now-b.pulseBegan
	switch up := (since - b.model.up).Abs() <= tolerance; {
	case b.model.up == 0:
		b.switchCoil(high)
	case high:
		if b.pulseBegan != 0 && (since-period).Abs() > period/10 {
			b.accident("the servo's pulses came %v apart", since)
		}
		b.pulseBegan = s.Now
	case !up && (since-b.model.down).Abs() > tolerance:
		b.accident("the servo had a pulse of %v", since)
	case up != s.CoilOn:
		b.switchCoil(up)
	}
}

func (b *Board) switchCoil(on bool) {
	s := &b.state
	s.CoilOn, s.CoilSwitchedAt = on, s.Now
	if on {
		s.Drags++
		b.mark.head, b.mark.at = s.Head, s.Now
		b.carried = slices.IndexFunc(s.Pieces, func(p physical.Placed) bool { return p.At.Distance(s.Head) <= max(pullMM, b.pullMM) })
		if b.carried < 0 {
			b.accident("the coil came on under no piece, at %v", s.Head)
		}
		return
	}
	inBin := func(bin physical.Bin) bool { return bin.Nearest(s.Head).Distance(s.Head) <= pullMM }
	if b.carried >= 0 && slices.ContainsFunc(b.machine.Bins, inBin) {
		s.Pieces[b.carried].At = physical.OffTable
	}
	b.carried = -1
	b.closeReeds()
}

func (b *Board) step(head physical.Point) {
	s, m := &b.state, b.machine
	s.Head, s.SteppedAt = head, s.Now
	if b.carried < 0 {
		return
	}
	if elapsed := s.Now - b.mark.at; elapsed >= 100*time.Millisecond {
		s.TopDragSpeedMMS = max(s.TopDragSpeedMMS, head.Distance(b.mark.head)/elapsed.Seconds())
		b.mark.head, b.mark.at = head, s.Now
	}
	moving := &s.Pieces[b.carried]
	moving.At = head
	for i, other := range s.Pieces {
		if i != b.carried && other.At.Distance(head) < m.RadiusMM(moving.Piece)+m.RadiusMM(other.Piece)+m.ClearanceMM-stepsMM {
			b.accident("the %s came too near the %s at %v", moving.Piece.Name(), other.Piece.Name(), other.At)
		}
	}
}

func (b *Board) accident(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.state.Accidents, text) {
		b.state.Accidents = append(b.state.Accidents, text)
	}
}

func (b *Board) closeReeds() {
	var closed uint64
	for square := range physical.Squares {
		over := func(p physical.Placed) bool { return p.At.Distance(b.machine.Centre(square)) <= reedMM }
		if slices.ContainsFunc(b.state.Pieces, over) {
			closed |= 1 << (8*slices.Index(b.model.ranks[:], square.Rank()+1) + strings.IndexByte(b.model.files, square.String()[0]))
		}
	}
	b.tell("reeds", closed)
}
