package view

import (
	"slices"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/physical"
)

// beliefState is what the board does not know, and what it asks a person to see to.
type beliefState struct {
	Unsure []unsure `json:"unsure"` // pieces is right everywhere else
	Asks   []ask    `json:"asks"`
}

type unsure struct {
	At  point   `json:"at"`
	MM  float64 `json:"mm"`
	May string  `json:"may"` // FEN letters, and a dot for nothing
}

type ask struct {
	At    point  `json:"at"`
	Piece string `json:"piece"` // empty for a place that must be cleared
}

func describeBelief(m *physical.Machine, s game.Status) beliefState {
	return beliefState{
		Unsure: each(s.Board.Unsure, func(u board.Unsure) unsure { return unsure{pointOf(u.At), u.MM, u.May.String()} }),
		Asks:   each(slices.Concat(s.Board.Asks, s.HandAsks(m)), func(p physical.Placed) ask { return ask{pointOf(p.At), p.Piece.String()} }),
	}
}
