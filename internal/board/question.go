package board

// What the board asks of a person: to carry pieces that the gantry cannot, to check some that it cannot feel, or to say
// that pieces which nothing has watched still stand as they did.

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/physical"
)

// ask stops until a person has made some handovers and checked some places. The journal keeps a question that has a
// cause, since no later plan would ask it again.
func (b *Board) ask(q journal.Question) {
	var cause error
	if q.Cause != "" {
		cause = errors.New(q.Cause)
	}
	b.course, b.fault.question, b.fault.Handovers, b.fault.Checks = nil, q, q.Handovers, q.Places
	b.fault.Sensed = b.wouldFeel(q)
	b.raise(HelpNeeded, cause)
}

// wouldFeel reports whether the sensors can tell that a question has been answered.
func (b *Board) wouldFeel(q journal.Question) bool {
	return q.Asks() && !slices.ContainsFunc(q.Places, func(p physical.Placed) bool { return !b.sensed(p.At) }) &&
		!slices.ContainsFunc(q.Handovers, func(h physical.Handover) bool { return !b.sensed(h.From) && !b.sensed(h.To) })
}

// askFor is ask for a job. What would be asked of nobody is taken as done.
func (b *Board) askFor(j *job, handovers []physical.Handover, checks []physical.Placed) {
	if !b.options.Private {
		b.ask(journal.Question{Handovers: handovers, Places: checks})
		return
	}
	b.belief = b.given(belief.Handed(handovers), belief.Checked(checks))
	for _, h := range handovers {
		b.report(j, Event{Kind: HandedOver, Handover: h})
	}
}

// kindChecks returns the squares that may hold the wrong kind of piece once a rearrangement is done. A pawn may go on
// standing in, unless it is the start position.
func (b *Board) kindChecks(j *job) (checks []physical.Placed) {
	if j.Move || j.Want == b.reached || b.personDrags() {
		return nil
	}
	for _, p := range b.belief.Doubts {
		square, onSquare := b.machine.SquareUnder(p.At)
		wanted := j.Want[square]
		wrong := func(piece physical.Piece) bool {
			return piece != wanted && (j.Want.IsStart() || !piece.PromotesTo(wanted))
		}
		if onSquare && wanted != physical.NoPiece && slices.ContainsFunc(p.May.Pieces(), wrong) {
			checks = append(checks, physical.Placed{Piece: wanted, At: p.At})
		}
	}
	return checks
}

// tidyingTime is how long a board with no sensors may stand before someone may have tidied it.
const tidyingTime = 5 * time.Minute

// mayHaveBeenTidied reports whether a job would rearrange real pieces that nothing has watched. A takeback goes on with
// its game, and so is no reason to ask.
func (b *Board) mayHaveBeenTidied(j *job) bool {
	const maxInTakeback = 4
	c := b.options.Config
	shown := b.shown()
	blind := !c.Sensors.Present() && !c.Backend.Simulated() && !c.Service.AssumeStart
	rearranges := !j.Move && j.drags == 0 && (j.Want.IsStart() || piecesMoved(shown, j.Want) > maxInTakeback)
	return blind && rearranges && !shown.IsStart() && b.unattended()
}

// unattended asks both clocks, since the monotonic one stands still while a computer sleeps.
func (b *Board) unattended() bool {
	return max(time.Since(b.attendedAt), time.Since(b.attendedAt.Round(0))) >= tidyingTime
}

// asks returns what each place must hold for a fault to be answered.
func (b *Board) asks(f Fault) (asks []physical.Placed) {
	ask := func(at physical.Point, piece physical.Piece) {
		if at != physical.OffTable && !slices.ContainsFunc(asks, func(p physical.Placed) bool { return p.At.Same(at) }) {
			asks = append(asks, physical.Placed{Piece: piece, At: at})
		}
	}
	if f.SetUp {
		return nil
	}
	left := journal.Question{Handovers: f.Handovers, Places: f.Checks}
	if f.Doubt != nil && f.Found == nil {
		left.Handovers = append(slices.Clip(left.Handovers), *f.Doubt)
	}
	for _, p := range left.Results() {
		ask(p.At, p.Piece)
	}
	for _, h := range left.Handovers {
		ask(h.From, physical.NoPiece)
	}
	for _, at := range f.Wrong {
		ask(at, b.answered(f).Guess.PieceOn(at))
	}
	for _, at := range pointsAlong(f.Look, b.machine.SquareMM/2) {
		ask(at, physical.NoPiece)
	}
	return asks
}

// pointsAlong returns a path's corners, and points between them that are no further apart than a step.
func pointsAlong(path []physical.Point, stepMM float64) (points []physical.Point) {
	for i, to := range path {
		from := path[max(0, i-1)]
		for n, steps := 1, 1+int(from.Distance(to)/stepMM); n <= steps; n++ {
			points = append(points, from.Add(to.Sub(from).Scale(float64(n)/float64(steps))))
		}
	}
	return points
}
