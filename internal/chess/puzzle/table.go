package puzzle

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lodestone/internal/chess/rules"
)

const (
	separators = ",;\t|"
	absent     = -1 // a column that a table lacks
	// lichessIDLength is that of every ID of Lichess's. A spreadsheet takes 00008 for a number, and saves 8.
	lichessIDLength = 5
)

// table is Lichess's CSV, or an extract of it. Its columns are known from its header, or else from its first good row.
type table struct {
	separator                     rune
	id, fen, line, rating, themes int
}

func (t *table) known() bool { return t.separator != 0 }

// readHeader reports whether a line is a header, and if so takes the columns from it.
func (t *table) readHeader(line string) bool {
	if strings.Count(line, "/") >= 7 { // a FEN
		return false
	}
	for _, separator := range separators {
		names := split(strings.Map(func(r rune) rune {
			if r == '_' || r == '-' || r == ' ' {
				return -1
			}
			return unicode.ToLower(r)
		}, line), separator)
		column := func(known ...string) int {
			return slices.IndexFunc(names, func(name string) bool { return slices.Contains(known, name) })
		}
		found := table{separator, column("puzzleid", "id"), column("fen"), column("moves"), column("rating"), column("themes")}
		if found.fen != absent && found.line != absent {
			*t = found
			return true
		}
	}
	return false
}

// parseRow reads one row. Until the columns are known, it takes them to be in Lichess's order.
func (t *table) parseRow(line string) (Puzzle, error) {
	if t.known() {
		return t.parseCells(split(line, t.separator), line)
	}
	for _, separator := range separators {
		cells := split(line, separator)
		fen := slices.IndexFunc(cells, func(cell string) bool { return strings.Count(cell, "/") == 7 })
		if fen == absent || fen+1 == len(cells) {
			continue
		}
		found := table{separator, fen - 1, fen, fen + 1, absent, absent}
		switch after := len(cells) - 1 - found.line; {
		case after >= 5: // the deviation, the popularity and the plays stand between
			found.rating, found.themes = fen+2, fen+6
		case after >= 1:
			found.rating = fen + 2
			if after == 2 {
				found.themes = fen + 3
			}
		}
		p, err := found.parseCells(cells, line)
		if err == nil {
			*t = found
		}
		return p, err
	}
	if _, err := rules.ParseFEN(line); err == nil {
		return Puzzle{}, errNoSolution
	}
	return Puzzle{}, errors.New("it is not a row with a FEN and its moves, nor PGN or EPD")
}

func (t *table) parseCells(cells []string, line string) (p Puzzle, err error) {
	if len(cells) <= max(t.fen, t.line, t.rating) {
		return p, errors.New("the row is cut short")
	}
	optional := func(column int) string {
		if column == absent || column >= len(cells) {
			return ""
		}
		return cells[column]
	}
	p = Puzzle{ID: strings.Trim(optional(t.id), `='"`), Lead: true, Themes: parseThemes(optional(t.themes))}
	if lost := lichessIDLength - len(p.ID); lost > 0 && p.ID != "" && strings.Contains(line, "lichess.org") {
		p.ID = strings.Repeat("0", lost) + p.ID
	}
	if t.rating != absent {
		if p.Rating, err = parseRating(cells[t.rating]); err != nil {
			return p, err
		}
	}
	return p, p.parse(cells[t.fen], cells[t.line], "")
}

// split returns the cells of a line, without the space around them.
func split(line string, separator rune) []string {
	cells := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		quoted := csv.NewReader(strings.NewReader(line))
		quoted.Comma, quoted.LazyQuotes, quoted.TrimLeadingSpace = separator, true, separator != '\t'
		cells, _ = quoted.Read() // with lazy quotes, no line is an error
		if len(cells) == 1 {     // a spreadsheet that expected another separator has kept the row in one cell
			cells = strings.Split(cells[0], string(separator))
		}
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// thousands matches a number such as 1,798 or 1.798,00. No rating is near 1, so the first mark is no decimal one.
var thousands = regexp.MustCompile(`^(\d)[.,'’ \x{a0}\x{202f}](\d{3}(?:[.,]\d+)?)$`)

func parseRating(cell string) (int, error) {
	rating, err := strconv.Atoi(cell)
	if err != nil {
		plain := strings.Replace(thousands.ReplaceAllString(cell, "$1$2"), ",", ".", 1)
		if number, err := strconv.ParseFloat(plain, 64); err == nil && number > 0 && number <= MaxRating {
			rating = int(math.Round(number))
		}
	}
	if rating < 1 || rating > MaxRating {
		return 0, fmt.Errorf("the rating %.20q is not a number from 1 to %d", cell, MaxRating)
	}
	return rating, nil
}
