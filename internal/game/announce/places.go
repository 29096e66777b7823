package announce

// How pieces are asked for, in few enough words to remember.

import (
	"fmt"
	"slices"

	"lodestone/internal/board/sense"
	"lodestone/internal/game"
	"lodestone/physical"
)

// maxNamed is how many places are asked for at once, where the sensors will tell when to ask for the next.
const maxNamed = 4

// places words instructions for one board at one moment.
type places struct {
	*physical.Machine
	game.Status
}

// ask makes an instruction, with all that it is about in its fields.
func (p places) ask(text string, asks []physical.Placed) Announcement {
	a := Announcement{Kind: Ask, Text: text, Squares: []string{}, Wants: map[string]string{}}
	for _, ask := range asks {
		if square, ok := p.SquareUnder(ask.At); ok {
			a.Squares, a.Wants[square.String()] = append(a.Squares, square.String()), ask.Piece.String()
		} else if slot, ok := p.SlotUnder(ask.At); ok {
			a.Wants[fmt.Sprint("slot ", slot+1)] = ask.Piece.String()
		}
	}
	return a
}

// name says where a point is. Few boards have numbers on their slots, so those are also counted out from a square.
func (p places) name(at physical.Point) string {
	nearest, centred := p.SquareUnder(at)
	square := p.Game.Square(nearest)
	slot, isSlot := p.SlotUnder(at)
	switch {
	case centred:
		return square.String()
	case !isSlot:
		return fmt.Sprint("the spot near ", square)
	case slices.ContainsFunc(p.Slots, func(other physical.Point) bool {
		return !other.Same(at) && other.Distance(other.NearestBetween(at, p.Centre(nearest))) < p.SquareMM/4
	}):
		return fmt.Sprintf("slot %d, further out beside %v", slot+1, square)
	}
	return fmt.Sprintf("slot %d, beside %v", slot+1, square)
}

func (p places) felt(at physical.Point) sense.Cell {
	if place, ok := p.PlaceUnder(at); ok && p.Board.Felt != nil {
		return p.Board.Felt.Reading.Place(place)
	}
	return sense.Unknown
}

func (p places) handover(h physical.Handover) string {
	switch physical.OffTable {
	case h.From:
		return fmt.Sprintf("put a %s on %s", h.Piece.Name(), p.name(h.To))
	case h.To:
		return fmt.Sprintf("take the %s on %s off the table", h.Piece.Name(), p.name(h.From))
	}
	return fmt.Sprintf("move the %s from %s to %s", h.Piece.Name(), p.name(h.From), p.name(h.To))
}

// request asks for some things to be done, and then for some places to hold what they must.
func (p places) request(clauses []string, asks []physical.Placed) string {
	var empty, filled []physical.Placed
	for _, ask := range asks {
		if ask.Piece == physical.NoPiece {
			empty = append(empty, ask)
		} else {
			filled = append(filled, ask)
		}
	}
	unfelt := func(ask physical.Placed) bool { return p.felt(ask.At) == sense.Unknown }
	if len(empty) > maxNamed && !slices.ContainsFunc(empty, unfelt) {
		clauses = append(clauses, fmt.Sprintf("clear %s places, starting with %s", number(len(empty)), list(p.names(empty[:maxNamed-1]))))
	} else if len(empty) > 0 {
		clauses = append(clauses, "clear "+list(p.names(empty)))
	}
	var afterwards string
	switch {
	case len(filled) == 0:
	case len(filled) > 2 && !slices.ContainsFunc(filled, p.awayFromHome):
		clauses = append(clauses, "put back "+countPieces(filled)+", as at the start of a game")
	case len(filled) > maxNamed && !slices.ContainsFunc(filled, unfelt):
		clauses, afterwards = append(clauses, "put back "+countPieces(filled)), "First, "+p.pieces(filled[:maxNamed-1])+"."
	default:
		clauses = append(clauses, "put "+p.pieces(filled))
	}
	if len(clauses) == 0 {
		return ""
	}
	there := slices.DeleteFunc(filled, func(ask physical.Placed) bool { return !p.felt(ask.At).Filled() })
	if len(there) > maxNamed {
		there = there[:maxNamed]
	}
	var lift string
	if len(there) > 0 {
		lift = "Lift what is on " + list(p.names(there)) + " first, even if it is right."
	}
	return join([]string{sentence("please " + listClauses(clauses)), afterwards, lift})
}

// awayFromHome reports whether the start position does not tell a person where a piece goes.
func (p places) awayFromHome(ask physical.Placed) bool {
	square, ok := p.SquareUnder(ask.At)
	return !ok || !p.Game.Moves.Position().Placement().IsStart() || physical.StartPlacement()[p.Game.Square(square)] != ask.Piece
}

func (p places) names(asks []physical.Placed) []string {
	names := make([]string, len(asks))
	for i, ask := range asks {
		names[i] = p.name(ask.At)
	}
	return names
}

// pieces says "white pawns on a2 and b2, and a black king on e8".
func (p places) pieces(asks []physical.Placed) string {
	var groups []string
	for rest := slices.Clone(asks); len(rest) > 0; {
		piece := rest[0].Piece
		alike := slices.DeleteFunc(slices.Clone(rest), func(ask physical.Placed) bool { return ask.Piece != piece })
		rest = slices.DeleteFunc(rest, func(ask physical.Placed) bool { return ask.Piece == piece })
		name := "a " + piece.Name()
		if len(alike) > 1 {
			name = piece.Name() + "s"
		}
		groups = append(groups, name+" on "+list(p.names(alike)))
	}
	return listClauses(groups)
}

// countPieces says "five black pieces", or "two white and three black pieces".
func countPieces(asks []physical.Placed) string {
	var counts [2]int
	for _, ask := range asks {
		counts[ask.Piece.Colour()]++
	}
	var parts []string
	for colour, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprint(number(count), " ", physical.Colour(colour)))
		}
	}
	return list(parts) + " pieces"
}
