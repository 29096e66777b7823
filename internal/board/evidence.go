package board

// What the sensors settle with no command: the belief, a piece in doubt, a piece that was asked for, and a board that
// reads right again.

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/sense"
	"lodestone/physical"
)

// handsOffTime is how long nothing must have been touched before a person is taken to have finished.
const handsOffTime = time.Second

// nextEvidence is nextStep for what has been felt.
func (b *Board) nextEvidence() (step func(), again time.Time) {
	s, fault := &b.sensing, &b.fault
	if !b.hasSensors() || b.stopping > 0 || fault.Kind == UnknownLayout || fault.MagnetOn || b.personDrags() && b.course != nil {
		return nil, again
	}
	if s.blind {
		return func() { b.believe(func() { b.belief, s.blind = b.given(belief.Unwatched{}), false }) }, again
	}
	if !fault.asksForPieces() && s.Err == nil && !slices.ContainsFunc(b.queue, (*job).byHand) {
		after, wrong := b.withReading(b.belief)
		if wrong == nil && (!reflect.DeepEqual(after, b.belief) || s.hasLandings()) {
			if quietAt, changed := s.touchedAt.Add(quietTime), b.changed; b.course != nil && time.Now().Before(quietAt) {
				return func() { sleep(changed, quietAt) }, again // it may be the coil, seen late. As a step, so that no drag comes first
			}
			return func() { b.believe(b.acceptReading) }, again
		}
	}
	if !fault.Stands() || b.closing {
		return nil, again
	}
	b.reviewFault()
	due := s.touchedAt.Add(handsOffTime)
	if fault.Kind == HelpNeeded { // the person's next move may follow at once
		due = s.touchedAt.Add(quietTime)
	}
	if !b.feltToBeAnswered() {
		return nil, again
	} else if time.Now().Before(due) {
		return nil, due
	}
	answered := *fault
	return func() { b.settleOrFail(answered, b.answered(answered)) }, again
}

// believe runs a change to the belief. One that changes what is known puts any plan out of date.
func (b *Board) believe(change func()) {
	before, changed := b.belief.Knowledge, false
	b.update(func() {
		change()
		if changed = !reflect.DeepEqual(before, b.belief.Knowledge); changed {
			b.course = nil
		}
	})
	if changed {
		_ = b.record() // a failure shows at the next drag
	}
}

func (b *Board) acceptReading() {
	after, wrong := b.withReading(b.belief)
	if wrong != nil || b.sensing.Err != nil { // a hand has come since
		return
	}
	if b.historyAt(b.exchange.at).landings > 0 {
		b.exchange = exchange{}
	}
	if b.sensing.hasLandings() && !reflect.DeepEqual(after.Knowledge, b.belief.Knowledge) { // a hand is about, so no look holds
		after, _ = after.Apply(belief.Paused{})
	}
	b.belief = after
	for place := range b.sensing.places {
		b.sensing.places[place].landings = 0
	}
}

// reviewFault keeps what a fault says in step with what is felt.
func (b *Board) reviewFault() {
	f, was := &b.fault, b.fault
	if f.Doubt != nil {
		b.feelForDoubt()
	}
	f.Sensed = b.wouldFeel(f.question)
	f.Handovers = slices.DeleteFunc(slices.Clone(f.question.Handovers), b.feltDone)
	f.Checks = slices.DeleteFunc(slices.Clone(f.question.Places), b.feltChecked)
	if f.Kind == Mismatch || f.Kind == HelpNeeded {
		f.Wrong = b.differences(b.answered(*f))
		f.Wrong = slices.DeleteFunc(f.Wrong, func(at physical.Point) bool {
			return slices.ContainsFunc(f.Handovers, func(h physical.Handover) bool { return h.To.Same(at) || h.From.Same(at) })
		})
	}
	if f.Kind == Mismatch {
		f.Cause, f.SetUp = "", b.feelsSetUp()
		if b.sensing.Err != nil {
			f.Cause = b.sensing.Err.Error()
		}
	}
	if !reflect.DeepEqual(was, *f) {
		b.wake()
	}
}

// feelsSetUp reports whether the squares are filled as a rearrangement would leave them.
func (b *Board) feelsSetUp() bool {
	n := len(b.queue)
	return n > 0 && !b.queue[n-1].Move && !b.fault.asksForPieces() && b.sensing.Reading.Shows(b.wanted()) && !b.wanted().IsStart() && len(b.wrongSquares(b.belief)) > 0
}

// feltDone reports whether a handover shows. One piece in place of another does not, to switches.
func (b *Board) feltDone(h physical.Handover) bool {
	if h.To == physical.OffTable {
		return b.cell(h.From) == sense.Empty
	}
	cell := b.cell(h.To)
	return cell.Filled() && cell.Allows(h.Piece) && b.belief.Guess.PieceAt(h.To) < 0
}

// feltChecked reports whether a hand has put a piece on a place since it was asked about.
func (b *Board) feltChecked(p physical.Placed) bool {
	return b.cell(p.At).Filled() && b.cell(p.At).Allows(p.Piece) && b.historyAt(p.At).landedAt.After(b.fault.RaisedAt)
}

// feltToBeAnswered reports whether the fault needs no resume, since all that it asks for is felt.
func (b *Board) feltToBeAnswered() bool {
	f := b.fault
	switch {
	case !slices.Contains([]FaultKind{Mismatch, HelpNeeded, Crashed, Unfinished}, f.Kind), f.Halted, f.HeadLost, f.Look != nil:
		return false
	case f.Doubt != nil && f.Found == nil, len(f.Checks) > 0, f.question.Asks() && !f.Sensed:
		return false
	}
	return b.reads(b.answered(f))
}

// settleOrFail is settle for a fault that no person has resumed. A halt that comes meanwhile is no failure.
func (b *Board) settleOrFail(fault Fault, answered belief.Belief) bool {
	err := b.settle(fault, answered)
	if _, halted := errors.AsType[Fault](err); err != nil && !halted {
		b.fail(JournalFailed, err)
	}
	return err == nil
}
