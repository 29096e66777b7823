package remote

import (
	"encoding/json"
	"fmt"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/physical"
)

// savedOnline is what it takes to rejoin a game.
type savedOnline struct {
	ID      string `json:"id"`
	Account string `json:"account"`
	Address string `json:"address"`
	Black   bool   `json:"black,omitempty"`
	Rated   bool   `json:"rated,omitempty"`
	Ratings [2]int `json:"ratings,omitzero"`
	Unsent  bool   `json:"unsent,omitempty"`
}

// Save keeps nothing of a game that is sought or watched, since a restart ends those.
func (*Mode) Save(g *game.Game) any {
	o := Of(g)
	if o.Mode != Played {
		return nil
	}
	return savedOnline{o.ID, o.Account, o.Address, o.Colour == physical.Black, o.Rated, o.Ratings, o.Unsent}
}

// Restore implements game.Mode. Rejoin then opens the match.
func (*Mode) Restore(g *game.Game, text json.RawMessage) error {
	var s savedOnline
	if json.Unmarshal(text, &s) != nil || s.ID == "" {
		return game.ErrLapsed
	}
	o := Online{Mode: Played, ID: s.ID, Account: s.Account, Address: s.Address, Rated: s.Rated, Ratings: s.Ratings, Unsent: s.Unsent}
	if s.Black {
		o.Colour = physical.Black
	}
	g.State, g.Clock.Held = o, false
	return nil
}

// SavedInPlay reports whether a saved game is in the middle of play on Lichess.
func SavedInPlay(path string) bool {
	g, err := game.ReadSaved(path, local.Mode{}, &Mode{})
	return err == nil && Playing(&g)
}

// tags returns those that a game on Lichess adds or replaces.
func (o Online) tags() (tags []pgn.Tag) {
	if o.Mode != Played {
		return nil
	}
	event := "Casual game on Lichess"
	if o.Rated {
		event = "Rated game on Lichess"
	}
	tags = []pgn.Tag{{Name: "Event", Value: event}, {Name: "Site", Value: o.Address}}
	for side, name := range []string{physical.White: "WhiteElo", physical.Black: "BlackElo"} {
		if o.Ratings[side] > 0 {
			tags = append(tags, pgn.Tag{Name: name, Value: fmt.Sprint(o.Ratings[side])})
		}
	}
	return tags
}
