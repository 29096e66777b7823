package puzzles

// What the page, the commands and other listeners are told.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles/stock"
)

// The kinds of event of a run, each with News. Its moves and its end are told as any game's are.
const (
	Posed  game.EventKind = "puzzle" // it is being set up
	Wrong  game.EventKind = "wrong"
	Solved game.EventKind = "solved"
	Shown  game.EventKind = "shown"  // the gantry has played the solution
	Passed game.EventKind = "passed" // it was skipped
)

// News is that of an event of a run.
type News struct {
	Line     string // for programs, as in "wrong e2e4"
	Sentence string // for people, to be shown or spoken
}

func (n News) String() string { return n.Line + "\n" + n.Sentence }

// Speech has the sentence said.
func (n News) Speech() game.Speech { return game.Speech{Text: n.Sentence} }

func (r run) publish(t *game.Table, kind game.EventKind, move rules.Move) {
	news := News{fmt.Sprint(kind, " ", r.Puzzle.ID), r.message()}
	switch kind {
	case Posed:
		news.Line += " " + r.Puzzle.Start.FEN()
	case Wrong:
		news.Line = fmt.Sprint(kind, " ", move)
	case Passed:
		news.Sentence = "Skipped."
	}
	t.Publish(game.Event{Kind: kind, Step: t.Game.Moves, Side: r.Puzzle.Solver(), News: news})
}

// Card is the State of a game of this mode: all that may be shown without giving the solution away.
type Card struct {
	Title   string `json:"title"`
	Message string `json:"message"`
	Mood    string `json:"mood"`    // "wrong", "solved" or empty
	Solving bool   `json:"solving"` // the solution may be asked for, or the puzzle skipped
	Rating  int    `json:"rating"`  // the solver's
	Change  int    `json:"change"`  // that this puzzle has made to it

	run run
}

func (r run) card() Card {
	card := Card{
		Title: fmt.Sprint("Puzzle ", len(r.Met)), Message: r.message(), Solving: r.Stage == solving, Rating: r.Rating, Change: r.Change, run: r,
	}
	if r.Wish.Count != 0 {
		card.Title += fmt.Sprint(" of ", r.Wish.Count)
	}
	if r.Set == stock.Builtin { // whose ratings are estimates
		card.Title += fmt.Sprint(", rated about ", (r.Puzzle.Rating+50)/100*100)
	} else if r.Puzzle.Rating != 0 {
		card.Title += fmt.Sprint(", rated ", r.Puzzle.Rating)
	}
	if r.Wrong != "" {
		card.Mood = "wrong"
	} else if r.Stage == finished && !r.Helped {
		card.Mood = "solved"
	}
	return card
}

func (r run) message() string {
	switch {
	case r.Wrong != "":
		return r.Wrong + " is not it. Try again."
	case r.Helped:
		return "The solution is " + r.solution() + "."
	case r.Stage == finished && r.Change > 0:
		return fmt.Sprintf("Well done. Your rating is %d.", r.Rating)
	case r.Stage == finished:
		return "That is it."
	case r.Puzzle.Note != "":
		return r.Puzzle.Note
	case r.Again:
		return fmt.Sprintf("You have missed this one before. Find the best move for %v.", r.Puzzle.Solver())
	}
	return fmt.Sprintf("Find the best move for %v.", r.Puzzle.Solver())
}

// solution returns the line in SAN, from the solver's first move.
func (r run) solution() string {
	var moves []string
	for ply, m := range r.Puzzle.Line {
		if ply > 0 || !r.Puzzle.Lead {
			moves = append(moves, r.Puzzle.At(ply).SAN(m))
		}
	}
	return strings.Join(moves, ", ")
}

// caption is empty where the page's own says it all.
func (r run) caption(g *game.Game, status board.Status) string {
	switch {
	case status.Arranging:
		return ""
	case r.Stage == showing, r.Helped:
		return "Showing the solution"
	case r.Stage == finished:
		return "Solved"
	case !r.solverToMove(g):
		return "The opponent moves"
	}
	return ""
}

// summary is the heading with which a run ends.
func (r run) summary(cause error) string {
	text := fmt.Sprintf("%d of %d right at the first try. Your rating is %d", r.Right, r.Tried, r.Rating)
	if cause != nil {
		return fmt.Sprintf("%v. %s", cause, text)
	}
	return text
}

// noneFound says why no puzzle is as wished, and what there is.
func (r run) noneFound(sets []stock.Set) error {
	var themes, ranges []string
	for _, set := range sets {
		if themes = append(themes, set.Themes...); set.Highest != 0 {
			ranges = append(ranges, fmt.Sprintf("%s: %d to %d", set.Title(), set.Lowest, set.Highest))
		}
	}
	slices.Sort(themes)
	themes = slices.Compact(themes)
	isWished := func(theme string) bool { return strings.EqualFold(theme, r.Wish.Theme) }
	switch {
	case r.Wish.Theme != "" && len(themes) == 0:
		return errors.New("these puzzles have no themes")
	case r.Wish.Theme != "" && !slices.ContainsFunc(themes, isWished):
		return fmt.Errorf("no puzzle has the theme %.40q. The themes are %s", r.Wish.Theme, strings.Join(themes, ", "))
	case r.Wish.Rating == 0 || len(ranges) == 0:
		return errors.New("no such puzzle can be set up with this board's pieces")
	}
	return fmt.Errorf("no such puzzle is rated within %d of %d (%s)", window, r.Wish.Rating, strings.Join(ranges, "; "))
}
