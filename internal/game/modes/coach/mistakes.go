package coach

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/puzzle"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/physical"
)

// Whose says whose mistakes are played again. The zero value is those of every person in the game.
type Whose struct {
	Side   string `json:"side"`   // white, black or empty
	Solver string `json:"solver"` // whose puzzles they join; by default the name that the player had at this board
}

var colourTags = [2]string{physical.White: "White", physical.Black: "Black"}

// Includes reports whether a side of a game is meant. A kept game marks those who played at this board as human, and
// leaves an opponent on Lichess unmarked.
func (w Whose) Includes(g *pgn.Game, side physical.Colour) bool {
	if w.Side != "" {
		return w.Side == side.String()
	}
	own, other := g.Tags[colourTags[side]+"Type"], g.Tags[colourTags[side.Other()]+"Type"]
	return own == "human" || own != "program" && other != "human"
}

func (w Whose) solver(g *pgn.Game, side physical.Colour) string {
	name := g.Tags[colourTags[side]]
	if w.Solver != "" || g.Tags["Site"] != "Lodestone" || g.Tags[colourTags[side]+"Type"] != "human" || name == "Player" {
		return w.Solver
	}
	return name
}

// PlayLastMistakes reviews the last game, and plays the mistakes of its people again. It blocks until that has begun.
func PlayLastMistakes(ctx context.Context, games *game.Manager) error {
	g, err := KeptGame(games, 0)
	if err != nil {
		return err
	}
	r, err := StartReview(games, g)
	if err != nil {
		return err
	}
	return PlayMistakes(ctx, games, r, Whose{}, nil)
}

// PlayMistakes waits for a review, adds its mistakes and blunders to their players' puzzles, and gives them the board.
// The client, which may be nil, is told of the puzzles.
func PlayMistakes(ctx context.Context, games *game.Manager, r *Review, whose Whose, client *game.Session) error {
	if err := (puzzles.Wish{Side: whose.Side, Solver: whose.Solver}).Check(); err != nil {
		return err
	}
	var analyst *engine.Analyst
	var asked game.Game
	games.View(func(t *game.Table) { analyst, asked = engine.OpenAnalyst(t.Home, t.Config.Engine), t.Game })
	defer analyst.Close()
	result, err := r.Wait(ctx)
	if err != nil {
		return err
	}
	var all []puzzle.Puzzle
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		if !whose.Includes(r.Game, side) {
			continue
		}
		for _, m := range result.Mistakes(side) {
			p, err := m.Puzzle(ctx, analyst)
			if err != nil {
				return err
			}
			all = append(all, p)
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("the review finds no mistake or blunder of %s's to play again", cmp.Or(whose.Side, "a person"))
	}
	if now, _, _ := games.Status(); now.Ply > 0 && !now.Game.Result.Over() && now.Game.Number != asked.Number {
		return errors.New("another game has begun meanwhile, and keeps the board")
	}
	return puzzles.StartList(games, all, [2]string{whose.solver(r.Game, physical.White), whose.solver(r.Game, physical.Black)}, client)
}
