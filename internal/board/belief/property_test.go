package belief_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var seeds = flag.Int("seeds", 60, "the number of random evenings")

// evening is a true table, a person who does all that people may, and a gantry that knows only the belief.
type evening struct {
	t        *testing.T
	random   *rand.Rand
	machine  *physical.Machine
	people   belief.People
	sensed   int // slots
	truth    physical.Layout
	handled  belief.Handled // sensed slots that a hand has filled since the last reading
	game     *rules.Game
	seenFrom int // the ply at which the belief was last switched on
	belief   belief.Belief
}

func machine(t *testing.T, preset string) *physical.Machine {
	t.Helper()
	c, err := config.Load("", preset)
	require.NoError(t, err)
	return c.Machine
}

func TestTheTrueTableIsAlwaysWithinTheBelief(t *testing.T) {
	machines := []*physical.Machine{machine(t, "lanes"), machine(t, "compact")}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m, people := machines[seed%2], []belief.People{belief.Ordinary, belief.Ordinary, belief.Careful}[seed%3]
			e := &evening{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), machine: m, people: people, truth: m.StartLayout()}
			e.sensed, e.game = []int{0, 0, 0, 12, 32}[seed%5], rules.NewGame(rules.Start())
			e.belief = belief.New(m, people, belief.Knowledge{Guess: m.StartLayout()})
			e.tell(belief.Reached{Placement: physical.StartPlacement()})
			for range 150 {
				e.step()
				e.feel()
				e.check()
			}
		})
	}
}

func (e *evening) step() {
	switch roll, ply := e.random.IntN(100), e.game.Ply(); {
	case roll < 1 || e.game.Outcome().Over():
		e.tidy()
	case roll < 3:
		e.switchOff()
	case roll < 10 && ply > 1:
		for range 1 + e.random.IntN(2) {
			e.goTo(e.game.At(e.game.Ply()-1), e.byHand)
		}
	case roll < 15 && ply > e.seenFrom:
		e.takeBackUnread()
	case roll < 22 && e.people == belief.Ordinary:
		if piece := e.pick(func(p physical.Placed) bool { return !p.OnTable() }); piece >= 0 {
			e.putAnywhere(piece)
		}
	case roll < 30:
		e.exchangeLater()
	case roll < 65:
		e.goTo(e.next(), e.byHand)
	default:
		e.goTo(e.next(), e.byGantry)
	}
}

// next favours promotions, captures and pawns, in that order.
func (e *evening) next() *rules.Game {
	p := e.game.Position()
	moves := p.Moves()
	for _, favoured := range []func(rules.Move) bool{
		func(m rules.Move) bool { return m.Promotion != physical.Unknown },
		func(m rules.Move) bool { return p.Captured(m) != physical.NoPiece },
		func(m rules.Move) bool { return p.Placement()[m.From].Kind() == physical.Pawn },
	} {
		if some := slices.DeleteFunc(slices.Clone(moves), func(m rules.Move) bool { return !favoured(m) }); len(some) > 0 && e.random.IntN(4) > 0 {
			moves = some
			break
		}
	}
	next, err := e.game.Play(moves[e.random.IntN(len(moves))])
	require.NoError(e.t, err)
	return next
}

func (e *evening) goTo(next *rules.Game, move func(from, to physical.Placement)) {
	move(e.game.Position().Placement(), next.Position().Placement())
	e.game = next
	e.tell(belief.Reached{Placement: next.Position().Placement(), Move: true})
}

func (e *evening) tell(evidence ...belief.Evidence) {
	e.t.Helper()
	var err error
	e.belief, err = e.belief.Apply(evidence...)
	require.NoError(e.t, err, "%T in %v: %#v", evidence[0], e.game, err)
}

func (e *evening) byHand(from, to physical.Placement) {
	e.handle(from, to)
	e.tell(belief.MovedByHand{From: from, To: to})
}

// handle moves the true pieces from one position of the game to the next, or the last.
func (e *evening) handle(from, to physical.Placement) {
	changed, lifted := from.Differences(to), map[physical.Piece]int{}
	for _, square := range changed {
		if from[square] != physical.NoPiece {
			lifted[from[square]] = e.truth.PieceAt(e.machine.Centre(square))
			e.place(lifted[from[square]], physical.OffTable)
		}
	}
	anySlot := e.people == belief.Ordinary
	for _, square := range changed {
		wanted, at := to[square], e.machine.Centre(square)
		pawn := physical.NewPiece(wanted.Colour(), physical.Pawn)
		piece, moved := lifted[wanted]
		promoted, promotes := lifted[pawn]
		switch {
		case wanted == physical.NoPiece:
		case moved:
			e.place(piece, at)
			delete(lifted, wanted)
		case promotes && pawn.PromotesTo(wanted):
			e.place(promoted, at)
			delete(lifted, pawn)
			e.mayExchange(square, wanted)
		default:
			if piece = e.fetch(wanted); piece < 0 {
				piece = e.fetch(pawn)
			}
			e.place(piece, at)
		}
	}
	for _, square := range changed { // in a fixed order, as the map has none
		if piece, ok := lifted[from[square]]; ok && anySlot && !e.truth.Pieces[piece].OnTable() {
			e.putAnywhere(piece)
		}
	}
}

func (e *evening) mayExchange(square physical.Square, wanted physical.Piece) bool {
	at := e.machine.Centre(square)
	pawn, piece := e.truth.PieceAt(at), e.fetch(wanted)
	if pawn < 0 || !e.truth.Pieces[pawn].Piece.PromotesTo(wanted) || piece < 0 || e.random.IntN(2) == 0 {
		return false
	}
	e.place(pawn, physical.OffTable)
	e.place(piece, at)
	e.putAnywhere(pawn)
	return true
}

