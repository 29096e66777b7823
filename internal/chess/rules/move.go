package rules

import (
	"errors"
	"strings"

	"lodestone/physical"
)

// Move is a move as UCI writes it. Castling is the king's move of two squares.
type Move struct {
	From, To  physical.Square
	Promotion physical.Kind // Unknown unless a pawn promotes
}

var errNotUCI = errors.New("it is not of the form e2e4 or e7e8q")

// ParseUCI reads a move such as "e2e4" or "e7e8q", in either case. It does not ask whether the move is legal.
func ParseUCI(text string) (Move, error) {
	if len(text) != 4 && len(text) != 5 {
		return Move{}, errNotUCI
	}
	from, fromErr := physical.ParseSquare(text[:2])
	to, toErr := physical.ParseSquare(text[2:4])
	if fromErr != nil || toErr != nil || len(text) == 5 && !strings.ContainsAny(text[4:], "qrbnQRBN") {
		return Move{}, errNotUCI
	}
	move := Move{From: from, To: to}
	if len(text) == 5 {
		move.Promotion = physical.Piece(text[4]).Kind()
	}
	return move, nil
}

// String returns the move as UCI writes it.
func (m Move) String() string {
	return m.From.String() + m.To.String() + physical.NewPiece(physical.Black, m.Promotion).String()
}

// UCI returns moves as UCI writes them, with spaces between.
func UCI(moves []Move) string {
	words := make([]string, len(moves))
	for i, m := range moves {
		words[i] = m.String()
	}
	return strings.Join(words, " ")
}
