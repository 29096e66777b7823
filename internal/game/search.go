package game

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
)

// search is the engine's search for a move. It begins while the gantry still makes the last one, and its move is held
// until the board is at rest, so the game is never more than a move ahead of the pieces.
type search struct {
	moves      *rules.Game
	gameNumber int
	level      int
	cancel     context.CancelFunc
	guess      *rules.Move
	move       *rules.Move
}

// toSearch returns the moves that the engine is to answer, or nil. It starts at the first sight of a move by hand.
func (t *Table) toSearch() *rules.Game {
	g := &t.Game
	moves, mover := g.Moves, g.ToMove()
	if glimpse := t.reader.glimpse; glimpse != nil && glimpse.Follows(moves) {
		moves, mover = glimpse, g.Players[glimpse.Position().Turn()]
		if g.Both(player.Open) {
			mover = player.Engine
		}
	}
	if g.Result.Over() || mover != player.Engine {
		return nil
	}
	return moves
}

func (t *Table) tickSearch(status board.Status) (again time.Time) {
	due := t.toSearch()
	if s := t.search; s != nil && (due == nil || s.gameNumber != t.Game.Number || s.level != t.Game.Level || !SameMoves(s.moves, due)) {
		s.cancel()
		t.search = nil
	}
	if t.search == nil && due != nil {
		t.startSearch(due)
	}
	switch s := t.search; {
	case s == nil || !Shown(status) || t.Policy().Paused:
	case s.move != nil && t.Ready(status) && SameMoves(s.moves, t.Game.Moves):
		g := &t.Game
		g.note(g.Moves.Ply()).By, g.program = t.engine.Name(g.Level), cmp.Or(t.engine.Program(), g.program)
		if err := t.Play(Move{Move: *s.move}); err != nil {
			t.Log.Error("the engine's move is refused", "error", err)
		}
	case s.guess != nil:
		t.Expect(s.moves.Position(), *s.guess, nil)
	}
	return again
}

func (t *Table) startSearch(moves *rules.Game) {
	g, m, choose := &t.Game, t.games, t.choose
	ctx, cancel := context.WithCancel(m.ctx)
	s := &search{moves: moves, gameNumber: g.Number, level: g.Level, cancel: cancel}
	t.search = s
	g.Clock.read()
	turn := player.Turn{
		Game: moves, Level: g.Level, Strength: t.Policy().Strength, Left: g.Clock.Left, Increment: g.Clock.Increment,
		Guess: func(move rules.Move) { m.Update(func(*Table) { s.guess = &move }) },
	}
	m.running.Go(func() {
		move, ok := choose(ctx, turn)
		m.Update(func(t *Table) {
			if ok {
				s.move = &move
			}
			t.publishEngineProblem()
		})
	})
}

// publishEngineProblem tells each new problem once, since a silent change to the built-in search looks like a bad engine.
func (t *Table) publishEngineProblem() {
	err, told := t.engine.Problem(), t.toldEngineProblem
	t.toldEngineProblem = fmt.Sprint(err)
	if err != nil && t.toldEngineProblem != told {
		t.Publish(Event{Kind: EngineFailed, Err: err})
	}
}
