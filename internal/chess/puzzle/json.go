package puzzle

import (
	"encoding/json"
	"fmt"

	"lodestone/internal/chess/rules"
)

// stored is a puzzle in JSON. A solver's progress holds these, so the fields must keep their meaning.
type stored struct {
	ID     string   `json:"id"`
	FEN    string   `json:"fen"`
	Lead   bool     `json:"lead,omitempty"`
	Line   string   `json:"line"`
	Also   string   `json:"also,omitempty"`
	Rating int      `json:"rating,omitempty"`
	Themes []string `json:"themes,omitempty"`
	Note   string   `json:"note,omitempty"`
}

// MarshalJSON writes the position as a FEN, and the moves as UCI does.
func (p Puzzle) MarshalJSON() ([]byte, error) {
	return json.Marshal(stored{p.ID, p.Start.FEN(), p.Lead, rules.UCI(p.Line), rules.UCI(p.Also), p.Rating, p.Themes, p.Note})
}

// UnmarshalJSON accepts only a puzzle that passes Check.
func (p *Puzzle) UnmarshalJSON(text []byte) error {
	var s stored
	if err := json.Unmarshal(text, &s); err != nil {
		return err
	}
	read := Puzzle{ID: s.ID, Lead: s.Lead, Rating: s.Rating, Themes: s.Themes, Note: s.Note}
	if err := read.parse(s.FEN, s.Line, s.Also); err != nil {
		return fmt.Errorf("puzzle %.20s: %w", s.ID, err)
	}
	*p = read
	return nil
}
