package board

// A move that a person has made is a fact, so it is recorded as soon as it can be: on a stopped board too, and ahead
// of the gantry's own jobs, whose plans must allow for it. It waits only for jobs that change the same squares.

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/pathing"
	"lodestone/physical"
)

var errHandMoveUnclear = errors.New("a move was made by hand before the board showed its position, so it is not known where the pieces stand")

// exchangeTime is how long the gantry waits for a person to begin the exchange of a promoted pawn, which most do within
// two seconds.
const exchangeTime = 3 * time.Second

// exchange is a promoted pawn that the gantry leaves a person time for.
type exchange struct {
	at    physical.Point
	until time.Time
}

// dueHandMove returns the first move by hand, if it can be recorded now.
func (b *Board) dueHandMove() *job {
	i := slices.IndexFunc(b.queue, (*job).byHand)
	switch {
	case i < 0, b.tidyIsDue(), b.stopping > 0, b.fault.Kind == UnknownLayout, b.fault.Kind == JournalFailed:
		return nil
	case b.fault.asksForPieces(), b.course != nil && len(b.course.aside) > 0:
		return nil
	case i == 0:
		return b.queue[0]
	case b.speed == 0 && !b.fault.Stands(), !b.showsSquaresOf(*b.queue[i].HandFrom, b.queue[i].Want):
		return nil
	}
	j := b.queue[i]
	for _, square := range j.HandFrom.Differences(j.Want) {
		if slices.ContainsFunc(b.queue[:i], func(earlier *job) bool { return earlier.Want[square] != j.HandFrom[square] }) {
			return nil
		}
	}
	return j
}

// showsSquaresOf reports whether the squares that a move changes are as they were before it, with no piece aside.
func (b *Board) showsSquaresOf(from, to physical.Placement) bool {
	return b.allInPlace() && !slices.ContainsFunc(from.Differences(to), func(s physical.Square) bool {
		return !b.belief.May(b.places[s]).Has(from[s]) && !b.shown()[s].PromotesTo(from[s])
	})
}

// afterHandMove returns the belief after a move. With sensors a person gets no instructions, and does as they like.
func (b *Board) afterHandMove(from, to physical.Placement) (belief.Belief, error) {
	switch {
	case b.hasSensors() && b.showsSquaresOf(from, to):
		if after, err := b.belief.Apply(belief.MovedByHand{From: from, To: to}); err == nil {
			return after, nil
		}
	case b.shows(b.keepingStandIns(b.belief.Guess, to)):
		return b.belief, nil
	case !b.hasSensors():
		after, err := b.asInstructed(from, to)
		return b.given(belief.Arranged{Layout: after}), err
	}
	return b.belief, errHandMoveUnclear
}

func (b *Board) recordHandMove(j *job) {
	b.update(func() {
		before, unmoved := b.belief.Guess, b.hasSensors() && b.reads(b.belief)
		after, err := b.afterHandMove(*j.HandFrom, j.Want)
		b.course = nil
		if errors.Is(err, errHandMoveUnclear) {
			b.askForAll(j)
			return
		} else if err != nil {
			b.giveUp(j, err)
			return
		}
		b.belief = after
		b.explainLandings(j)
		if unmoved { // as when a GUI tells a simulated board of the move
			b.simulateGuess()
		}
		b.report(j, Event{Kind: Recorded})
		if !b.hasSensors() {
			b.reportHandovers(j, before)
		}
		b.retireHandMove(j)
	})
	if err := b.record(); err != nil {
		b.fail(JournalFailed, err)
	}
}

// explainLandings takes off those that a move accounts for, and has the gantry wait for a pawn to be exchanged.
func (b *Board) explainLandings(j *job) {
	for _, square := range j.HandFrom.Differences(j.Want) {
		at, piece := b.machine.Centre(square), j.Want[square]
		if h := b.historyAt(at); piece != physical.NoPiece {
			h.landings = max(0, h.landings-1)
		}
		promoted := square.Rank()%7 == 0 && slices.ContainsFunc(j.HandFrom.Differences(j.Want), func(s physical.Square) bool { return j.HandFrom[s].PromotesTo(piece) })
		if promoted && !b.belief.May(at).Certain() && b.cell(at).Piece() != piece && !b.personDrags() {
			b.exchange = exchange{at, time.Now().Add(exchangeTime)}
		}
	}
}

// askForAll asks for the whole placement after a move. With nothing to ask, or nobody, the job is left to the gantry.
func (b *Board) askForAll(j *job) {
	after, _, err := pathing.Arrange(b.machine, b.belief.Guess, j.Want)
	if err != nil {
		b.giveUp(j, err)
	} else if handovers := handoversBetween(b.belief.Guess, after); b.options.Private || len(handovers) == 0 {
		j.HandFrom, j.Move = nil, false
	} else {
		b.ask(journal.Question{Cause: errHandMoveUnclear.Error(), Handovers: handovers})
	}
}

// retireHandMove leaves the gantry whatever the move did not do.
func (b *Board) retireHandMove(j *job) {
	i := slices.Index(b.queue, j)
	switch {
	case i > 0:
		for _, earlier := range b.queue[:i] {
			for _, square := range j.HandFrom.Differences(j.Want) {
				earlier.Want[square] = j.Want[square]
			}
		}
		b.queue = b.queue.without(j)
	case b.shows(b.keepingStandIns(b.belief.Guess, j.Want)):
		b.finish(j)
	default:
		j.HandFrom, j.Move = nil, false
	}
	if len(b.queue) == 0 && b.fault.Kind == Unfinished {
		b.clearFault()
	}
}
