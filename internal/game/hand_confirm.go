package game

import (
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
	"lodestone/internal/game/recognise"
	"lodestone/physical"
)

// What a person says about a move by hand.

// withRecogniser gives the recogniser a person's word, once it has had every reading.
func (t *Table) withRecogniser(ask func(*recognise.Recogniser) ([]recognise.Event, error)) error {
	status := t.BoardStatus()
	if status.Felt == nil {
		return ErrNoSensors
	}
	t.tickHand(status)
	if !t.reader.live {
		return board.ErrMoving
	}
	events, err := ask(t.reader.recogniser)
	t.handleEvents(events)
	if err == nil { // a log has no line for what a person said
		t.reader.log.begin(t.Game.Moves)
		t.reader.log.add(sense.Update{At: time.Now(), Reading: t.reader.last})
	}
	return err
}

// Confirm makes final the move that the board shows.
func (m *Manager) Confirm() error {
	return m.Do(func(t *Table) error {
		return t.withRecogniser(func(r *recognise.Recogniser) ([]recognise.Event, error) { return r.Confirm(time.Now()) })
	})
}

// Promote chooses the piece of the next promotion by hand, which is otherwise a queen.
func (m *Manager) Promote(kind physical.Kind) error {
	return m.Do(func(t *Table) error {
		if !t.Config.Sensors.Present() {
			return ErrNoSensors
		}
		return t.reader.recogniser.Promote(kind)
	})
}

// enterFelt takes a move that is entered on a board with sensors. The gantry makes it, unless the pieces show it.
func (t *Table) enterFelt(move rules.Move, status board.Status) error {
	before, mover, felt := t.Game.Moves, t.Game.ToMove(), status.Felt
	// With a masked square, the board can read the same before and after.
	made := mover == player.Hand && felt.Reading.Shows(t.Game.placement(before.Position().After(move)))
	unmoved := felt.Problem == "" && felt.Wrong == nil && !made
	if !status.Gantry && !unmoved && t.handOptions().ByHand[before.Position().Turn()] {
		err := t.chooseFelt(move)
		// In a remote game, pieces that are out of place or sensors that have failed hold up the gantry, and not the move.
		excused := t.Policy().Remote && (mover == player.Page || errors.Is(err, board.ErrMoving) || felt.Problem != "")
		if err == nil || t.Game.Moves != before || !excused {
			return err
		}
	}
	return t.mode().Handle(t, Move{Move: move})
}

// chooseFelt says which move the pieces show.
func (t *Table) chooseFelt(move rules.Move) error {
	return t.withRecogniser(func(r *recognise.Recogniser) ([]recognise.Event, error) { return r.Choose(time.Now(), move) })
}

// NextPromotion returns the piece of the next promotion by hand, as Promote has left it.
func (m *Manager) NextPromotion() (kind physical.Kind) {
	m.View(func(t *Table) { kind = t.reader.recogniser.NextPromotion() })
	return kind
}
