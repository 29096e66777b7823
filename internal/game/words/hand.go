package words

import (
	"fmt"
	"strings"

	"lodestone/internal/game"
)

// Hand says what a person who is moving pieces should know, if anything.
func Hand(h game.Hand) string {
	switch illegal := h.Illegal; {
	case illegal != nil && illegal.PutBack:
		return Refused(*illegal) + ". The board puts it back"
	case illegal != nil && illegal.Move != nil && len(illegal.Squares) != 2:
		return Refused(*illegal) + ". Put the pieces back"
	case illegal != nil && illegal.Move != nil:
		return fmt.Sprintf("the piece on %v belongs on %v", illegal.Move.To, illegal.Move.From)
	case illegal != nil:
		return "the pieces show no legal move: look at " + List(illegal.Squares, " and ")
	case h.Stray != nil:
		return fmt.Sprintf("the kings in the centre end the game. To play on, put the king back on %v", *h.Stray)
	case h.Candidates != nil:
		return "if you have played " + List(h.Candidates, " or ") + ", it was not seen: lift the piece and put it down again, or choose the move on the page"
	case h.Confirm:
		return fmt.Sprintf("confirm %v with the button, or on the page", *h.Pending)
	}
	return ""
}

// Refused says why a move was not one.
func Refused(i game.Illegal) string { return fmt.Sprintf("%v is illegal: %s", *i.Move, i.Why) }

// List puts commas between items, and other words, such as " and ", before the last.
func List[T any](items []T, beforeLast string) string {
	var text strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			text.WriteString(beforeLast)
		default:
			text.WriteString(", ")
		}
		fmt.Fprint(&text, item)
	}
	return text.String()
}
