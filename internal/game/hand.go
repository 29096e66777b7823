package game

// Moves that are made on a board with sensors. The recogniser watches whenever the gantry has nothing to do, and starts
// afresh whenever the game has changed in any way but through it.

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

// ErrNoSensors refuses what only a board with sensors can do.
var ErrNoSensors = errors.New("the board has no sensors: add [sensors] to the machine file")

// Hand is what a person is doing on the board, in the game's squares. It is zero while the board shows the game.
type Hand struct {
	Pending    *rules.Move      `json:",omitempty"` // the move that the board shows, while it is not final
	Confirm    bool             `json:",omitempty"` // it will not be until it is confirmed
	Candidates []rules.Move     `json:",omitempty"` // a piece has left, and was not seen to land: it may have made any of these
	Illegal    *Illegal         `json:",omitempty"`
	Stray      *physical.Square `json:",omitempty"` // the king from here has joined the other in the centre, and the game ends unless it goes back
}

// Illegal is a board at rest in no position that play can reach.
type Illegal struct {
	Squares []physical.Square // that differ from the game, or whose piece must be lifted to end a takeback
	Move    *rules.Move       `json:",omitempty"` // where it is plain what went where
	Why     string            `json:",omitempty"` // that is no move
	PutBack bool              `json:",omitempty"` // the gantry undoes it
}

// handReader is the recogniser, and what it has been told.
type handReader struct {
	recogniser *recognise.Recogniser
	live       bool // it has been given every reading since it was reset
	options    recognise.Options
	gameNumber int
	hand       Hand
	glimpse    *rules.Game // with the pending move played, so that the engine can start on it
	shown      *rules.Game // the last glimpse, until the board shows the game or the move is final
	last       sense.Reading
	kings      kingsSeen
	kingStep   kingStep
	refused    *Illegal // the last illegal move in this position, for those who missed why
	log        readingLog
}

func (t *Table) handOptions() (o recognise.Options) {
	g, policy := &t.Game, t.Policy()
	hasHand := slices.Contains(g.Players[:], player.Hand)
	for side, kind := range g.Players {
		o.ByHand[side] = kind == player.Hand || kind.IsPerson() && !hasHand
	}
	o.Takebacks = !g.Result.Over() || g.Result == ResultOf(g.Moves)
	if policy.Locked != nil {
		o = recognise.Options{}
		o.ByHand[g.Moves.Position().Turn()] = policy.AwaitsHand
	} else if !o.Takebacks {
		o.ByHand = [2]bool{}
	}
	o.Takebacks, o.Confirm = o.Takebacks && policy.Fixed == nil && !t.Final(), t.Config.Sensors.Confirm
	return o
}

func (t *Table) tickHand(status board.Status) (again time.Time) {
	r := &t.reader
	if status.Felt == nil {
		return again
	}
	if status.Gantry || inTrouble(status.Fault) || status.Stuck != "" {
		if puttingBack := r.hand.Illegal != nil && r.hand.Illegal.PutBack && t.readerHasGame(); !puttingBack {
			t.setHand(Hand{})
		}
		r.live = false
		t.readKingsOnStoppedBoard(status)
		return again
	}
	readings, overtaken := t.Board.TakeReadings()
	switch options := t.handOptions(); {
	case !r.live || !t.readerHasGame():
		t.resetReader(options)
		if !overtaken {
			readings = []sense.Update{latest(status.Felt.Reading, readings)}
		}
	case r.options != options: // as when a GUI asks for a move that has been begun
		r.options = options
		t.setHand(Hand{})
		r.recogniser.SetOptions(options)
	}
	for _, u := range readings {
		t.readSensors(u)
	}
	t.handleEvents(r.recogniser.Advance(time.Now()))
	t.applyHeldKings(status)
	again, _ = r.recogniser.Deadline()
	return again
}

// readerHasGame reports whether the recogniser has the game as it is now.
func (t *Table) readerHasGame() bool {
	return t.reader.gameNumber == t.Game.Number && SameMoves(t.reader.recogniser.Game(), t.Game.Moves)
}

