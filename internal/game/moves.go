package game

// Every change to the moves comes through here. It is saved before the board hears of it, so that after a crash the
// saved game is never behind the pieces.

import (
	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/player"
	"lodestone/pathing"
)

// Job returns the board's job for a position. The client that asks for it, which may be nil, hears what becomes of it.
func (t *Table) Job(step *rules.Game, client *Session) board.Job {
	return board.Job{
		Want: t.Game.placement(step.Position()), Planner: t.planner(client),
		Tag: Event{Game: t.Game.Number, Step: step, client: client},
	}
}

// planner returns that of the client that asks or, failing that, of one that attends the game. Nil is the board's.
func (t *Table) planner(client *Session) pathing.Planner {
	if client != nil {
		return client.planner
	}
	for s := range t.sessions {
		if s.attends == t.Game.Number {
			return s.planner
		}
	}
	return nil
}

// MoveJob is Job for the last move of a step.
func (t *Table) MoveJob(step *rules.Game, client *Session, byHand bool) board.Job {
	j := t.Job(step, client)
	next := step.Position().Turn()
	j.Move, j.HandNext = true, t.Game.Players[next] == player.Hand || t.Game.HandSides[next]
	if byHand {
		j.HandFrom = new(t.Game.placement(step.At(step.Ply() - 1).Position()))
	}
	return j
}

// SetMoves changes the moves of the game in hand, and saves it. The caller moves the board.
func (t *Table) SetMoves(moves *rules.Game, lastByHand bool) {
	g, policy := &t.Game, t.Policy()
	if !policy.Remote {
		g.Clock.Stop()
	}
	if shared := SharedPlies(moves, g.Moves); shared < g.Moves.Ply() {
		if g.notes = g.notes[:min(len(g.notes), shared)]; !policy.Remote {
			g.rewindClock()
		}
		if g.Result.Over() && !policy.Browses { // the finished game stays in the archive
			g.keepApart()
		}
	}
	t.reader.refused = nil
	g.Moves, g.lastByHand, g.Result = moves, lastByHand, Result{}
	if !policy.OwnResult {
		g.Result = ResultOf(moves)
	}
	t.Save()
}

// Play makes a move for the side whose turn it is.
func (t *Table) Play(move Move) error {
	g := &t.Game
	next, err := g.Moves.Play(move.Move)
	if err != nil {
		return err
	}
	g.Clock.Stop()
	if side := g.Moves.Position().Turn(); g.Clock.IsSet() && !t.Policy().Remote {
		g.Clock.Held = false
		g.Clock.Left[side] += g.Clock.Increment
		g.note(g.Moves.Ply()).Left = g.Clock.Left[side]
	}
	t.SetMoves(next, move.ByHand)
	t.Carry(next, nil, move.ByHand)
	if p := next.Position(); t.Config.Sensors.Present() && g.Result.Over() && p.Mated() {
		t.Board.Point(g.Square(p.King(p.Turn())))
	}
	return nil
}

// Carry has the board make or record the last move of a step, and publishes it.
func (t *Table) Carry(step *rules.Game, client *Session, byHand bool) {
	t.Board.Add(t.MoveJob(step, client, byHand))
	t.Publish(Event{Kind: Moved, Step: step})
}

// PutBack turns a legal move down: the game stays as it is, and the gantry undoes whatever a hand has done.
func (t *Table) PutBack(move Move) {
	if next, err := t.Game.Moves.Play(move.Move); err == nil && move.ByHand {
		t.Board.Add(t.MoveJob(next, nil, true))
		t.Board.Add(t.Job(t.Game.Moves, nil))
		t.reader.live = false
	}
}

// Jump takes the game and the gantry straight to other moves, and tells of that as TookBack or Skipped.
func (t *Table) Jump(moves *rules.Game, kind EventKind) {
	t.SetMoves(moves, false)
	t.Show()
	t.Publish(Event{Kind: kind, Step: moves})
}

// Show has the gantry go straight to the game's position.
func (t *Table) Show() { t.Board.Divert(t.Job(t.Game.Moves, nil), false) }

// Expect sends the empty head towards the likeliest next move.
func (t *Table) Expect(position rules.Position, move rules.Move, client *Session) {
	if next, err := position.Play(move); err == nil {
		t.Board.Expect(t.Game.placement(position), t.Game.placement(next), t.planner(client))
	}
}

// End ends the game for a reason that its moves do not show.
func (t *Table) End(result Result) {
	t.Game.Clock.Stop()
	t.Game.Result = result
	t.Save()
}
