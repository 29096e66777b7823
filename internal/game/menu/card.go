package menu

import (
	_ "embed"
	"html/template"
	"io"

	"lodestone/physical"
)

//go:embed card.svg
var cardText string

// WriteCard writes the gestures as one page of SVG, to print.
func WriteCard(w io.Writer) error {
	const sideMM = 22
	type square struct {
		X, Y  int
		Name  string
		Dark  bool
		Label [2]string
	}
	var squares []square
	for s := physical.Square(16); s < 48; s++ {
		squares = append(squares, square{s.File() * sideMM, (5 - s.Rank()) * sideMM, s.String(), s.Colour() == physical.Black, items[s.String()].label})
	}
	return template.Must(template.New("card").Parse(cardText)).Execute(w, squares)
}