// latest returns the board as it is now. A status may be older than the readings that were taken after it.
func latest(ofStatus sense.Reading, readings []sense.Update) sense.Update {
	if len(readings) == 0 {
		return sense.Update{At: time.Now(), Reading: ofStatus}
	}
	return sense.Update{At: time.Now(), Reading: readings[len(readings)-1].Reading}
}

func (t *Table) resetReader(options recognise.Options) {
	r := &t.reader
	if !t.readerHasGame() { // else the kings' gesture goes on, as when its first half was called illegal
		r.kings = kingsSeen{}
	}
	r.recogniser.Reset(t.Game.Moves, options)
	r.live, r.options, r.gameNumber = true, options, t.Game.Number
	r.log.begin(t.Game.Moves)
	t.setHand(Hand{})
}

func (t *Table) readSensors(u sense.Update) {
	r := &t.reader
	u.Reading = facing(u.Reading, t.Game.Turned)
	r.log.add(u)
	t.handleEvents(r.recogniser.Feel(u.At, u.Reading))
	if u.Err == nil {
		r.kings.noteKings(t.Game.Moves.Position().Placement(), r.last, u.Reading)
	}
	if u.Button {
		events, err := r.recogniser.Confirm(u.At) // the recogniser says what is wrong in its own time
		if err == nil {
			t.gestures.pressedAt = u.At // this press answers nothing else
		}
		t.handleEvents(events)
	}
	r.last = u.Reading
}

// setHand tells those who follow the game of anything that needs the person's attention.
func (t *Table) setHand(hand Hand) {
	r := &t.reader
	if hand.isZero() && r.hand.isZero() {
		return
	}
	r.hand, r.glimpse = hand, nil
	if hand.Pending != nil {
		r.glimpse, _ = t.Game.Moves.Play(*hand.Pending)
	}
	if hand.Illegal == nil {
		r.shown = r.glimpse
	}
	if hand.Confirm || hand.Candidates != nil || hand.Illegal != nil || hand.Stray != nil {
		t.Publish(Event{Kind: Felt, Hand: hand})
	}
	t.wake()
}

func (h Hand) isZero() bool {
	return h.Pending == nil && h.Candidates == nil && h.Illegal == nil && h.Stray == nil
}

func (t *Table) handleEvents(events []recognise.Event) {
	for _, event := range events {
		if t.reader.gameNumber != t.Game.Number { // an earlier event has ended the game that these are of
			return
		}
		switch e := event.(type) {
		case recognise.Glimpse:
			t.setHand(Hand{Pending: &e.Move, Confirm: t.reader.options.Confirm})
		case recognise.Ambiguous:
			t.setHand(Hand{Candidates: e.Candidates})
		case recognise.Restored:
			t.setHand(Hand{})
		case recognise.Illegal:
			t.rejectIllegal(e)
		case recognise.Move:
			t.setHand(Hand{})
			t.playFelt(e)
		case recognise.Takeback:
			t.setHand(Hand{})
			t.takeBackFelt(e.Game)
		case recognise.StrayKing:
			t.warnOfKings(e)
		case recognise.Kings:
			t.endByKings(e)
		case recognise.Start:
			t.handleStart(e)
		}
	}
}

func (t *Table) playFelt(e recognise.Move) {
	g := &t.Game
	t.runClock(Shown(t.BoardStatus())) // the flag may have fallen this instant
	if !e.Game.Follows(g.Moves) || g.Result.Over() && !t.Policy().AwaitsHand {
		return
	}
	if recognise.StepsToCentre(g.Moves.Position(), e.Move) {
		t.reader.kingStep = kingStep{e.Game, time.Now()}
	}
	move := Move{e.Move, true}
	if err := t.mode().Handle(t, move); err != nil {
		t.Publish(Event{Kind: Rejected, Err: err})
		t.PutBack(move)
	}
}

// takeBackFelt tells the board of each ply, since a piece that one brings back the next may take away.
func (t *Table) takeBackFelt(earlier *rules.Game) {
	g, later := &t.Game, t.Game.Moves
	t.SetMoves(earlier, false)
	for ply := later.Ply(); ply > earlier.Ply(); ply-- {
		t.Board.Add(board.Job{Want: g.placement(later.At(ply - 1).Position()), HandFrom: new(g.placement(later.At(ply).Position())), Move: true})
	}
	t.Publish(Event{Kind: TookBack, Step: earlier})
}
