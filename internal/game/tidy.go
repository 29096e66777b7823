package game

// Pieces that are put in the start position by hand end the game that they showed. A game that they have yet to show is
// still wanted, and so is one whose client awaits a move: the gantry sets those up from the start position.

import (
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/recognise"
	"lodestone/physical"
)

// tidyTime is longer than the recogniser takes over a takeback to the start, and the board over a piece that it has
// asked for.
const tidyTime = 1500 * time.Millisecond

// display is how the pieces stand to the game in hand.
type display struct {
	awaited bool // the game has been asked for, and they have not shown it since
	turned  bool // in the last game that they did show
}

func (t *Table) tickTidy(status board.Status) (again time.Time) {
	felt, g := status.Felt, &t.Game
	if felt == nil {
		return again
	}
	// A board that lags behind a fast game shows it without ever coming to rest.
	playing := status.Motion != nil && status.Motion.Magnet && !status.Arranging && !mayBeTidied(felt)
	if playing || Shown(status) && felt.Reading.Shows(t.standing(status)) {
		t.display = display{turned: g.Turned}
	}
	if felt.Tidied == nil || t.reader.live && t.reader.hand.Pending != nil {
		return again
	}
	if again = felt.Tidied.Add(tidyTime); time.Now().Before(again) {
		return again
	}
	// Switches feel the same either way round, so the pieces are then taken to stand as they did.
	turned := felt.Turned || t.display.turned && felt.Reading.Turned().Shows(physical.StartPlacement())
	start := facing(physical.StartPlacement(), turned)
	switch {
	case g.atStart() && turned == g.Turned: // the game is waiting for this
		t.Board.AcceptTidying(start)
	case t.display.awaited || t.Policy().AwaitsHand:
		t.Board.AcceptTidying(start)
		t.Board.Add(t.Job(g.Moves, nil))
	case t.Policy().Holds != nil:
		return time.Time{}
	default:
		t.beginTidied(turned)
	}
	t.reader.live = false
	t.wake()
	return time.Time{}
}

// handleStart takes pieces for tidied when the next game begins before tidyTime is up. Until then they are tickTidy's.
func (t *Table) handleStart(e recognise.Start) {
	if p := t.Policy(); p.Holds != nil {
		t.askForGameBack()
	} else if e.Begun && !t.display.awaited && !p.AwaitsHand {
		t.beginTidied(t.Game.Turned != e.Turned) // the recogniser sees the board as the game does
	}
}

func (t *Table) beginTidied(turned bool) {
	t.beginAsItStands(facing(physical.StartPlacement(), turned), rules.Start(), Setup{Turned: turned, cause: errTidied})
}

// OutlastTidying says that the game is asked for anew, so that pieces which have just been tidied do not end it.
func (t *Table) OutlastTidying() {
	if felt := t.BoardStatus().Felt; felt != nil && mayBeTidied(felt) {
		t.display.awaited = true
	}
}

// mayBeTidied reports whether the sensors feel the start position, or have nothing to say.
func mayBeTidied(felt *board.Felt) bool {
	start := physical.StartPlacement()
	return felt.Reading.Differences(start) == nil || felt.Reading.Turned().Differences(start) == nil
}

// standing returns the pieces that the record has on squares.
func (t *Table) standing(status board.Status) physical.Placement {
	placement, _ := t.Board.Machine().Survey(status.Layout)
	return placement
}
