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
		return fmt.Sprintf("%v is illegal: %s. The board puts it back", *illegal.Move, illegal.Why)
	case illegal != nil && illegal.Move != nil:
		return fmt.Sprintf("the piece on %v belongs on %v", illegal.Move.To, illegal.Move.From)
	case illegal != nil:
		return "the pieces show no legal move: look at " + list(illegal.Squares, "and")
	case h.Candidates != nil:
		return "if you have played " + list(h.Candidates, "or") + ", it was not seen: lift the piece and put it down again, or choose the move on the page"
	case h.Confirm:
		return fmt.Sprintf("confirm %v with the button, or on the page", *h.Pending)
	}
	return ""
}

func list[T any](items []T, last string) string {
	var text strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			text.WriteString(" " + last + " ")
		default:
			text.WriteString(", ")
		}
		fmt.Fprint(&text, item)
	}
	return text.String()
}
