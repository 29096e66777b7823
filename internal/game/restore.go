package game

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/follow"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

// restore takes up the saved game, and reconciles it with the archive and the journal. Any of them may be the newest: a
// crash can come between two writes, a full disk can fail one, and a backup can bring an old one back.
func (t *Table) restore() {
	status := t.BoardStatus()
	standing := t.boardTarget(status)
	if t.Saved != "" && !t.Passive {
		t.archive.Archive.Sweep()
	}
	var err error
	if t.Game, err = ReadSaved(t.Saved, t.modes...); err != nil {
		t.Game = Game{}
		if why := t.setAsideSaved(err); why == nil || !t.takeUpStanding(standing) {
			t.beginFrom(standing, why)
		}
		return
	}
	g := &t.Game
	g.machineLevel = cmp.Or(g.machineLevel, t.Config.Game.Level) // version 1 has none
	if g.Moves.Ply() == 0 && g.Both(player.Open) {
		g.Level, g.machineLevel = t.levelInForce(g), t.Config.Game.Level
	}
	t.reconcileArchive()
	stands := func(step *rules.Game) bool { return g.placement(step.Position()) == standing }
	moves, holds := g.Moves, t.Policy().Holds != nil
	switch {
	case status.Fault.Kind == board.UnknownLayout, stands(moves):
	case status.Want == nil && !holds: // the pieces were tidied
		t.beginFrom(standing, nil)
	case moves.Ply() > 0 && stands(moves.At(moves.Ply()-1)):
		t.Board.Restore(t.MoveJob(moves, nil, g.lastByHand))
	case holds, g.boardWhenSaved == standing.String(), slices.ContainsFunc(moves.Since(0), stands): // the journal is behind
		t.Board.Restore(t.Job(moves, nil))
	case t.takeUpStanding(standing):
	default:
		if later := follow.Reach(moves, facing(standing, g.Turned)); later != nil {
			t.SetMoves(later, false)
		} else {
			t.beginFrom(standing, errors.New("the saved game is older than the position on the board"))
		}
	}
}

// boardTarget returns the placement that the board has, or is on its way to.
func (t *Table) boardTarget(status board.Status) physical.Placement {
	if status.Want != nil {
		return *status.Want
	}
	return t.standing(status)
}

// reconcileArchive adds what the archive lacks of the saved game, and takes nothing away from it.
func (t *Table) reconcileArchive() {
	g := &t.Game
	if g.Kept == nil {
		return
	}
	switch kept, score := t.archive.Archive.Kept(g.Key); {
	case kept != nil && SameMoves(kept, g.Kept) && score == cmp.Or(g.keptResult().Score, NoScore):
	case kept == nil, g.Kept.Extends(kept) && score == NoScore:
		t.keep()
	case kept.Extends(g.Kept):
		g.keepApart()
	default:
		g.keepApart()
		t.Save()
	}
}

// takeUpStanding takes up the newest kept game, if that is unfinished and the pieces stand in its position.
func (t *Table) takeUpStanding(standing physical.Placement) bool {
	t.archive.Flush()
	newest, _ := t.archive.Archive.List(1)
	if len(newest) == 0 || newest[0].Tags[resumeTag] == "" {
		return false
	}
	moves, setup, err := t.reopen(newest[0].Number)
	if err != nil {
		return false
	}
	placement := moves.Position().Placement()
	if setup.Turned = placement != standing; facing(placement, setup.Turned) != standing {
		return false
	}
	t.Replace(moves, setup)
	t.Save()
	return true
}

// setAsideSaved copies an unreadable saved game aside, and returns what to say of it. There is nothing to say if there never was one.
func (t *Table) setAsideSaved(err error) error {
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
	t.Replace(cmp.Or(moves, rules.NewGame(rules.Start())), Setup{})
	if stale && !t.Passive {
		t.saveGame()
	}
	if moves == nil { // the pieces stand in no legal position
		t.Board.Restore(t.Job(t.Game.Moves, nil))
	}
	t.unsaved = why
}
