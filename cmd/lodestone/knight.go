package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"lodestone/pathing"
)

type knightCommand struct {
	Squares  []string `arg:"" optional:"" help:"Two squares, such as D4 G7. With none, pairs are read from standard input, one a line."`
	Distance bool     `help:"Print the number of moves instead of the path."`
	Size     int      `default:"8" placeholder:"N" help:"The side of the board, from 1 to 26 (default 8)."`
}

func (c *knightCommand) Run() error {
	if c.Size < 1 || c.Size > pathing.MaxBoardSize {
		return fmt.Errorf("--size is %d, not from 1 to %d", c.Size, pathing.MaxBoardSize)
	}
	return answerQueries(c.Squares, c.answer)
}

func (c *knightCommand) answer(words []string) (string, error) {
	if len(words) != 2 {
		return "", fmt.Errorf("expected two squares, such as D4 G7, not %.40q", strings.Join(words, " "))
	}
	from, err := c.parseCell(words[0])
	if err != nil {
		return "", err
	}
	to, err := c.parseCell(words[1])
	if err != nil {
		return "", err
	}
	path, err := pathing.KnightPath(from, to, c.Size)
	if err != nil {
		return "", err
	}
	if c.Distance {
		return strconv.Itoa(len(path) - 1), nil
	}
	text := strings.Trim(fmt.Sprint(path), "[]")
	if unicode.IsUpper(rune(words[0][0])) {
		text = strings.ToUpper(text)
	}
	return text, nil
}

func (c *knightCommand) parseCell(word string) (pathing.Cell, error) {
	rank, err := strconv.ParseUint(word[1:], 10, 8)
	cell := pathing.Cell{File: int(unicode.ToLower(rune(word[0])) - 'a'), Rank: int(rank) - 1}
	if err != nil || min(cell.File, cell.Rank) < 0 || max(cell.File, cell.Rank) >= c.Size {
		return cell, fmt.Errorf("%.20q is not a square from a1 to %v", word, pathing.Cell{File: c.Size - 1, Rank: c.Size - 1})
	}
	return cell, nil
}
