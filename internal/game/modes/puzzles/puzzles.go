// Package puzzles is the mode in which the gantry sets puzzles up and a person solves them. Each puzzle is a game, and
// they follow one another in a run:
//
//	set up -> the opponent's move -> the solver's -> ... -> solved or shown -> a pause -> the next
//	                                  `- wrong: named, and put back
//
// choose.go says which comes next, from the sets of package stock, in the order that package tour finds. Package
// progress keeps the solver's rating and failed puzzles.
package puzzles

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
)

// Name is the Mode of a game that is a puzzle.
const Name = "puzzles"

// How long a position stays up, in seconds on the board's clock.
const (
	solvedSeconds    = 1.5
	shownMoveSeconds = 1.0
	shownEndSeconds  = 4.0
)

var (
	errInPuzzle  = errors.New("this is a puzzle: show its solution, skip it, or stop the puzzles")
	errOvertaken = errors.New("the game has moved on while the next puzzle was being chosen")
	errNoPuzzle  = errors.New("no puzzle is waiting to be solved")
)

type mode struct {
	local.Mode
	games     *game.Manager
	advancing bool        // the next puzzle is being chosen
	standing  *rules.Game // what the board has stood in untouched, if anything
	since     time.Time
}

// New returns the mode.
func New(games *game.Manager) game.Mode { return &mode{games: games} }

func (*mode) Name() string { return Name }

func (*mode) Policy(t *game.Table) game.Policy {
	g, r := &t.Game, runOf(&t.Game)
	p := game.Policy{Fixed: errInPuzzle, OwnResult: true, Unkept: true, Caption: r.caption(g, t.BoardStatus())}
	switch {
	case g.Result.Over():
	case r.Stage == finished:
		p.NoMove = game.ErrSettingUp
	case r.Stage == showing, !r.solverToMove(g):
		p.NoMove = game.ErrTheirTurn
	}
	return p
}

func (m *mode) Handle(t *game.Table, request game.Request) error {
	if t.Game.Result.Over() {
		return game.ErrOver
	}
	r := runOf(&t.Game)
	switch request := request.(type) {
	case game.Move:
		if err := m.Policy(t).NoMove; err != nil {
			return err
		}
		return r.try(t, request)
	case game.Resign:
		r.end(t, nil)
		return nil
	}
	return errInPuzzle
}

// try judges a move of the solver's. A wrong one never enters the game.
func (r run) try(t *game.Table, move game.Move) error {
	verdict := r.Puzzle.Judge(t.Game.Moves.Ply(), move.Move)
	r.Wrong = ""
	switch verdict {
	case puzzle.Wrong:
		r.Wrong = t.Game.Moves.Position().SAN(move.Move)
		r.score(t, false)
		r.store(t)
		t.Save()
		t.PutBack(move)
		r.publish(t, Wrong, move.Move)
		return nil
	case puzzle.Solved:
		r.Stage = finished
		r.score(t, true)
	}
	r.store(t)
	if err := t.Play(move); err != nil || verdict == puzzle.Right {
		return err
	}
	r.publish(t, Solved, move.Move)
	return nil
}

// Tick makes the moves that are not the solver's, and goes on to the next puzzle. It waits for hands to be gone.
func (m *mode) Tick(t *game.Table, status board.Status) (again time.Time) {
	g, r := &t.Game, runOf(&t.Game)
	if g.Result.Over() || !t.Ready(status) || r.Stage == solving && r.solverToMove(g) {
		m.standing = nil
		return again
	}
	if m.standing != g.Moves {
		m.standing, m.since = g.Moves, time.Now()
	}
	if due := m.since.Add(t.Board.RealTime(r.pauseSeconds())); time.Now().Before(due) {
		return due
	}
	if r.Stage == finished {
		m.advanceInBackground(t)
		return again
	}
	move, last := r.Puzzle.Line[g.Moves.Ply()], g.Moves.Ply()+1 == len(r.Puzzle.Line)
	if last {
		r.Stage = finished
		r.store(t)
	}
	_ = t.Play(game.Move{Move: move}) // the puzzle has been checked, so it is legal
	if last {
		r.publish(t, Shown, move)
	}
	return again
}

// advanceInBackground leaves the manager free to tick. If the board stops meanwhile, a later tick tries again.
func (m *mode) advanceInBackground(t *game.Table) {
	if m.advancing || t.MayBegin() != nil {
		return
	}
	m.advancing = true
	number := t.Game.Number
	m.games.Go(func(context.Context) {
		m.games.Update(func(t *game.Table) {
			if t.Game.Number == number {
				_ = runOf(&t.Game).advance(t, false)
			}
			m.advancing = false
		})
	})
}

func (r run) pauseSeconds() float64 {
	switch {
	case r.Stage == showing:
		return shownMoveSeconds
	case r.Stage == solving, r.isLast():
		return 0
	case r.Helped:
		return shownEndSeconds
	}
	return solvedSeconds
}

func (*mode) Save(g *game.Game) any { return runOf(g) }

// Restore lets a run lapse whose puzzle is not that of the moves.
func (*mode) Restore(g *game.Game, text json.RawMessage) error {
	var r run
	if json.Unmarshal(text, &r) != nil || r.Puzzle.Start != g.Moves.At(0).Position() ||
		r.Stage != finished && g.Moves.Ply() >= len(r.Puzzle.Line) {
		return game.ErrLapsed
	}
	g.State = r.card()
	return nil
}
