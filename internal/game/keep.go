package game

import (
	"cmp"
	"fmt"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// Save puts the game in the archive, and where a restart finds it.
func (t *Table) Save() {
	defer t.wake()
	unkept := t.keep()
	t.saveGame()
	if unkept != nil {
		t.failToSave(unkept)
	}
}

func (t *Table) failToSave(err error) {
	t.Log.Error("the game cannot be saved", "error", err)
	t.unsaved = fmt.Errorf("the game cannot be saved: %w", err)
	for s := range t.sessions {
		if !s.toldUnsaved {
			s.toldUnsaved = true
			s.Tell(Event{Kind: Unsaved, Err: t.unsaved})
		}
	}
}

func (t *Table) keep() (err error) {
	g, policy := &t.Game, t.Policy()
	switch {
	case policy.Unkept:
		return nil
	case g.Record == 0 && g.Moves.Ply() == 0 && g.Result == ResultOf(g.Moves): // nothing has happened
		return nil
	case policy.Browses && g.Kept != nil && g.Kept.Ply() > g.Moves.Ply() && g.Kept.Extends(g.Moves):
		return nil // the person may only be looking back through it
	case g.Record == 0:
		if g.Record, err = t.archive.Archive.Reserve(); err != nil {
			return err
		}
	}
	g.Kept = g.Moves
	t.archive.Put(archive.Record{Number: g.Record, Tags: append(g.tags(), policy.Tags...), Moves: g.Moves, Result: g.Result.Score})
	return nil
}

func (g *Game) tags() []pgn.Tag {
	tags := []pgn.Tag{
		{Name: "Event", Value: "Casual game"}, {Name: "Site", Value: "Lodestone"},
		{Name: "Date", Value: g.Began.Format("2006.01.02")}, {Name: "Round", Value: "-"},
		{Name: "White", Value: g.name(physical.White)}, {Name: "Black", Value: g.name(physical.Black)},
		{Name: "Time", Value: g.Began.Format(time.TimeOnly)},
	}
	if g.Clock.IsSet() {
		tags = append(tags, pgn.Tag{Name: "TimeControl", Value: fmt.Sprintf("%.0f+%.0f", g.Clock.Base.Seconds(), g.Clock.Increment.Seconds())})
	}
	if g.Result.Reason == FlagFall {
		tags = append(tags, pgn.Tag{Name: "Termination", Value: "time forfeit"})
	}
	return tags
}

func (g *Game) name(side physical.Colour) string {
	switch kind := g.Players[side]; {
	case kind == player.Engine:
		return fmt.Sprint("Lodestone level ", g.Level)
	case kind == player.Hand, kind == player.Page:
		return cmp.Or(g.Names[side], "Player")
	}
	return cmp.Or(g.Names[side], "?")
}
