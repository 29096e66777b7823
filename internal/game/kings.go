package game

// Both kings on centre squares end the game, and the gantry resets.

import (
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/recognise"
	"lodestone/physical"
)

// secondKingTime is how long after one king's step to the centre the other may follow, for that step to be no move.
const secondKingTime = 10 * time.Second

// kingsSeen is what has been seen of the gesture since the board last showed the game.
type kingsSeen struct {
	kingsOn map[physical.Colour]physical.Square // where each was put down
	held    *heldKings
}

// kingStep is the last move by hand, if it took a king to the centre.
type kingStep struct {
	game *rules.Game // with it played
	at   time.Time
}

// heldKings is a gesture that was made on a halted board. It counts at the resume, if the pieces still show it.
type heldKings struct {
	recognise.Kings
	squares [physical.Squares]sense.Cell
}

// noteKings pairs a piece that lands with the king that is in the air, if only one is: switches cannot tell the two
// apart later.
func (seen *kingsSeen) noteKings(placement physical.Placement, before, now sense.Reading) {
	if now.Shows(placement) || seen.kingsOn == nil {
		seen.kingsOn = map[physical.Colour]physical.Square{}
	}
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
			seen.kingsOn[inAir[0]] = square
		}
	}
}

func (t *Table) applyHeldKings(status board.Status) {
	r := &t.reader
	held := r.kings.held
	if held == nil || status.Fault.Stands() {
		return
	}
	r.kings.held = nil
	if held.squares == r.last.Squares && t.readerHasGame() {
		t.endByKings(held.Kings)
	}
}

// warnOfKings gives time to take back a king that has only strayed, unless no game is at stake.
func (t *Table) warnOfKings(e recognise.StrayKing) {
	if t.Game.Result.Over() || !t.Policy().open() {
		t.endByKings(e.Kings)
	} else {
		t.setHand(Hand{Stray: &e.From})
	}
}

func (t *Table) endByKings(e recognise.Kings) {
	g := &t.Game
	if !t.Policy().open() {
		t.askForGameBack()
		return
	}
	status := t.BoardStatus()
	t.setHand(Hand{})
	if status.Fault.Stands() && !onlyHandsStopGantry(status) {
		t.reader.kings.held = &heldKings{e, t.reader.last.Squares}
		return
	}
	white, black := e.Squares[0], e.Squares[1]
	if kingsOn := t.reader.kings.kingsOn; kingsOn[physical.White] == black || kingsOn[physical.Black] == white {
		white, black = black, white
	}
	before := g.placement(t.reader.recogniser.Game().Position())
	after := before
	for square, piece := range before {
		if piece.Kind() == physical.King || status.Felt.Reading.Squares[square] == sense.Empty {
			after[square] = physical.NoPiece
		}
	}
	after[g.Square(white)], after[g.Square(black)] = 'K', 'k'
	if step := t.reader.kingStep; e.Since.Sub(step.at) < secondKingTime && g.Moves.Extends(step.game) && !g.Result.Over() {
		t.SetMoves(g.Moves.At(step.game.Ply()-1), false)
	}
	if !g.Result.Over() && !t.Policy().Unkept && g.Moves.Ply() > 0 {
		result := Result{Draw, Agreement}
		if loser := slices.Index([]string{physical.White: BlackWins, physical.Black: WhiteWins}, e.Result); loser >= 0 {
			result = g.LossOf(physical.Colour(loser), Resignation)
		}
		t.End(result)
	}
	setup := Setup{Turned: g.Turned, cause: errKings}
	if status.Fault.Stands() {
		t.beginAsItStands(after, rules.Start(), setup)
		return
	}
	t.Board.Add(board.Job{Want: after, HandFrom: &before, Move: true})
	_ = t.Begin(rules.NewGame(rules.Start()), setup, nil) // there is no fault
}

// onlyHandsStopGantry reports whether a gesture could be all that is wrong: it came while the gantry had a reply to make.
func onlyHandsStopGantry(status board.Status) bool {
	return status.Fault.Kind == board.Mismatch && !status.Fault.Halted && status.Fault.Doubt == nil && status.Fault.Look == nil
}

// readKingsOnStoppedBoard looks for the gesture in the last game that the pieces showed.
func (t *Table) readKingsOnStoppedBoard(status board.Status) {
	r, reading := &t.reader, facing(status.Felt.Reading, t.Game.Turned)
	if onlyHandsStopGantry(status) && r.gameNumber == t.Game.Number && t.Policy().open() {
		if kings, ok := recognise.KingsIn(r.recogniser.Game(), reading); ok {
			kings.Since = status.Fault.RaisedAt
			t.endByKings(kings)
		}
	}
}

// askForGameBack refuses a gesture, and names the pieces that must go back.
func (t *Table) askForGameBack() {
	g, felt := &t.Game, t.BoardStatus().Felt
	squares := felt.Reading.Differences(g.placement(g.Moves.Position()))
	for i, square := range squares {
		squares[i] = g.Square(square)
	}
	t.setHand(Hand{Illegal: &Illegal{Squares: squares}})
}
