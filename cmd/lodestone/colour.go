package main

import (
	"fmt"
	"strconv"
	"strings"

	"lodestone/physical"
)

type colourCommand struct {
	Square  []string `arg:"" optional:"" help:"A square, such as d3. With none, squares are read from standard input, one a line."`
	IsWhite bool     `help:"Print true for a white square and false for a black one."`
}

func (c *colourCommand) Run() error { return answerQueries(c.Square, c.answer) }

func (c *colourCommand) answer(words []string) (string, error) {
	if len(words) != 1 {
		return "", fmt.Errorf("expected one square, such as d3, not %.40q", strings.Join(words, " "))
	}
	square, err := physical.ParseSquare(words[0])
	if err != nil {
		return "", err
	}
	if c.IsWhite {
		return strconv.FormatBool(square.Colour() == physical.White), nil
	}
	return square.Colour().String(), nil
}
