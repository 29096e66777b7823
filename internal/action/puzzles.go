package action

import (
	"slices"

	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/puzzles/progress"
	"lodestone/internal/game/modes/puzzles/stock"
)

// The actions of puzzles. A move is entered as in any game.
var (
	StartPuzzles = command("puzzles/start", 0, func(c Call, wish puzzles.Wish) error { return puzzles.Start(c.Games, wish, c.session()) })
	ShowSolution = button("puzzles/solution", 0, func(c Call) error { return puzzles.ShowSolution(c.Games) })
	SkipPuzzle   = button("puzzles/skip", 0, func(c Call) error { return puzzles.Skip(c.Games) })
	StopPuzzles  = button("puzzles/stop", 0, func(c Call) error { return puzzles.Stop(c.Games) })
	// ListPuzzleChoices moves nothing.
	ListPuzzleChoices = query("puzzles/choices", 0, listPuzzleChoices)
)

// PuzzleChoices is what a wish for puzzles may name.
type PuzzleChoices struct {
	Sets    []PuzzleSet    `json:"sets"`
	Ratings map[string]int `json:"ratings"` // by the solver's name
}

// PuzzleSet is a set of puzzles.
type PuzzleSet struct {
	Name   string   `json:"name"`
	Title  string   `json:"title"`
	Count  int      `json:"count"`
	Themes []string `json:"themes"`
}

func listPuzzleChoices(c Call, _ None) (choices PuzzleChoices, err error) {
	book, err := progress.Open(c.Home)
	if err != nil {
		return choices, err
	}
	choices.Ratings = map[string]int{"": book.Solver("").Points()}
	for name := range book.Solvers {
		choices.Ratings[name] = book.Solver(name).Points()
	}
	for _, set := range stock.In(c.Home).Sets() {
		themes := append([]string{}, set.Themes...)
		slices.Sort(themes)
		choices.Sets = append(choices.Sets, PuzzleSet{set.Name, set.Title(), set.Good, themes})
	}
	return choices, nil
}
