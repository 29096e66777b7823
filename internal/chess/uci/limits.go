// Package uci reads and writes the pieces of UCI text that both sides of an engine share.
package uci

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Limits is what a go command asks for.
type Limits struct {
	Numbers  map[string]int64 // by keyword, such as "depth" or "wtime"
	Moves    []rules.Move     // to choose from; empty for all
	Infinite bool
	Ponder   bool
	// Overrun says that the clock had run out and the GUI plays on, so the times in Numbers are ours and not binding.
	Overrun bool
}

var (
	clockKeywords  = []string{"wtime", "btime", "winc", "binc", "movestogo"}
	numberKeywords = slices.Concat(clockKeywords, []string{"depth", "nodes", "mate", "movetime"})
)

// MoveTime returns the limits of a search of a fixed length.
func MoveTime(length time.Duration) Limits {
	return Limits{Numbers: map[string]int64{"movetime": length.Milliseconds()}}
}

// Clocks returns the limits of a search in a timed game.
func Clocks(white, black, increment time.Duration) Limits {
	l := Limits{Numbers: map[string]int64{"wtime": max(1, white.Milliseconds()), "btime": max(1, black.Milliseconds())}}
	if increment > 0 {
		l.Numbers["winc"], l.Numbers["binc"] = increment.Milliseconds(), increment.Milliseconds()
	}
	return l
}

// ParseFixedLimit reads a limit that holds for every search, such as "nodes 1" or "depth 8 movetime 500".
func ParseFixedLimit(text string) (l Limits, ok bool) {
	l.Numbers = map[string]int64{}
	for pair := range slices.Chunk(strings.Fields(strings.TrimPrefix(strings.ToLower(text), "go ")), 2) {
		number, err := strconv.ParseInt(pair[len(pair)-1], 10, 32)
		if err != nil || number < 1 || !slices.Contains([]string{"depth", "nodes", "movetime"}, pair[0]) {
			return Limits{}, false
		}
		l.Numbers[pair[0]] = number
	}
	return l, true
}

// ParseLimits reads the arguments of a go command, in any order. What it cannot read is left out and reported, since
// a GUI is owed a move regardless. With no limit at all, the search takes a second.
func ParseLimits(arguments string, position rules.Position) (Limits, error) {
	l := Limits{Numbers: map[string]int64{}}
	var problem error
	for words := strings.Fields(strings.ToLower(arguments)); len(words) > 0; {
		word := words[0]
		words = words[1:]
		var err error
		switch {
		case word == "infinite":
			l.Infinite = true
		case word == "ponder":
			l.Ponder = true
		case word == "searchmoves":
			words, err = l.readMoves(words, position)
		case slices.Contains(numberKeywords, word):
			words, err = l.readNumber(word, words)
		default:
			err = fmt.Errorf("go has no argument %.20q", word)
		}
		if problem == nil {
			problem = err
		}
	}
	l.complete(position.Turn())
	return l, problem
}

func (l *Limits) readMoves(words []string, position rules.Position) (rest []string, problem error) {
	for ; len(words) > 0; words = words[1:] {
		move, err := rules.ParseUCI(words[0])
		if err != nil {
			break
		}
		move = position.Resolve(move)
		if _, err := position.Play(move); err != nil {
			problem = fmt.Errorf("searchmoves: %w", err)
		} else if !slices.Contains(l.Moves, move) {
			l.Moves = append(l.Moves, move)
		}
	}
	return words, problem
}

func (l *Limits) readNumber(keyword string, words []string) (rest []string, err error) {
	const maxNumber = 1 << 40 // milliseconds that still fit a Duration
	if len(words) > 0 {
		if number, err := strconv.ParseFloat(words[0], 64); (err == nil || errors.Is(err, strconv.ErrRange)) && !math.IsNaN(number) {
			l.Numbers[keyword] = int64(max(0, min(number, maxNumber)))
			return words[1:], nil
		}
	}
	return words, fmt.Errorf("go %s needs a number", keyword)
}

// complete leaves limits that any engine reads alike. Zero is how some GUIs say "no limit", and others let a clock
// run out, or start with only an increment, and still expect a move.
func (l *Limits) complete(turn physical.Colour) {
	const overrunClockMS, overrunMoveMS = 1000, 100
	own, other := side(turn)+"time", side(turn.Other())+"time"
	if _, given := l.Numbers[own]; !given {
		if left, given := l.Numbers[other]; given {
			l.Numbers[own] = left
		}
	}
	left, hadClock := l.Numbers[own]
	_, hadMoveTime := l.Numbers["movetime"]
	_, hadOtherClock := l.Numbers[other]
	maps.DeleteFunc(l.Numbers, func(_ string, number int64) bool { return number == 0 })
	// python-chess writes a spent clock as 1.
	if increment := l.Numbers[side(turn)+"inc"]; left == 0 || left == 1 && increment > 0 {
		if l.Overrun = increment > 0 && l.Numbers["movetime"] == 0; l.Overrun {
			l.Numbers[own] = max(increment, overrunClockMS)
		} else {
			maps.DeleteFunc(l.Numbers, func(keyword string, _ int64) bool { return slices.Contains(clockKeywords, keyword) })
		}
	}
	if hadOtherClock && l.Numbers[other] == 0 && l.Numbers[own] > 0 {
		l.Numbers[other] = l.Numbers[own]
	}
	switch {
	case l.Infinite, l.Bounded():
	case hadClock, hadMoveTime:
		l.Numbers["movetime"], l.Overrun = overrunMoveMS, true
	default:
		l.Numbers["movetime"] = time.Second.Milliseconds()
	}
}

// Bounded reports whether anything but stop ends the search.
func (l Limits) Bounded() bool {
	return l.Numbers["wtime"]+l.Numbers["btime"]+l.Numbers["movetime"]+l.Numbers["depth"]+l.Numbers["nodes"]+l.Numbers["mate"] > 0
}

func side(c physical.Colour) string { return c.String()[:1] }

// Time returns a number of milliseconds, or zero if it was not given.
func (l Limits) Time(keyword string) time.Duration {
	return time.Duration(l.Numbers[keyword]) * time.Millisecond
}

// Clock returns a side's remaining time, which is zero if there is no clock, and its increment.
func (l Limits) Clock(turn physical.Colour) (left, increment time.Duration) {
	return l.Time(side(turn) + "time"), l.Time(side(turn) + "inc")
}

// Allows reports whether a legal move may be chosen.
func (l Limits) Allows(move rules.Move) bool {
	return len(l.Moves) == 0 || slices.Contains(l.Moves, move)
}

// String returns the go command, without any pondering.
func (l Limits) String() string {
	words := []string{"go"}
	for _, keyword := range numberKeywords {
		if number, ok := l.Numbers[keyword]; ok {
			words = append(words, keyword, strconv.FormatInt(number, 10))
		}
	}
	if l.Infinite {
		words = append(words, "infinite")
	}
	if len(l.Moves) > 0 { // last, as Stockfish takes the rest of the line for moves
		words = append(words, "searchmoves", rules.UCI(l.Moves))
	}
	return strings.Join(words, " ")
}
