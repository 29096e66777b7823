package game

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

const (
	site = "Lodestone"
	// resumeTag holds what an unfinished game needs to be taken up: the tag's version, each side's kind of player, the
	// level, and each clock in milliseconds.
	resumeTag, resumeForm = "LodestoneResume", "1 %s %s %d %d %d"
	adaptiveTag           = "LodestoneAdaptive" // of an unfinished game whose level adapts
	openSeat              = "open"
	someone, nobodyKnown  = "Player", "?"
)

// seatTags name whoever has each seat of an unfinished game.
var seatTags = [2]string{"LodestoneWhite", "LodestoneBlack"}

var errUnsaved = errors.New("the game cannot be saved")

// Save puts the game in the archive, and where a restart finds it.
func (t *Table) Save() {
	if g := &t.Game; g.Clock.IsSet() && g.Moves.Ply() > 0 && t.Policy().Remote { // only the server knows the last mover's time
		g.note(g.Moves.Ply() - 1).Left = g.Clock.Left[g.Moves.Position().Turn().Other()]
	}
	t.keep()
	t.saveGame()
	t.wake()
}

func (t *Table) failToSave(err error) {
	t.Log.Error(errUnsaved.Error(), "error", err)
	t.unsaved = fmt.Errorf("%w: %w", errUnsaved, err)
	for s := range t.sessions {
		if !s.toldUnsaved {
			s.toldUnsaved = true
			s.Tell(Event{Kind: Unsaved, Err: t.unsaved})
		}
	}
}

// toKeep returns the moves that the archive should have, or nil.
func (t *Table) toKeep() *rules.Game {
	switch g, policy := &t.Game, t.Policy(); {
	case policy.Unkept, g.Kept == nil && g.Moves.Ply() == 0:
		return nil
	case policy.Browses && g.Kept != nil && g.Kept.Ply() > g.Moves.Ply() && g.Kept.Extends(g.Moves):
		return g.Kept // the person may only be looking back through it
	}
	return t.Game.Moves
}

func (t *Table) keep() {
	g, moves := &t.Game, t.toKeep()
	if moves == nil {
		return
	}
	if g.Key.ID == "" && g.Key.Number == 0 {
		g.Key.ID = rand.Text()[:12]
	}
	g.Kept = moves
	g.Key.Number = t.archive.Put(archive.Record{
		Key: g.Key, Tags: append(g.tags(), t.Policy().Tags...), Names: [2]string{g.name(physical.White), g.name(physical.Black)},
		Moves: moves, Notes: slices.Clone(g.notes), Result: g.keptResult().Score,
	})
}

// keptResult returns that of the kept moves, which may go on beyond the game's.
func (g *Game) keptResult() Result {
	if SameMoves(g.Kept, g.Moves) {
		return g.Result
	}
	return ResultOf(g.Kept)
}

// keepApart leaves what is kept of the game as it is. From its next change on, the game has a file of its own.
func (g *Game) keepApart() { g.Key, g.Kept = archive.Key{Began: g.Key.Began}, nil }

func (g *Game) tags() (tags []pgn.Tag) {
	add := func(name, value string) { tags = append(tags, pgn.Tag{Name: name, Value: value}) }
	add("Event", "Casual game")
	add("Site", site)
	add("Round", "-")
	add("Engine", g.program)
	for side, name := range []string{physical.White: "WhiteType", physical.Black: "BlackType"} {
		add(name, map[player.Kind]string{player.Hand: "human", player.Page: "human", player.Engine: "program"}[g.Players[side]])
	}
	if g.Clock.IsSet() {
		add("TimeControl", fmt.Sprint(g.Clock.Base.Round(time.Millisecond).Seconds(), "+", g.Clock.Increment.Round(time.Millisecond).Seconds()))
	}
	if g.Result.Reason == FlagFall {
		add("Termination", "time forfeit")
	}
	if !g.Result.Over() && g.hasOwnSeats() {
		left := g.Clock.Left
		add(resumeTag, fmt.Sprintf(resumeForm, cmp.Or(g.Players[0], openSeat), cmp.Or(g.Players[1], openSeat), g.Level, left[0].Milliseconds(), left[1].Milliseconds()))
		if g.Adaptive {
			add(adaptiveTag, "1")
		}
		add(seatTags[0], g.Names[0])
		add(seatTags[1], g.Names[1])
	}
	return tags
}

func (g *Game) hasOwnSeats() bool { return Setup{Players: g.Players}.Check() == nil }

func (g *Game) name(side physical.Colour) string {
	switch g.Players[side] {
	case player.Engine:
		return fmt.Sprint("Lodestone level ", g.Level)
	case player.Hand, player.Page:
		return cmp.Or(g.Names[side], someone)
	}
	return cmp.Or(g.Names[side], nobodyKnown)
}

// note returns that of a ply, counted from 0.
func (g *Game) note(ply int) *archive.Note {
	g.notes = append(g.notes, make([]archive.Note, max(0, ply+1-len(g.notes)))...)
	return &g.notes[ply]
}

// mover returns the side that played a ply, counted from 0.
func (g *Game) mover(ply int) physical.Colour {
	return (g.Moves.At(0).Position().Turn() + physical.Colour(ply%2)) % 2
}

// credit gives the moves so far to those who have the seats, before others take those.
func (g *Game) credit() {
	for ply := range g.Moves.Ply() {
		note := g.note(ply)
		note.By = cmp.Or(note.By, g.name(g.mover(ply)))
	}
}

// finishKeeping sees that the archive has all of the game in hand, since the saved game is about to be another. Its clock may
// have run since the last move, and its file may have been overwritten by a backup.
func (t *Table) finishKeeping() {
	t.archive.Flush()
	g := &t.Game
	if g.Kept == nil {
		return
	}
	if kept, _ := t.archive.Archive.Kept(g.Key); kept == nil || !SameMoves(kept, g.Kept) || g.Clock.IsSet() {
		g.Clock.read()
		t.keep()
		t.archive.Flush()
	}
}
