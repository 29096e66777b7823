package rules

import "github.com/corentings/chess/v2/opening"

// NamedLine is an opening.
type NamedLine struct {
	Code, Name string
	Moves      string // from the start position, as UCI writes them
}

// NamedLines lists, in no order, the openings that the library carries: Lichess's, which are in the public domain.
// It is slow, and not for two goroutines at once.
func NamedLines() (lines []NamedLine) {
	for _, o := range opening.NewBookECO().Possible(nil) {
		lines = append(lines, NamedLine{o.Code(), o.Title(), o.PGN()})
	}
	return lines
}
