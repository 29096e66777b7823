package recognise

import (
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// How long the board must have shown something before it is believed.
const (
	finishedWait    = 100 * time.Millisecond // a move that cannot go on
	carriedWait     = 250 * time.Millisecond // one that could, but whose piece came through the air
	slideWait       = 550 * time.Millisecond // one that may be a pause in a slide; also a takeback, and two plies at once
	secondPieceWait = time.Second            // one that may be half of something: of castling, a takeback, the kings' gesture or a fall
	gestureWait     = time.Second            // the kings in the centre, the start position, or the queen's choice from it
	ambiguousWait   = 2 * time.Second
	fallenWait      = 2500 * time.Millisecond // a capture whose two pieces left together, as when they are knocked over
	illegalWait     = 3 * time.Second
	firstKingWait   = 6 * time.Second  // a king that cannot have moved to the centre, for the other to join it
	strayKingWait   = 8 * time.Second  // one king that has joined the other there, for a warning to be heard and heeded
	exchangeWait    = 5 * time.Second  // a pawn that is seen on the last rank, for the piece that will replace it
	thinkingWait    = 10 * time.Second // a piece of the side to move, in the air
)

// waitFor returns how long a move must stand, which is only as long as it could still turn into something else.
func (r *Recogniser) waitFor(m rules.Move) time.Duration {
	p, scan := r.game.Position(), r.contacts.scan
	wait := max(finishedWait, scan*5/4) // a slow scanner gets one more look
	switch {
	case m.Promotion != physical.Unknown && r.contacts.felt.Squares[m.To].Piece().Kind() == physical.Pawn && !r.promotionChosen:
		return exchangeWait
	case r.fellTogether(m):
		return fallenWait
	case r.mayStartGesture(m), r.mayStartCastling(m), r.othersDisturbed(m), r.mayEndTakeback(m):
		return secondPieceWait
	case p.Captured(m) != physical.NoPiece || castles(p, m) || !r.couldGoOn(m):
		return wait
	case r.carried(m):
		return carriedWait
	}
	return r.pauseWait()
}

// pauseWait is longer than a hand pauses in the middle of something.
func (r *Recogniser) pauseWait() time.Duration { return max(slideWait, r.contacts.scan*9/4) }

// carried reports whether a piece came through the air: the square before never felt it, and would have.
func (r *Recogniser) carried(m rules.Move) bool {
	const maxScan = 30 * time.Millisecond // a slower scanner misses a piece that slides past
	last := towards(m.To, m.From)
	return last != m.From && r.contacts.scan <= maxScan && !r.contacts.touched[last] && r.contacts.felt.Squares[last] != sense.Unknown
}

func (r *Recogniser) mayStartGesture(m rules.Move) bool {
	return StepsToCentre(r.game.Position(), m)
}

// StepsToCentre reports whether a move could be the first half of the kings' gesture.
func StepsToCentre(p rules.Position, m rules.Move) bool {
	return p.Placement()[m.From].Kind() == physical.King && slices.Contains(centre, m.To)
}

// fellTogether reports whether a capture's two pieces left at about the same time, and its square then stayed empty for
// longer than it does in a capture with two hands. The piece that is put back first may then be the victim.
func (r *Recogniser) fellTogether(m rules.Move) bool {
	const handTime, pickingUpTime = 200 * time.Millisecond, 500 * time.Millisecond
	c := &r.contacts
	apart, empty := c.leftAt[m.To].Sub(c.leftAt[m.From]), c.filledAt[m.To].Sub(c.leftAt[m.To])
	slid := c.touched[towards(m.To, m.From)]
	return c.lifts[m.To] == 1 && !slid && empty > pickingUpTime && apart > -handTime && apart < empty*2/5
}

// othersDisturbed reports whether pieces that a capture does not involve have been lifted, so that its two may only
// have fallen with them.
func (r *Recogniser) othersDisturbed(m rules.Move) bool {
	before := r.placement()
	if before[m.To] == physical.NoPiece {
		return false
	}
	for s := range physical.Squares {
		if s != m.From && s != m.To && before[s] != physical.NoPiece && r.contacts.lifts[s] > 0 {
			return true
		}
	}
	return false
}

// mayEndTakeback reports whether the last move's piece has been exchanged for another, as when its capture is undone.
// This move's piece may then be in the air, on its way back.
func (r *Recogniser) mayEndTakeback(m rules.Move) bool {
	if !r.options.Takebacks || r.game.Ply() < 2 {
		return false
	}
	last := r.game.Last()
	return m.To == last.From && r.takebackLifts()[last.To] > 0
}

func (r *Recogniser) mayStartCastling(m rules.Move) bool {
	p := r.game.Position()
	return p.Placement()[m.From].Kind() == physical.Rook && slices.ContainsFunc(r.legal, func(c rules.Move) bool {
		return castles(p, c) && m.To == (c.From+c.To)/2 && m.From.Rank() == c.From.Rank() && m.From.File()%7 == 0
	})
}

// couldGoOn reports whether the piece has a legal move that passes over this one's square.
func (r *Recogniser) couldGoOn(m rules.Move) bool {
	if r.placement()[m.From].Kind() == physical.Knight {
		return false
	}
	return slices.ContainsFunc(r.legal, func(longer rules.Move) bool {
		return longer.From == m.From && distance(m.From, longer.To) > distance(m.From, m.To) &&
			towards(m.From, longer.To) == towards(m.From, m.To)
	})
}

// stands reports whether a move that was shown is still there, with only the opponent's pieces lifted since: the reply
// has begun. A piece that the mover could still take, or a king that may be on its way to the centre, leaves it open.
func (r *Recogniser) stands(m rules.Move) bool {
	p := r.game.Position()
	after := p.After(m).Placement()
	for _, s := range differences(&r.contacts.felt, after) {
		switch {
		case r.contacts.felt.Squares[s].Filled() || after[s].Colour() == p.Turn():
			return false
		case slices.Contains(r.legal, rules.Move{From: m.From, To: s}) && towards(m.From, s) == towards(m.From, m.To):
			return false
		case after[s].Kind() == physical.King && r.mayStartGesture(m):
			return false
		}
	}
	return true
}

// distance counts a king's steps.
func distance(a, b physical.Square) int {
	return max(a.File()-b.File(), b.File()-a.File(), a.Rank()-b.Rank(), b.Rank()-a.Rank())
}

// towards returns the neighbour of one square that lies towards another.
func towards(from, to physical.Square) physical.Square {
	step := func(a, b int) int { return a + min(1, max(-1, b-a)) }
	next, _ := physical.SquareAt(step(from.File(), to.File()), step(from.Rank(), to.Rank()))
	return next
}
