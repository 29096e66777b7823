package view

import (
	"fmt"
	"net/http"
	"slices"

	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

// sensorState is what is felt, and what a person is doing by hand. Its squares are the game's.
type sensorState struct {
	Simulated  bool        `json:"simulated"`
	Summary    string      `json:"summary"`
	Filled     []string    `json:"filled"`     // the squares on which a piece is felt
	Unknown    []string    `json:"unknown"`    // the squares that are masked or unread
	Wrong      []point     `json:"wrong"`      // the squares and slots that differ from the record
	Prompt     string      `json:"prompt"`     // what a person who is moving pieces should know
	Confirm    string      `json:"confirm"`    // the notation of a move that waits for it
	Candidates []candidate `json:"candidates"` // a move that was not seen may be any of these
	Promotion  string      `json:"promotion"`  // the piece of the next one, while a pawn can promote by hand
}

type candidate struct {
	Move     string `json:"move"`
	Notation string `json:"notation"`
}

func (v *View) describeSensors(s game.Status) *sensorState {
	felt, position := s.Board.Felt, s.Game.Moves.Position()
	if felt == nil {
		return nil
	}
	described := &sensorState{
		Simulated: felt.Simulated, Summary: v.sensorSummary(s), Filled: []string{}, Unknown: []string{},
		Wrong: each(felt.Wrong, pointOf), Prompt: prompt(s.Hand),
		Candidates: each(s.Hand.Candidates, func(m rules.Move) candidate { return candidate{m.String(), position.SAN(m)} }),
	}
	for square := range physical.Squares {
		if cell := felt.Reading.Squares[s.Game.Square(square)]; cell.Filled() {
			described.Filled = append(described.Filled, square.String())
		} else if cell == sense.Unknown {
			described.Unknown = append(described.Unknown, square.String())
		}
	}
	if s.Hand.Confirm {
		described.Confirm = position.SAN(*s.Hand.Pending)
	}
	if mayPromoteByHand(&s.Game) {
		described.Promotion = v.Games.NextPromotion().String()
	}
	return described
}

func (v *View) sensorSummary(s game.Status) string {
	const maxNamed = 6
	switch felt := s.Board.Felt; {
	case felt.Problem != "":
		return sentence(felt.Problem)
	case len(felt.Wrong) > maxNamed:
		return fmt.Sprint(len(felt.Wrong), " places differ from the record.")
	case len(felt.Wrong) > 0:
		return "Not as recorded: " + words.Page(v.Config.Machine).Places(felt.Wrong) + "."
	case len(s.Board.Asks) > 0:
		return "They wait for what is asked."
	case s.Board.Motion != nil && s.Board.Motion.Magnet, s.Board.Fault.MagnetOn:
		return "They are not heeded while the magnet is on."
	case len(s.Board.Unsure) > 0:
		return "Every piece is felt where it should be. They cannot tell what stands at a question mark, so the gantry allows for it."
	}
	return "Every piece is felt where it should be."
}

func prompt(h game.Hand) string {
	switch {
	case h.Illegal != nil && h.Illegal.Move != nil && (h.Illegal.PutBack || len(h.Illegal.Squares) != 2): // it starts with a move, which takes no capital
		return words.Hand(h) + "."
	case h.Confirm:
		return "Is this your move?"
	}
	return sentence(words.Hand(h))
}

func mayPromoteByHand(g *game.Game) bool {
	promotes := func(m rules.Move) bool { return m.Promotion != physical.Unknown }
	return (g.ToMove().IsPerson() || g.ToMove() == player.GUI) && !g.Result.Over() && slices.ContainsFunc(g.Moves.Position().Moves(), promotes)
}

func (v *View) downloadSensorLog(w http.ResponseWriter, _ *http.Request) {
	log, err := v.Games.SensorLog()
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	download(w, "lodestone-sensors.log", []byte(log))
}
