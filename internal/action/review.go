package action

import (
	"strings"

	"lodestone/internal/chess/opening"
	"lodestone/internal/chess/pgn"
	"lodestone/internal/engine/review"
	"lodestone/internal/game/modes/coach"
	"lodestone/physical"
)

// A review runs in the background, and moves nothing.
var (
	// StartReview takes an empty body for the last game that was played.
	StartReview = query("review/start", LargeBody, startReview)
	ReadReview  = query("review/read", 0, readReview)
	// PlayMistakes waits for the review, and then has the gantry set each mistake up as a puzzle.
	PlayMistakes = command("review/mistakes", 0, playMistakes)
)

// ReviewID names a review.
type ReviewID struct {
	ID int `json:"id"`
}

// MistakesBody names a review, and a player of its game.
type MistakesBody struct {
	ReviewID
	coach.Whose
}

// ReviewProgress is how far a review has come.
type ReviewProgress struct {
	Percent int           `json:"percent"`
	Report  *ReviewReport `json:"report"` // nil until it has ended
}

// ReviewReport is a finished review.
type ReviewReport struct {
	Players string         `json:"players"`
	Opening string         `json:"opening"`
	Engine  string         `json:"engine"`
	Sides   []ReviewedSide `json:"sides"`   // those that have moved
	Chances []float64      `json:"chances"` // White's, in percent, in each position from the first
	Moves   []ReviewedMove `json:"moves"`
	PGN     string         `json:"pgn"` // annotated
}

// ReviewedSide is how one side has played.
type ReviewedSide struct {
	Side    string `json:"side"`
	Summary string `json:"summary"`
	Again   bool   `json:"again"` // it is a person's, with mistakes to play again
}

// ReviewedMove is one move, judged.
type ReviewedMove struct {
	Name       string `json:"name"`      // as in 3... Nf6
	FEN        string `json:"fen"`       // before it
	Played     string `json:"played"`    // as in g8f6
	Score      string `json:"score"`     // after it, for White
	Judgement  string `json:"judgement"` // empty for a sound move
	Better     string `json:"better"`    // as in d8e7
	BetterName string `json:"betterName"`
}

func startReview(c Call, b PGNBody) (ReviewID, error) {
	var g *pgn.Game
	var err error
	if b.PGN == "" && b.File == nil {
		g, err = coach.KeptGame(c.Games, b.Kept)
	} else if g, err = b.chosen(); err == nil {
		err = g.Err
	}
	if err != nil {
		return ReviewID{}, err
	}
	r, err := coach.StartReview(c.Games, g)
	if err != nil {
		return ReviewID{}, err
	}
	return ReviewID{r.ID}, nil
}

func readReview(c Call, b ReviewID) (progress ReviewProgress, err error) {
	r, err := coach.FindReview(c.Games, b.ID)
	if err != nil {
		return progress, err
	}
	var result *review.Review
	if progress.Percent, result, err = r.Progress(); result != nil {
		progress.Report, err = report(result, r.Game)
	}
	return progress, err
}

func playMistakes(c Call, b MistakesBody) error {
	r, err := coach.FindReview(c.Games, b.ID)
	if err != nil {
		return err
	}
	return coach.PlayMistakes(c, c.Games, r, b.Whose, c.session())
}

func report(r *review.Review, g *pgn.Game) (*ReviewReport, error) {
	var text strings.Builder
	if err := r.WritePGN(&text, g.Tags); err != nil {
		return nil, err
	}
	named, _ := opening.Of(r.Game)
	report := &ReviewReport{Players: listed(g).Players, Opening: named.Name, Engine: r.Engine, Chances: r.Chances(), PGN: text.String()}
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		if s := r.Summary(side); s.Moves > 0 {
			again := len(r.Mistakes(side)) > 0 && coach.Whose{}.Includes(g, side)
			report.Sides = append(report.Sides, ReviewedSide{side.String(), s.String(), again})
		}
	}
	for _, m := range r.Moves {
		_, score := m.ForWhite()
		move := ReviewedMove{
			Name: m.Name(), FEN: m.From().FEN(), Played: m.Game.Last().String(), Score: score.String(),
			Judgement: m.Judgement.String(), BetterName: m.BetterName(),
		}
		if len(m.Better) > 0 {
			move.Better = m.Better[0].String()
		}
		report.Moves = append(report.Moves, move)
	}
	return report, nil
}
