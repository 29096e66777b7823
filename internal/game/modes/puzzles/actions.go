package puzzles

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/player"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

const maxNameLength = 40

// Wish says which puzzles are wanted. The zero value asks for any at the solver's own rating, with no end.
type Wish struct {
	Solver string `json:"solver"` // whose progress it is
	Set    string `json:"set"`    // a name from the stock; empty for all, and the solver's own
	Rating int    `json:"rating"` // 0 for the solver's
	Theme  string `json:"theme"`
	Count  int    `json:"count"`
	Side   string `json:"side"` // white or black; by default the one at which the person sits
}

// Check returns an error if the wish makes no sense.
func (w Wish) Check() error {
	switch {
	case w.Rating < 0 || w.Rating > puzzle.MaxRating:
		return fmt.Errorf("a rating is from 1 to %d, not %d", puzzle.MaxRating, w.Rating)
	case w.Count < 0:
		return fmt.Errorf("there cannot be %d puzzles", w.Count)
	case !slices.Contains([]string{"", physical.White.String(), physical.Black.String()}, w.Side):
		return fmt.Errorf("a side is white or black, not %.20q", w.Side)
	case w.Solver != textfile.Excerpt(w.Solver, maxNameLength):
		return fmt.Errorf("a solver's name is plain text of up to %d characters", maxNameLength)
	}
	return nil
}

// Start gives the board to a run of puzzles. The client, which may be nil, is told of it.
func Start(games *game.Manager, wish Wish, client *game.Session) error {
	return games.Do(func(t *game.Table) error { return begin(t, run{Wish: wish}, client) })
}

// StartList gives the board to some puzzles in their order, with their colours as they are. Each is for the solver who
// is named for its colour, and joins their own puzzles, which later come between those of the sets.
func StartList(games *game.Manager, list []puzzle.Puzzle, solvers [2]string, client *game.Session) error {
	r := run{Wish: Wish{Count: len(list)}, Solvers: &solvers}
	if len(list) == 0 {
		return errors.New("there are no positions to play")
	}
	for _, p := range list {
		if err := p.Check(); err != nil {
			return fmt.Errorf("puzzle %s: %w", p.ID, err)
		}
		r.Round = append(r.Round, entry{Puzzle: p})
	}
	return games.Do(func(t *game.Table) error { // whose lock keeps the book to one writer: a list needs no planning
		book, err := progress.Open(t.Home)
		if err == nil {
			err = begin(t, r, client)
		}
		if err != nil {
			return err
		}
		for i, p := range list {
			book.Solver(solvers[p.Solver()]).Adopt(p, 2*i)
		}
		return book.Save()
	})
}

func begin(t *game.Table, r run, client *game.Session) error {
	r.Wish.Theme = strings.TrimSpace(r.Wish.Theme)
	if err := r.Wish.Check(); err != nil {
		return err
	}
	if err := t.MayBegin(); err != nil {
		return err
	}
	r.Side = seat(&t.Game, r.Wish.Side)
	if err := r.chooseNext(t); err != nil {
		return err
	}
	return r.pose(t, client)
}

// seat returns the side that is named, or else the one at which the person sits: where they have just played by hand,
// or at White's usual place.
func seat(g *game.Game, named string) physical.Colour {
	byHand := slices.Index(g.Players[:], player.Hand)
	switch {
	case named == physical.White.String():
		return physical.White
	case named == physical.Black.String():
		return physical.Black
	case byHand >= 0 && !g.Both(player.Hand):
		return physical.Colour(byHand)
	case g.Turned:
		return physical.Black
	}
	return physical.White
}

// ShowSolution has the gantry play the rest of the puzzle, which counts as failed.
func ShowSolution(games *game.Manager) error {
	return withPuzzle(games, func(t *game.Table, r run) error {
		r.score(t, false)
		r.Stage, r.Helped, r.Wrong = showing, true, ""
		r.store(t)
		t.Save()
		return nil
	})
}

// Skip goes on to the next puzzle, and counts nothing.
func Skip(games *game.Manager) error {
	return withPuzzle(games, func(t *game.Table, r run) error { return r.advance(t, true) })
}

// Stop ends the run, and leaves the pieces where they are heading.
func Stop(games *game.Manager) error {
	return games.Do(func(t *game.Table) error {
		if t.Game.Mode != Name || t.Game.Result.Over() {
			return errNoPuzzle
		}
		runOf(&t.Game).end(t, nil)
		return nil
	})
}

// withPuzzle calls a function that may move the gantry, if the board is free to and a puzzle is being solved.
func withPuzzle(games *game.Manager, do func(*game.Table, run) error) error {
	return games.Do(func(t *game.Table) error {
		r := runOf(&t.Game)
		if r.Stage != solving || t.Game.Result.Over() {
			return errNoPuzzle
		}
		if err := t.MayBegin(); err != nil {
			return err
		}
		return do(t, r)
	})
}
