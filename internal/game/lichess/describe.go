package lichess

import (
	"fmt"
	"strings"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/words"
)

// Notes returns what a person should know of the account and the request under way, a sentence each.
func (s Status) Notes() (notes []string) {
	if s.Doing != "" {
		notes = append(notes, s.Doing)
	}
	link := s.Link
	if link == nil && s.Lobby != nil && (!s.hasGame || s.Doing != "") {
		link = &s.Lobby.Link
	}
	if link != nil && link.Err != nil {
		notes = append(notes, words.Link(link.State, link.Err.Error()))
	}
	if s.Lobby != nil && s.Doing != "" {
		for _, g := range s.Lobby.Games {
			if g.Unplayable != nil {
				notes = append(notes, fmt.Sprintf("your game against %s is passed over, as %v", g.Opponent.Name, g.Unplayable))
			}
		}
	}
	if s.Outcome != nil {
		notes = append(notes, s.Outcome.Error())
	}
	return notes
}

// Entry is a game or a challenge, in words.
type Entry struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"` // of the request that takes it up; empty if none can
	Ours    bool   `json:"ours"` // it is a challenge from the account
	Rematch bool   `json:"rematch"`
	Running bool   `json:"running"` // it is a game with a running clock
	Text    string `json:"text"`
}

// Entries lists the challenges, and then the games.
func Entries(s online.LobbyState) (entries []Entry) {
	for _, c := range s.Incoming {
		verb := "challenges you"
		if c.Rematch {
			verb = "offers a rematch"
		}
		entry := Entry{ID: c.ID, Kind: Accept, Rematch: c.Rematch, Text: fmt.Sprintf("%s %s: %s", name(c.From), verb, terms(c.Terms))}
		entries = append(entries, entry.unless(c.Unplayable))
	}
	for _, c := range s.Outgoing {
		entries = append(entries, Entry{ID: c.ID, Ours: true, Text: fmt.Sprintf("You have challenged %s: %s", name(c.To), terms(c.Terms))})
	}
	for _, g := range s.Games {
		text := fmt.Sprintf("You play %v against %s: %s", g.Colour, name(g.Opponent), g.Speed)
		entries = append(entries, Entry{ID: g.ID, Kind: Join, Running: !g.Correspondence(), Text: text}.unless(g.Unplayable))
	}
	return entries
}

func (e Entry) unless(unplayable error) Entry {
	if unplayable != nil {
		return Entry{ID: e.ID, Text: fmt.Sprintf("%s, but %v", e.Text, unplayable)}
	}
	return e
}

func name(p api.Player) string {
	if p.Rating > 0 {
		return strings.TrimSpace(fmt.Sprintf("%s %s (%d)", p.Title, p.Name, p.Rating))
	}
	return strings.TrimSpace(p.Title + " " + p.Name)
}

func terms(t api.Terms) string {
	text := "no clock"
	if t.RealTime() {
		text = fmt.Sprintf("%g+%g", t.Time.Minutes(), t.Increment.Seconds())
	} else if t.Days > 0 {
		text = words.Count(t.Days, "day") + " a move"
	}
	if t.Rated {
		text += ", rated"
	}
	if t.From != nil {
		text += ", from a position"
	}
	return text
}
