// Package recognise reads moves from a board's sensors. It is a state machine with no clock and no goroutine: the
// caller gives it readings and their times, and calls Advance at its Deadline.
//
//	raw readings -> contacts (steady squares, lifts) -> judge (a verdict, and when it is due) -> events
//
// The whole board is compared with the result of each legal move, so the order in which pieces are handled does not
// matter. History is used for one thing: a piece that must have left its square must have been seen to, since the board
// last showed the game and before it arrived. A verdict waits only as long as the board could still turn into something
// else, and any change replaces it.
//
// Known limits, with switches: a piece that is held in the air while one that it attacks is lifted and put back has
// captured it, and two pieces that swap squares are not noticed.
package recognise

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Options says what may be done by hand.
type Options struct {
	ByHand    [2]bool // by colour
	Takebacks bool
	Confirm   bool // a move is final only on Confirm or Choose
}

// Recogniser follows one board. It is for one goroutine.
type Recogniser struct {
	options         Options
	game            *rules.Game
	legal           []rules.Move
	promotion       physical.Kind
	promotionChosen bool

	now       time.Time
	contacts  contacts
	verdict   verdict
	glimpsed  rules.Move // the last, since the board showed the game
	sawGame   bool
	unsettled bool   // Restored is owed
	objected  bool   // an Illegal has come since the last Glimpse
	tidied    *Start // with when it is due, if hands have set up the start position and moved no more than a piece since
	events    []Event
}

// New returns a recogniser of the moves that follow a game.
func New(game *rules.Game, options Options) *Recogniser {
	r := &Recogniser{promotion: physical.Queen}
	r.Reset(game, options)
	return r
}

// Reset goes to another game, or to the same one after the gantry has moved. It forgets the last reading and all that
// hands have done, and decides nothing until the next Feel. Pawns may stand in for pieces.
func (r *Recogniser) Reset(game *rules.Game, options Options) {
	if r.game != nil && (game.Ply() == 0 || !game.Extends(r.game)) {
		r.promotion, r.promotionChosen = physical.Queen, false
	}
	r.options, r.contacts = options, contacts{pace: r.contacts.pace}
	r.follow(game)
}

// SetOptions changes what may be done by hand, and judges again what hands have done so far.
func (r *Recogniser) SetOptions(options Options) {
	r.options, r.verdict, r.glimpsed = options, verdict{}, rules.Move{}
	if r.contacts.known {
		r.judge()
	}
}

func (r *Recogniser) follow(game *rules.Game) {
	r.game, r.legal, r.tidied = game, game.Position().Moves(), nil
	r.verdict, r.glimpsed, r.sawGame, r.unsettled = verdict{}, rules.Move{}, false, false
}

// Game returns the game so far.
func (r *Recogniser) Game() *rules.Game { return r.game }

// Feel takes the reading from a time on, and returns what was decided up to then. A reading that knows nothing, as
// from unplugged sensors, suspends all decisions.
func (r *Recogniser) Feel(now time.Time, reading sense.Reading) []Event {
	r.advance(now)
	switch {
	case reading.Squares == sense.Reading{}.Squares:
		r.contacts, r.verdict, r.tidied = contacts{pace: r.contacts.pace}, verdict{}, nil
	case r.contacts.known:
		r.contacts.take(r.now, reading, shows(&reading, r.placement()))
	default:
		r.contacts.take(r.now, reading, false)
		r.judge()
	}
	return r.Advance(now)
}

// Advance returns what was decided up to a time, with the reading unchanged. Time never runs backwards: an earlier one
// counts as the latest so far.
func (r *Recogniser) Advance(now time.Time) []Event {
	r.advance(now)
	events := r.events
	r.events = nil
	return events
}

// Deadline returns when to call Advance, if no reading comes first. A board at rest has none.
func (r *Recogniser) Deadline() (time.Time, bool) {
	due, step := r.next()
	return due, step != nil
}

// Confirm makes final the move that the board shows, or the only one that it may show.
func (r *Recogniser) Confirm(now time.Time) ([]Event, error) {
	r.flush(now)
	switch v := r.verdict; {
	case v.move != nil:
		return r.Choose(now, *v.move)
	case len(v.candidates) == 1:
		return r.Choose(now, v.candidates[0])
	case len(v.candidates) > 1:
		return r.Advance(now), fmt.Errorf("the move could be any of %v: lift the piece again, or choose on the page", v.candidates)
	}
	return r.Advance(now), errors.New("the board shows no move to confirm")
}

// Choose makes a move final on a person's word, if it is legal and the board agrees with it. The events are good even
// with an error.
func (r *Recogniser) Choose(now time.Time, m rules.Move) ([]Event, error) {
	r.flush(now)
	after, err := r.game.Position().Play(m)
	switch {
	case err != nil:
	case !r.options.ByHand[r.game.Position().Turn()]:
		err = fmt.Errorf("%v is not played by hand", r.game.Position().Turn())
	case !r.contacts.known:
		err = errors.New("the sensors give no reading")
	case !shows(&r.contacts.felt, after.Placement()):
		err = fmt.Errorf("the board does not show %v: it differs on %v", m, differences(&r.contacts.felt, after.Placement()))
	default:
		r.contacts.forget()
		r.play(m)
	}
	return r.Advance(now), err
}

// NextPromotion returns the piece that Promote has set.
func (r *Recogniser) NextPromotion() physical.Kind { return r.promotion }

// Promote sets the piece of the next promotion that the sensors cannot tell. After that it is a queen again.
func (r *Recogniser) Promote(kind physical.Kind) error {
	if !slices.Contains([]physical.Kind{physical.Knight, physical.Bishop, physical.Rook, physical.Queen}, kind) {
		return fmt.Errorf("a pawn cannot become a %v", kind)
	}
	r.promotion, r.promotionChosen = kind, true
	if m := r.verdict.move; m != nil && m.Promotion != physical.Unknown {
		r.verdict = verdict{}
		r.judge()
	}
	return nil
}

// flush takes the raw reading as steady, since a person has said that the move is made.
func (r *Recogniser) flush(now time.Time) {
	r.advance(now)
	if _, ok := r.contacts.deadline(); ok {
		r.contacts.settle(r.now.Add(r.contacts.steady()))
		r.judge()
	}
}

func (r *Recogniser) advance(now time.Time) {
	for due, step := r.next(); step != nil && !due.After(now); due, step = r.next() {
		r.now = later(r.now, due)
		step()
	}
	r.now = later(r.now, now)
}

// next returns the next step, if any, and its time. Nothing is decided while a square is changing.
func (r *Recogniser) next() (time.Time, func()) {
	if due, ok := r.contacts.deadline(); ok {
		return due, r.settle
	}
	if r.verdict.decide != nil {
		return r.verdict.due, r.decide
	}
	return time.Time{}, nil
}

func (r *Recogniser) settle() {
	r.contacts.settle(r.now)
	r.judge()
}

func (r *Recogniser) decide() {
	decide := r.verdict.decide
	r.verdict.decide = nil
	decide()
}

func (r *Recogniser) placement() physical.Placement { return r.game.Position().Placement() }
func (r *Recogniser) stamp() Stamp                  { return Stamp{r.now} }
func (r *Recogniser) emit(e Event)                  { r.events = append(r.events, e) }
