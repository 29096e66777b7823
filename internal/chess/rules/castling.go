package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lodestone/physical"
)

type castle struct {
	letter, fileLetter rune // in a FEN, and in one that names the rook's file
	colour             physical.Colour
	king, rook, kingTo physical.Square
}

// castles is in the order of a FEN, which is also the order of the library's flags.
var castles = [...]castle{
	{'K', 'H', physical.White, 4, 7, 6}, {'Q', 'A', physical.White, 4, 0, 2},
	{'k', 'h', physical.Black, 60, 63, 62}, {'q', 'a', physical.Black, 60, 56, 58},
}

var chess960Rank = regexp.MustCompile(`^[qbn]*r[qbn]*k[qbn]*r[qbn]*$`)

func (p Position) standsReady(c castle) bool {
	return p.placement[c.king] == physical.NewPiece(c.colour, physical.King) &&
		p.placement[c.rook] == physical.NewPiece(c.colour, physical.Rook)
}

// Resolve turns castling that is written as the king taking its own rook, e1h1, into e1g1. It returns any other move
// as it is, and does not ask whether either is legal.
func (p Position) Resolve(m Move) Move {
	for _, c := range castles {
		if m == (Move{From: c.king, To: c.rook}) && p.standsReady(c) {
			m.To = c.kingTo
		}
	}
	return m
}

// parseCastling returns the rights that it drops because their king or rook has moved, as editors often leave them.
func (p *Position) parseCastling(field string) (dropped string, err error) {
	if strings.Trim(field, "KQkq-ABCDEFGHabcdefgh") != "" || len(field) > 2*len(castles) {
		return "", fmt.Errorf("the castling rights %.20q are not among KQkq", field)
	}
	for _, letter := range strings.ReplaceAll(field, "-", "") {
		i := slices.IndexFunc(castles[:], func(c castle) bool { return letter == c.letter || letter == c.fileLetter })
		switch {
		case i >= 0 && p.standsReady(castles[i]):
			p.castling |= 1 << i
		case i < 0 || letter == castles[i].fileLetter && p.isShuffled(castles[i]):
			return "", fmt.Errorf("the castling rights %q are Chess960's, and Chess960 is not supported", field)
		case p.isChess960Start():
			return "", fmt.Errorf("with the rights %q this position has the castling of Chess960, which is not supported", field)
		case !strings.ContainsRune(dropped, letter):
			dropped += string(letter)
		}
	}
	return dropped, nil
}

// isShuffled reports whether a right would be a real one in Chess960: the rook is there, and the king on its rank.
func (p Position) isShuffled(c castle) bool {
	return p.King(c.colour).Rank() == c.king.Rank() && p.placement[c.rook] == physical.NewPiece(c.colour, physical.Rook)
}

// CastlesAsInChess960 reports whether any of a FEN's rights has a rook to castle with, though not on the standard
// squares. ParseFEN drops such a right, where a program that knows Chess960 would keep it.
func (p Position) CastlesAsInChess960(rights string) bool {
	return slices.ContainsFunc(castles[:], func(c castle) bool {
		king := p.King(c.colour)
		if !strings.ContainsRune(rights, c.letter) || p.standsReady(c) || king.Rank() != c.king.Rank() {
			return false
		}
		return slices.Contains(p.placement[min(king, c.rook):max(king, c.rook)+1], physical.NewPiece(c.colour, physical.Rook))
	})
}

// isChess960Start reports whether both armies stand at home in the same order, with each king between its rooks.
func (p Position) isChess960Start() bool {
	black, _, _ := strings.Cut(p.placement.String(), "/")
	return chess960Rank.MatchString(black) && p.placement.String() == black+"/pppppppp/8/8/8/8/PPPPPPPP/"+strings.ToUpper(black)
}

func (p Position) isCastling(m Move) bool {
	return p.placement[m.From].Kind() == physical.King && (m.To == m.From+2 || m.From == m.To+2)
}
