package board

// Work of the gantry's that a person does instead: all of it under a simulated gantry, a move that they make for it,
// and an illegal move that they correct before it can.

import (
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/sense"
	"lodestone/pathing"
	"lodestone/physical"
)

// personDrags reports whether a person makes each of the gantry's moves. They do so in their own way and at their own
// pace, so only the result is looked for.
func (b *Board) personDrags() bool { return b.hasSensors() && b.options.Config.PersonDrags() }

// nextTakeover is nextStep for the job in hand, if a person has taken it over.
func (b *Board) nextTakeover() (step func(), again time.Time) {
	if !b.hasSensors() || b.closing || !b.layoutIsKnown() || len(b.queue) == 0 || b.queue[0].byHand() {
		return nil, again
	}
	switch j := b.queue[0]; {
	case j.Yields && j.drags == 0 && len(b.wrongSquares(b.belief)) > 0:
		return func() { b.yield(j) }, again
	case b.personDrags():
		return b.nextCopied(j)
	case b.fault.Stands() && !b.fault.question.Asks():
		if due := b.sensing.touchedAt.Add(handsOffTime); time.Now().Before(due) {
			return nil, due
		} else if b.madeByHandInstead() {
			return b.takeAsMade, again
		}
	}
	return nil, again
}

func (b *Board) layoutIsKnown() bool {
	f := b.fault
	return b.stopping == 0 && f.unfinished == nil && !f.MagnetOn && f.Kind != UnknownLayout && f.Kind != JournalFailed
}

// madeByHandInstead reports whether a person has made the gantry's next move for it. More than a move would not show
// what went where.
func (b *Board) madeByHandInstead() bool {
	if len(b.queue) == 0 || b.queue[0].byHand() || !b.allInPlace() {
		return false
	}
	j := b.queue[0]
	standing, want := b.shown(), b.target(j, b.belief)
	changed := standing.Differences(want)
	onePiece := len(changed) == 2 && standing[changed[0]] == want[changed[1]] && standing[changed[1]] == want[changed[0]]
	return len(changed) > 0 && (j.Move || onePiece) && b.sensing.Reading.Shows(want) && b.seenToChange(changed, standing, j.askedAt)
}

// takeAsMade has the job in hand recorded as a move by hand.
func (b *Board) takeAsMade() {
	b.update(func() {
		if b.madeByHandInstead() {
			b.queue[0].HandFrom, b.course = new(b.shownAsInGame()), nil
		}
	})
}

// shownAsInGame returns the pieces on the squares, with the real one for each pawn that stands in.
func (b *Board) shownAsInGame() physical.Placement {
	shown := b.shown()
	for _, standIn := range b.standIns() {
		shown[standIn.Square] = standIn.For
	}
	return shown
}

// seenToChange reports whether some squares no longer have what they had. A capture looks like a piece in the air,
// unless its target was filled again after the piece had left.
func (b *Board) seenToChange(squares []physical.Square, had physical.Placement, since time.Time) bool {
	for _, square := range squares {
		if leftAt := b.sensing.places[square].emptyAt; leftAt.After(since) {
			since = leftAt
		}
	}
	return !slices.ContainsFunc(squares, func(square physical.Square) bool {
		return b.sensing.Reading.Squares[square].Allows(had[square]) && !b.sensing.places[square].landedAt.After(since)
	})
}

// yield drops a job that a person has begun to do. As during any move by hand, the record has the game's position until
// it is known where the piece has gone.
func (b *Board) yield(j *job) {
	b.update(func() {
		s := &b.sensing
		touched := slices.IndexFunc(s.readings, func(u sense.Update) bool { return u.At.After(j.askedAt) })
		s.readings, s.overtaken = s.readings[max(0, touched):], touched >= 0
		j.HandFrom, b.course = new(b.reached), nil
	})
}

// nextCopied ends a job at the first steady reading that shows it, or a later job. The person may have gone on since.
func (b *Board) nextCopied(j *job) (step func(), again time.Time) {
	waits := b.fault.Kind == Mismatch || b.fault.Kind == HelpNeeded
	if b.fault.Halted || b.fault.HeadLost || !waits && (b.fault.Stands() || j.drags == 0) {
		return nil, again
	}
	readings := b.sensing.readings
	if len(readings) == 0 {
		readings = []sense.Update{b.sensing.Update}
	}
	for i, u := range readings {
		until, steadyAt := time.Now(), u.At.Add(sense.MinSteady)
		if i+1 < len(readings) {
			until = readings[i+1].At
		}
		shows := func(due *job) bool { return until.After(due.askedAt) && u.Reading.Shows(b.target(due, b.belief)) }
		switch {
		case !slices.ContainsFunc(b.queue, shows):
		case !until.Before(steadyAt):
			return func() { b.recordCopied(j, u) }, again
		case i == len(readings)-1:
			return nil, steadyAt
		}
	}
	return nil, again
}

// recordCopied skips what the simulator has yet to do.
func (b *Board) recordCopied(j *job, shown sense.Update) {
	b.mu.Lock()
	fault, want := b.fault, b.target(j, b.belief)
	b.mu.Unlock()
	layout, _, err := pathing.Arrange(b.machine, b.belief.Guess, want)
	if err != nil {
		b.update(func() { b.giveUp(j, err) })
		return
	}
	if fault.Halted || !b.settleOrFail(fault, b.newBelief(belief.Knowledge{Guess: layout})) {
		return
	}
	b.update(func() {
		s := &b.sensing
		later := slices.DeleteFunc(s.readings, func(u sense.Update) bool { return !u.At.After(shown.At) })
		s.readings, s.overtaken = slices.Insert(later, 0, shown), true
		b.course = nil
		b.finish(j)
	})
}
