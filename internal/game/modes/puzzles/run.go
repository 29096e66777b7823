package puzzles

import (
	"fmt"
	"slices"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// stage is how far the puzzle in hand has come.
type stage string

const (
	solving  stage = "solving"
	showing  stage = "showing" // the gantry plays the solution
	finished stage = "finished"
)

// entry is a puzzle, and the set that it is from, if any.
type entry struct {
	Puzzle puzzle.Puzzle `json:"puzzle"`
	Set    string        `json:"set,omitempty"`
}

// run is all that is known of a run of puzzles, and is saved with the game. Every Status shares its slices.
type run struct {
	Wish    Wish            `json:"wish"`
	Side    physical.Colour `json:"side"`
	Solvers *[2]string      `json:"solvers,omitempty"` // by colour, if its puzzles were given and are not chosen

	entry         // the puzzle in hand
	Stage  stage  `json:"stage"`
	Again  bool   `json:"again,omitempty"`  // it has come back
	Scored bool   `json:"scored,omitempty"` // the solver's progress has it
	Helped bool   `json:"helped,omitempty"` // its solution was asked for
	Wrong  string `json:"wrong,omitempty"`  // the last try in SAN, if that was wrong

	Round       []entry  `json:"round,omitempty"`        // what is planned to follow
	RoundRating int      `json:"round_rating,omitempty"` // for which that was planned
	Met         []uint64 `json:"met"`                    // the keys of this run's puzzles
	Tried       int      `json:"tried"`                  // how many of those were scored
	Right       int      `json:"right"`                  // how many were solved at the first try
	Rating      int      `json:"rating"`                 // the solver's
	Change      int      `json:"change"`                 // that the puzzle in hand has made to it
}

func runOf(g *game.Game) run {
	card, _ := g.State.(Card)
	return card.run
}

// store makes the run the game's state. The caller saves the game.
func (r run) store(t *game.Table) { t.Game.State = r.card() }

func (r run) solverToMove(g *game.Game) bool { return g.Moves.Position().Turn() == r.Puzzle.Solver() }

func (r run) isLast() bool { return len(r.Met) == r.Wish.Count }

// take makes a puzzle the one in hand.
func (r *run) take(e entry, again bool) {
	r.entry, r.Stage, r.Again = e, solving, again
	r.Scored, r.Helped, r.Wrong, r.Change = false, false, "", 0
	r.Met = append(slices.Clip(r.Met), e.Puzzle.Key())
}

// players seats the solver. Where there are sensors, a move that is entered is still made by the gantry.
func (r run) players(t *game.Table) [2]player.Kind {
	players := game.Both(player.Script)
	if players[r.Puzzle.Solver()] = player.Page; t.Config.Sensors.Present() {
		players[r.Puzzle.Solver()] = player.Hand
	}
	return players
}

// score records the first thing that decides a puzzle, so that leaving after a wrong move saves no rating.
func (r *run) score(t *game.Table, solved bool) {
	if r.Scored {
		return
	}
	if r.Scored, r.Tried = true, r.Tried+1; solved {
		r.Right++
	}
	book, err := progress.Open(t.Home)
	if err == nil {
		solver := book.Solver(r.Wish.Solver)
		solver.Record(r.Puzzle, r.Set, solved)
		r.Rating, r.Change = solver.Points(), solver.Points()-r.Rating
		err = book.Save()
	}
	if err != nil {
		t.Publish(game.Event{Kind: game.Unsaved, Err: fmt.Errorf("your progress cannot be saved: %w", err)})
	}
}

// advance sets the next puzzle up, or ends the run. It does neither if the puzzle in hand is left or scored, or the board
// stops, while the next is being chosen.
func (r run) advance(t *game.Table, skipping bool) error {
	next, number := r, t.Game.Number
	var cause error
	if !r.isLast() {
		cause = next.chooseNext(t)
	}
	if t.Game.Number != number || t.Game.Result.Over() || runOf(&t.Game).Tried != r.Tried {
		return errOvertaken
	}
	if err := t.MayBegin(); err != nil {
		return err
	}
	if skipping {
		r.publish(t, Passed, rules.Move{})
	}
	if r.isLast() || cause != nil {
		r.end(t, cause)
	} else if err := next.pose(t, nil); err != nil {
		r.end(t, err)
	}
	return nil
}

// pose has the gantry set the chosen puzzle up. The client may be nil; those of the run so far stay with it.
func (r run) pose(t *game.Table, client *game.Session) error {
	setup := game.Setup{Mode: Name, State: r.card(), Players: r.players(t), Turned: t.Game.Turned, Sequel: len(r.Met) > 1}
	if err := t.Begin(rules.NewGame(r.Puzzle.Start), setup, client); err != nil {
		return err
	}
	r.publish(t, Posed, rules.Move{})
	return nil
}

// end ends the run with a result that has no score. The cause is nil if no more puzzles were wanted.
func (r run) end(t *game.Table, cause error) {
	t.End(game.Result{Reason: game.Reason(r.summary(cause))})
}
