package recognise

import (
	"fmt"
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// verdict is what the board will be taken to mean, if it stays as it is.
type verdict struct {
	due    time.Time
	decide func() // nil if there is nothing to decide, or a move awaits Confirm

	move       *rules.Move  // the move that the board shows
	candidates []rules.Move // the moves that it may show
}

// judge gives the verdict on a board that has changed. The first explanation that fits is taken.
func (r *Recogniser) judge() {
	felt := &r.contacts.felt
	if r.tidied != nil && !r.nearStart(r.tidied.Turned) {
		r.tidied = nil
	}
	if shows(felt, r.placement()) {
		r.atRest()
		return
	}
	seen, possible := r.seenMoves()
	switch {
	case r.verdict.move != nil && r.stands(*r.verdict.move) && (len(seen) == 0 || slices.Equal(seen, []rules.Move{*r.verdict.move})):
		return
	case len(seen) == 1:
		r.propose(seen[0])
		return
	}
	start, turned := physical.StartPlacement(), felt.Turned()
	first, answered := r.answeredMove()
	plies, unseen := r.takenBack()
	kings, inCentre := r.kingsInCentre()
	isStart := shows(felt, start)
	switch {
	// Two pieces that go back where they came from have moved on, if the side to move was seen to go first.
	case plies > 0 && (!answered || first != r.glimpsed):
		r.after(r.pauseWait(), func() { r.takeBack(plies) })
	case inCentre:
		r.atKings(kings)
	case answered:
		r.after(r.pauseWait(), func() { r.play(first) })
	case isStart || shows(&turned, start):
		r.atStart(!isStart)
	case r.tidied != nil:
		r.leftStart()
	case len(possible) > 0:
		r.after(ambiguousWait, func() { r.askAgain(possible) })
		r.verdict.candidates = possible
	default:
		r.object(unseen)
	}
}

func (r *Recogniser) after(wait time.Duration, decide func()) {
	r.verdict = verdict{due: r.contacts.changed.Add(wait), decide: decide}
}

func (r *Recogniser) atRest() {
	r.contacts.forget()
	r.verdict, r.glimpsed, r.sawGame, r.tidied = verdict{}, rules.Move{}, true, nil
	if r.unsettled {
		r.unsettled = false
		r.emit(Restored{r.stamp()})
	}
}

func (r *Recogniser) propose(m rules.Move) {
	r.after(r.waitFor(m), func() {
		r.contacts.forget()
		r.play(m)
	})
	r.verdict.move = &m
	if r.options.Confirm {
		r.verdict.decide = nil
	}
	if m == r.glimpsed && !r.objected {
		return
	}
	r.glimpsed, r.unsettled, r.objected = m, true, false
	r.emit(Glimpse{r.stamp(), m})
	if m.Promotion != physical.Unknown && r.contacts.felt.Squares[m.To].Piece().Kind() != m.Promotion {
		r.emit(Promotion{r.stamp(), m})
	}
}

// play makes a move final. The lifts that it does not account for are the reply's.
func (r *Recogniser) play(m rules.Move) {
	game, err := r.game.Play(m)
	if err != nil { // the position after it is beyond the rules' limits
		r.verdict = verdict{}
		r.emit(Illegal{Stamp: r.stamp(), Squares: differences(&r.contacts.felt, r.placement()), Why: err})
		return
	}
	for s, used := range departures(r.placement(), game.Position().Placement()) {
		r.contacts.lifts[s] = max(0, r.contacts.lifts[s]-used)
	}
	if m.Promotion != physical.Unknown {
		r.promotion, r.promotionChosen = physical.Queen, false
	}
	clear(r.contacts.replacedAt[:])
	r.emit(Move{r.stamp(), m, game})
	r.follow(game)
	r.sawGame = true
	for _, s := range differences(&r.contacts.felt, r.placement()) {
		if !r.contacts.felt.Squares[s].Filled() {
			r.contacts.lifts[s] = max(1, r.contacts.lifts[s])
		}
	}
	r.judge()
}

func (r *Recogniser) takeBack(plies int) {
	game := r.game.At(r.game.Ply() - plies)
	r.emit(Takeback{r.stamp(), plies, game})
	r.follow(game)
	r.judge()
}

// askAgain lets the next lift alone say which capture was made.
func (r *Recogniser) askAgain(candidates []rules.Move) {
	for _, m := range candidates {
		r.contacts.lifts[m.To] = 0
	}
	r.unsettled = true
	r.emit(Ambiguous{r.stamp(), candidates})
}

// object is the verdict on a board that nothing explains. It also names the squares that only lack a lift.
func (r *Recogniser) object(unseen []physical.Square) {
	p := r.game.Position()
	illegal := Illegal{Squares: differences(&r.contacts.felt, p.Placement())}
	var left, arrived []physical.Square
	for _, s := range illegal.Squares {
		if r.contacts.felt.Squares[s] == sense.Empty {
			left = append(left, s)
		} else if p.Placement()[s] == physical.NoPiece {
			arrived = append(arrived, s)
		}
	}
	wait := illegalWait
	switch {
	case len(left) != 1:
	case len(illegal.Squares) == 1 && p.Placement()[left[0]].Colour() == p.Turn():
		wait = thinkingWait
	case len(illegal.Squares) == 2 && len(arrived) == 1 && r.movedAlone(left[0], arrived[0]):
		illegal.Plain, illegal.From, illegal.To = true, left[0], arrived[0]
		if _, illegal.Why = p.Play(rules.Move{From: left[0], To: arrived[0]}); illegal.Why == nil {
			illegal.Why = fmt.Errorf("%v is not played by hand", p.Turn())
		}
		if r.mayStartGesture(rules.Move{From: left[0], To: arrived[0]}) {
			wait = firstKingWait
		} else if r.game.Ply() == 0 && p.Placement() == physical.StartPlacement() && p.Placement()[left[0]] == 'Q' {
			wait = gestureWait
		}
	}
	if tried, ok := r.triedMove(illegal.Squares); ok && r.options.ByHand[p.Turn()] {
		if _, why := p.Play(tried); why != nil {
			illegal.From, illegal.To, illegal.Why, wait = tried.From, tried.To, why, illegalWait
		}
	}
	illegal.Squares = append(illegal.Squares, unseen...)
	slices.Sort(illegal.Squares)
	r.after(wait, func() {
		illegal.Stamp, r.unsettled, r.objected = r.stamp(), true, true
		r.emit(illegal)
	})
}

// triedMove finds a capture or a castling that the board would show, legal or not.
func (r *Recogniser) triedMove(differing []physical.Square) (rules.Move, bool) {
	p, c := r.game.Position(), &r.contacts
	king := p.King(p.Turn())
	switch {
	case king%56 == 4 && slices.Equal(differing, []physical.Square{king, king + 1, king + 2, king + 3}):
		return rules.Move{From: king, To: king + 2}, true
	case king%56 == 4 && slices.Equal(differing, []physical.Square{king - 4, king - 2, king - 1, king}):
		return rules.Move{From: king, To: king - 2}, true
	case len(differing) != 1 || c.felt.Squares[differing[0]] != sense.Empty || p.Placement()[differing[0]].Colour() != p.Turn():
		return rules.Move{}, false
	}
	var tried []rules.Move
	for s, piece := range p.Placement() {
		if piece != physical.NoPiece && piece.Colour() != p.Turn() && c.lifts[s] > 0 && c.filledAt[s].After(c.leftAt[differing[0]]) {
			tried = append(tried, rules.Move{From: differing[0], To: physical.Square(s)})
		}
	}
	if len(tried) != 1 {
		return rules.Move{}, false
	}
	return tried[0], true
}

// movedAlone reports whether the piece on one square can only be the one from another, and is not half of a legal
// castling or capture en passant, or of a takeback.
func (r *Recogniser) movedAlone(from, to physical.Square) bool {
	before, lifted := r.placement(), r.takebackLifts()
	for s := range physical.Squares {
		if s != from && before[s] != physical.NoPiece && lifted[s] > 0 {
			return false
		}
	}
	m := rules.Move{From: from, To: to}
	half := r.options.ByHand[r.game.Position().Turn()] && slices.Contains(r.legal, m)
	return !half && !r.mayUndo(m) && !r.filledFirst(m) && allows(r.contacts.felt.Squares[to], before[from])
}

// mayUndo reports whether a piece that goes back the way it came may be part of a takeback. After a promotion it may
// be another piece, even where no takeback can be read.
func (r *Recogniser) mayUndo(m rules.Move) bool {
	if r.game.Ply() == 0 {
		return false
	}
	last := r.game.Last()
	return last.From == m.To && last.To == m.From && (r.options.Takebacks && r.game.Ply() > 1 || last.Promotion != physical.Unknown)
}
