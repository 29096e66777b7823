package game

// What a person can say with the pieces alone, so that an evening needs no screen:
//
//	the pieces in the start position         a new game, whose first move takes that side
//	before it, a king held up for a second   "I play this side"; for Black, the engine then begins
//	the king and its queen held up together  the same, with that side's pieces turned to White's usual place
//	both kings on centre squares             the game is over, and the gantry resets

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
	"lodestone/internal/game/recognise"
	"lodestone/physical"
)

const holdTime = time.Second // longer than it takes to adjust a piece

// What a client is told when the pieces replace its game.
var (
	errTidied  = errors.New("the pieces were put in the start position, so a new game has begun")
	errKings   = errors.New("the kings were put in the centre, so a new game has begun")
	errClaimed = errors.New("a king was held up to choose a side, so a new game has begun")
)

// gestures is what has been seen of one since the board last showed the game.
type gestures struct {
	last    []physical.Square // that differ from the game
	since   time.Time
	claim   *claim
	kingsOn map[physical.Colour]physical.Square // where each was put down
	held    *heldKings
}

// heldKings is a gesture that was made on a halted board. It counts at the resume, if the pieces still show it.
type heldKings struct {
	recognise.Kings
	squares [physical.Squares]sense.Cell
}

// claim is a person's choice of side.
type claim struct {
	side physical.Colour
	turn bool
}

func (t *Table) readGestures(u sense.Update) {
	g, seen := &t.Game, &t.reader.gestures
	placement := g.Moves.Position().Placement()
	differing := u.Reading.Differences(placement)
	if u.Err != nil || slices.Equal(differing, seen.last) {
		return
	}
	if c, ok := claimOf(placement, seen.last); ok && u.At.Sub(seen.since) >= holdTime && (seen.claim == nil || c.turn) {
		seen.claim = &c
	}
	seen.last, seen.since = differing, u.At
	seen.noteKings(placement, t.reader.last, u.Reading)
	if len(differing) > 0 {
		return
	}
	c := seen.claim
	*seen = gestures{}
	if c != nil && g.Both(player.Open) && g.Moves.Ply() == 0 && g.Moves.Position().Same(rules.Start()) {
		setup := Setup{Players: Both(player.Engine), Turned: g.Turned, cause: errClaimed}
		setup.Players[c.side] = player.Hand
		if c.turn {
			setup.Turned = c.side == physical.Black
		}
		_ = t.Begin(g.Moves, setup, nil) // a board that has stopped says why itself
	}
}

// claimOf reads the squares whose pieces are in the air.
func claimOf(placement physical.Placement, lifted []physical.Square) (claim, bool) {
	var pieces []physical.Piece
	for _, square := range lifted {
		pieces = append(pieces, placement[square])
	}
	c, ok := map[string]claim{"k": {physical.Black, false}, "qk": {physical.Black, true}, "QK": {physical.White, true}}[string(pieces)]
	return c, ok
}

// noteKings pairs a piece that lands with the king that is in the air, if only one is: switches cannot tell the two
// apart later.
func (seen *gestures) noteKings(placement physical.Placement, before, now sense.Reading) {
	var inAir []physical.Colour
	for square, piece := range placement {
		on, landed := seen.kingsOn[piece.Colour()]
		if piece.Kind() == physical.King && !now.Squares[square].Filled() && (!landed || !now.Squares[on].Filled() || !before.Squares[on].Filled()) {
			inAir = append(inAir, piece.Colour())
			delete(seen.kingsOn, piece.Colour())
		}
	}
	for square := range physical.Squares {
		if len(inAir) == 1 && before.Squares[square] == sense.Empty && now.Squares[square].Filled() {
			if seen.kingsOn == nil {
				seen.kingsOn = map[physical.Colour]physical.Square{}
			}
			seen.kingsOn[inAir[0]] = square
		}
	}
}

func (t *Table) applyHeldKings(status board.Status) {
	r := &t.reader
	held := r.gestures.held
	if held == nil || status.Fault.Stands() {
		return
	}
	r.gestures.held = nil
	if held.squares == r.last.Squares && t.readerHasGame() {
		t.endByKings(held.Kings)
	}
}

func (t *Table) endByKings(e recognise.Kings) {
	g := &t.Game
	if t.refuseGesture() || t.Policy().Locked != nil {
		return
	}
	status := t.BoardStatus()
	t.setHand(Hand{})
	if status.Fault.Stands() {
		t.reader.gestures.held = &heldKings{e, t.reader.last.Squares}
		return
	}
	white, black := e.Squares[0], e.Squares[1]
	if kingsOn := t.reader.gestures.kingsOn; kingsOn[physical.White] == black || kingsOn[physical.Black] == white {
		white, black = black, white
	}
	before := g.placement(g.Moves.Position())
	after := before
	for square, piece := range before {
		if piece.Kind() == physical.King || status.Felt.Reading.Squares[square] == sense.Empty {
			after[square] = physical.NoPiece
		}
	}
	after[g.Square(white)], after[g.Square(black)] = 'K', 'k'
	if !g.Result.Over() && !t.Policy().Unkept && g.Moves.Ply() > 0 {
		result := Result{Draw, Agreement}
		if loser := slices.Index([]string{physical.White: BlackWins, physical.Black: WhiteWins}, e.Result); loser >= 0 {
			result = g.LossOf(physical.Colour(loser), Resignation)
		}
		t.End(result)
	}
	t.Board.Add(board.Job{Want: after, HandFrom: &before, Move: true})
	_ = t.Begin(rules.NewGame(rules.Start()), Setup{Turned: g.Turned, cause: errKings}, nil) // there is no fault
}

// refuseGesture reports whether the game holds the board, and if so names the pieces that must go back.
func (t *Table) refuseGesture() bool {
	g, felt := &t.Game, t.BoardStatus().Felt
	if t.Policy().Holds == nil || felt == nil {
		return false
	}
	squares := felt.Reading.Differences(g.placement(g.Moves.Position()))
	for i, square := range squares {
		squares[i] = g.Square(square)
	}
	t.setHand(Hand{Illegal: &Illegal{Squares: squares}})
	return true
}