func (e *evening) exchangeLater() {
	for square, piece := range e.game.Position().Placement() {
		if e.mayExchange(physical.Square(square), piece) {
			e.tell(belief.Handled{e.machine.Centre(physical.Square(square))})
		}
	}
}

// takeBackUnread undoes the last move and makes it again, and the belief hears only that its squares were handled.
func (e *evening) takeBackUnread() {
	now, before := e.game.Position().Placement(), e.game.At(e.game.Ply()-1).Position().Placement()
	e.handle(now, before)
	e.handle(before, now)
	var handled belief.Handled
	for _, square := range now.Differences(before) {
		handled = append(handled, e.machine.Centre(square))
	}
	e.tell(handled)
}

// byGantry leaves a promoted pawn to stand in.
func (e *evening) byGantry(from, to physical.Placement) {
	changed := from.Differences(to)
	source := func(piece physical.Piece) int {
		return slices.IndexFunc(changed, func(s physical.Square) bool {
			return to[s] == physical.NoPiece && (from[s] == piece || len(changed) == 2 && from[s].PromotesTo(piece))
		})
	}
	for _, square := range changed {
		if victim := from[square]; victim != physical.NoPiece && victim.Colour() != e.game.Position().Turn() {
			e.drag(e.machine.Centre(square), e.freeSlot(to))
		}
	}
	for _, square := range changed {
		if to[square] != physical.NoPiece {
			e.drag(e.machine.Centre(changed[source(to[square])]), e.machine.Centre(square))
		}
	}
}

func (e *evening) drag(from, to physical.Point) {
	require.Equal(e.t, belief.Nothing, e.belief.May(to))
	e.truth = e.truth.With(e.truth.PieceAt(from), to)
	e.tell(belief.Dragged{From: from, To: to})
}

// freeSlot looks at slots until one is known to be empty.
func (e *evening) freeSlot(placement physical.Placement) physical.Point {
	var square physical.Point
	for s := range physical.Squares {
		if at := e.machine.Centre(s); e.truth.PieceAt(at) < 0 && placement[s] == physical.NoPiece {
			square = at
		}
	}
	for _, n := range e.random.Perm(len(e.machine.Slots)) {
		slot := e.machine.Slots[n]
		if may := e.belief.May(slot); may.Has(physical.NoPiece) && !may.Certain() {
			found := e.truth.PieceAt(slot) >= 0
			if e.tell(belief.Looked{Slot: slot, Square: square, Found: found}); found {
				e.tell(belief.Dragged{From: square, To: slot})
			}
		}
		if e.belief.May(slot) == belief.Nothing {
			return slot
		}
	}
	return physical.OffTable
}

func (e *evening) tidy() {
	for i, p := range e.truth.Pieces {
		if _, onSquare := e.machine.SquareUnder(p.At); onSquare || e.random.IntN(2) == 0 {
			e.place(i, physical.OffTable)
		}
	}
	for _, home := range e.machine.StartLayout().Pieces[:32] {
		e.place(e.fetch(home.Piece), home.At)
	}
	for _, spare := range e.machine.Spares {
		if piece := e.fetch(spare.Piece); e.people == belief.Ordinary {
			e.putAnywhere(piece)
		} else if e.truth.PieceAt(spare.At) < 0 {
			e.place(piece, spare.At)
		}
	}
	e.game, e.handled, e.seenFrom = rules.NewGame(rules.Start()), nil, 0
	e.tell(belief.Arranged{Layout: e.machine.StartLayout()}, belief.Reached{Placement: physical.StartPlacement()})
}

func (e *evening) switchOff() {
	if _, stored := e.machine.Survey(e.truth); len(stored) > len(e.machine.Spares) {
		for i, p := range e.truth.Pieces {
			if _, onSquare := e.machine.SquareUnder(p.At); !onSquare {
				e.putAnywhere(i)
			}
		}
	}
	e.seenFrom = e.game.Ply()
	e.handled, e.belief = nil, belief.New(e.machine, e.people, e.belief.Knowledge)
	e.tell(belief.Reached{Placement: e.game.Position().Placement()}, belief.Unwatched{})
}

func (e *evening) pick(fits func(physical.Placed) bool) int {
	for _, i := range e.random.Perm(len(e.truth.Pieces)) {
		if fits(e.truth.Pieces[i]) {
			return i
		}
	}
	return -1
}

func (e *evening) fetch(piece physical.Piece) int {
	return e.pick(func(p physical.Placed) bool {
		_, onSquare := e.machine.SquareUnder(p.At)
		return p.Piece == piece && !onSquare
	})
}

func (e *evening) putAnywhere(piece int) {
	e.place(piece, physical.OffTable)
	if slot := e.machine.Slots[e.random.IntN(len(e.machine.Slots))]; e.truth.PieceAt(slot) < 0 && e.random.IntN(3) > 0 {
		e.place(piece, slot)
	}
}

func (e *evening) place(piece int, at physical.Point) {
	e.truth = e.truth.With(piece, at)
	if slot, ok := e.machine.SlotUnder(at); ok && slot < e.sensed {
		e.handled = append(e.handled, at)
	}
}

func (e *evening) feel() {
	reading := sense.OfLayout(e.machine, e.truth)
	clear(reading.Slots[e.sensed:])
	e.tell(e.handled, belief.Felt(reading))
	e.handled = nil
}

func (e *evening) check() {
	for _, at := range e.machine.Places() {
		may, truth, guess := e.belief.May(at), e.truth.PieceOn(at), e.belief.Guess.PieceOn(at)
		if !may.Has(truth) || !may.Has(guess) {
			e.t.Fatalf("%s holds %q, is guessed to hold %q, and may hold %q, in %v", e.machine.Describe(at), truth, guess, may, e.game)
		}
	}
}
