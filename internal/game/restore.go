package game

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/follow"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

// restore takes up the saved game, and squares it with the journal. Either may be the newer: a crash can come between
// saving a move and recording it, and a full disk can keep a move from being saved.
func (t *Table) restore() {
	status := t.BoardStatus()
	standing, _ := t.Board.Machine().Survey(status.Layout)
	if status.Want != nil {
		standing = *status.Want
	}
	if t.Saved != "" && !t.Passive {
		t.archive.Archive.Sweep()
	}
	var err error
	if t.Game, err = ReadSaved(t.Saved, t.modes...); err != nil {
		t.Game = Game{}
		t.beginFrom(standing, t.unreadable(err))
		return
	}
	g := &t.Game
	g.machineLevel = cmp.Or(g.machineLevel, t.Config.Game.Level) // version 1 has none
	if g.Moves.Ply() == 0 && g.Both(player.Open) {
		g.Level, g.machineLevel = t.levelInForce(g), t.Config.Game.Level
	}
	if g.Kept != nil && !t.archive.Archive.Has(archive.Record{Key: g.Key, Moves: g.Kept, Result: g.Result.Score}) {
		t.keep()
	}
	moves, holds := g.Moves, t.Policy().Holds != nil
	switch {
	case status.Fault.Kind == board.UnknownLayout, g.placement(moves.Position()) == standing:
	case status.Want == nil && !holds: // the pieces were tidied
		t.beginFrom(standing, nil)
	case moves.Ply() > 0 && g.placement(moves.At(moves.Ply()-1).Position()) == standing:
		t.Board.Restore(t.MoveJob(moves, nil, g.lastByHand))
	case holds, atomicfile.WrittenAt(t.Saved).After(t.Board.RecordedAt()):
		t.Board.Restore(t.Job(moves, nil))
	default:
		if later := follow.Reach(moves, g.orient(standing)); later != nil {
			t.SetMoves(later, false)
		} else {
			t.beginFrom(standing, errors.New("the saved game is older than the position on the board"))
		}
	}
}

// unreadable sets a saved game aside, and returns what to say of it. There is nothing to say if there never was one.
func (t *Table) unreadable(err error) error {
	if t.Saved == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if text, err := os.ReadFile(t.Saved); err == nil {
		_ = atomicfile.Write(t.Saved+".old", text)
	}
	return fmt.Errorf("the saved game %s cannot be read: %w", t.Saved, err)
}

// beginFrom begins a game from a placement alone, and says so if that leaves anything to guess.
func (t *Table) beginFrom(placement physical.Placement, why error) {
	stale := t.Game.Moves != nil
	moves := follow.Reach(rules.NewGame(rules.Start()), placement)
	for _, turn := range []string{" w", " b"} {
		if position, err := rules.ParseFEN(placement.String() + turn + " KQkq"); err == nil && moves == nil {
			moves = rules.NewGame(position)
			why = errors.Join(why, errors.New("the side to move and the castling rights are guessed: `lodestone assume FEN` corrects them"))
		}
	}
	if moves == nil {
		moves = rules.NewGame(rules.Start())
		defer func() { t.Board.Restore(t.Job(moves, nil)) }()
	}
	t.Replace(moves, Setup{})
	if stale && !t.Passive {
		t.saveGame()
	}
	t.unsaved = why
}
