package api

import (
	"cmp"
	"fmt"
	"strings"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// startOf returns a game's first position, or an UnplayableError. The FEN is checked as well as the variant's key,
// because a game "from a position" may carry Chess960's castling.
func startOf(variant, fen text) (rules.Position, error) {
	if variant != "" && variant != "standard" && variant != "fromPosition" {
		return rules.Position{}, &UnplayableError{DeclineStandard, fmt.Sprintf("it is %s, and the board plays only standard chess", variant)}
	}
	if fen == "" || fen == "startpos" {
		return rules.Start(), nil
	}
	start, err := rules.ParseFEN(string(fen))
	if err != nil {
		return start, &UnplayableError{DeclineStandard, err.Error()}
	}
	if fields := strings.Fields(string(fen)); len(fields) > 2 && start.CastlesAsInChess960(fields[2]) {
		return start, &UnplayableError{DeclineStandard, "its position has the castling of Chess960"}
	}
	return start, nil
}

// checkPlayable is startOf for a game that the account would play. Compatible is the server's own verdict, if it gave one.
func checkPlayable(variant, fen, speed text, compatible *bool) (rules.Position, error) {
	start, err := startOf(variant, fen)
	if err == nil && (speed == "bullet" || speed == "ultraBullet" || compatible != nil && !*compatible) {
		err = &UnplayableError{DeclineTooFast, fmt.Sprintf("Lichess does not allow this %s game on a board, as it is too fast", speed)}
	}
	return start, err
}

func colourOf(name text) physical.Colour {
	if name == "black" {
		return physical.Black
	}
	return physical.White
}

// Player is one side of a game.
type Player struct {
	ID, Name, Title string
	Rating          int
	Level           int // of the Lichess computer; 0 for a person
}

// wirePlayer covers every shape in which the server sends a player.
type wirePlayer struct {
	ID, Name, Username, Title text
	Rating, AI, AILevel       int
	User                      *wirePlayer
}

func (w wirePlayer) player() Player {
	if w.User != nil {
		w.ID, w.Name, w.Title = w.User.ID, w.User.Name, w.User.Title
	}
	p := Player{ID: string(w.ID), Name: string(cmp.Or(w.Name, w.Username, "Anonymous")), Title: string(w.Title), Rating: w.Rating}
	if p.Level = max(w.AI, w.AILevel); p.Level > 0 {
		p.Name = fmt.Sprint("Lichess computer, level ", p.Level)
	}
	return p
}

// Status is the server's word for how a game stands. One that is not listed here also ends a game.
type Status string

// The usual statuses.
const (
	Created   Status = "created"
	Started   Status = "started"
	Aborted   Status = "aborted"
	NoStart   Status = "noStart" // a first move was not made in time
	Mate      Status = "mate"
	Resigned  Status = "resign"
	Stalemate Status = "stalemate"
	Left      Status = "timeout" // a player left
	Drawn     Status = "draw"
	OutOfTime Status = "outoftime"
)

// Outcome is a game's status and its result.
type Outcome struct {
	Status Status
	Result string // as PGN has it: "1-0", "0-1", "1/2-1/2", or "*" for a game that goes on or was void
}

// Over reports whether the game has ended.
func (o Outcome) Over() bool { return o.Status != "" && o.Status != Created && o.Status != Started }

func outcomeOf(status, winner text) Outcome {
	o := Outcome{Status(status), "*"}
	switch {
	case winner == "white":
		o.Result = "1-0"
	case winner == "black":
		o.Result = "0-1"
	case o.Status == Drawn, o.Status == Stalemate, o.Status == OutOfTime, o.Status == Left, status == "insufficientMaterialClaim":
		o.Result = "1/2-1/2"
	}
	return o
}
