package puzzle

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// readGames reads each game that starts from a set-up position as a puzzle, with its main line as the solution.
func (r *reading) readGames(text io.Reader) error {
	games := pgn.NewReader(text)
	for !r.hopeless() {
		game, err := games.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		p, defect := fromGame(game)
		if err := r.take(p, defect, "game", game.Number); err != nil {
			return err
		}
	}
	return nil
}

func fromGame(game *pgn.Game) (p Puzzle, err error) {
	switch {
	case game.Err != nil:
		return p, cmp.Or(errors.Unwrap(game.Err), game.Err) // without its own "game 3"
	case game.Start.Same(rules.Start()):
		return p, errors.New("it is a whole game, and a puzzle needs a FEN tag")
	case slices.Contains(game.Moves, pgn.NullMove):
		return p, errors.New("it has a null move")
	}
	tags := game.Tags
	p = Puzzle{ID: tags["PuzzleId"], Start: game.Start, Line: game.Moves, Themes: parseThemes(cmp.Or(tags["PuzzleThemes"], tags["Themes"]))}
	if rating := cmp.Or(tags["PuzzleRating"], tags["Rating"]); rating != "" && rating != "?" {
		if p.Rating, err = parseRating(rating); err != nil {
			return p, err
		}
	}
	if plies := len(p.Line); plies > 0 && plies%2 == 0 {
		// Books start with the solver's move, and may end with the opponent's. Lichess does the reverse.
		secondWins := map[physical.Colour]string{physical.White: "0-1", physical.Black: "1-0"}[p.Start.Turn()]
		if p.Lead = p.ID != "" || tags["Result"] == secondWins || p.End().Mated(); !p.Lead {
			p.Line = p.Line[:plies-1]
		}
	}
	return p, p.checkShape()
}
