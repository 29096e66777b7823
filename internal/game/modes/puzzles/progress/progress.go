// Package progress keeps what each solver has done: their rating, the puzzles that they have met, and those that are
// to come back.
package progress

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/sys/atomicfile"
)

// version is that of the file. Every later release must open every earlier one.
const version = 1

// Ratings follow Glicko: each has a deviation, which is large while little is known and makes the first steps long.
const (
	firstRating     = 1000
	firstDeviation  = 300
	leastDeviation  = 70 // so that a rating still follows a solver who improves
	puzzleDeviation = 75
	leastRating     = 400
)

// A failed puzzle comes back after so many others, and once more after it is solved. Puzzles are counted, not days,
// because a board's computer often has no clock that lasts.
var returnAfter = [...]int{5, 25}

const (
	maxSeen  = 10_000
	maxAgain = 500
)

// Solver is one person's progress.
type Solver struct {
	Rating    float64  `json:"rating"`
	Deviation float64  `json:"deviation"`
	Tried     int      `json:"tried"`
	Solved    int      `json:"solved"`         // with no wrong move and no help
	Seen      []uint64 `json:"seen,omitempty"` // the puzzles' keys, oldest first
	Again     []Again  `json:"again,omitempty"`
}

// Again is a puzzle that is to come back.
type Again struct {
	Puzzle puzzle.Puzzle `json:"puzzle"`
	Set    string        `json:"set,omitempty"` // which it came from, if any
	Due    int           `json:"due"`           // the value of Tried from which it may come
	Solved int           `json:"solved"`        // how often since it was last failed
}

// Points returns the rating as a whole number.
func (s *Solver) Points() int { return int(math.Round(s.Rating)) }

// Record counts a try. Only the first at a rated puzzle changes the rating.
func (s *Solver) Record(p puzzle.Puzzle, set string, solved bool) {
	key := p.Key()
	if at := slices.Index(s.Seen, key); at >= 0 {
		s.Seen = slices.Delete(s.Seen, at, at+1)
	} else if p.Rating != 0 {
		s.rate(p.Rating, solved)
	}
	s.Seen = append(s.Seen[max(0, len(s.Seen)+1-maxSeen):], key)
	s.Tried++
	again, pending := s.remove(key)
	if !solved {
		s.schedule(Again{Puzzle: p, Set: set, Due: s.Tried + returnAfter[0]})
		return
	}
	s.Solved++
	if again.Solved++; pending && again.Solved < len(returnAfter) {
		again.Due = s.Tried + returnAfter[again.Solved]
		s.schedule(again)
	}
}

// Adopt makes a puzzle of no set the solver's own. It comes after so many others.
func (s *Solver) Adopt(p puzzle.Puzzle, after int) {
	s.remove(p.Key())
	s.schedule(Again{Puzzle: p, Due: s.Tried + after})
}

// isDamaged finds what is valid JSON, but was never written so.
func (s *Solver) isDamaged() bool {
	return s == nil || s.Rating < leastRating || s.Rating > puzzle.MaxRating || s.Deviation < leastDeviation || s.Deviation > firstDeviation ||
		slices.ContainsFunc(s.Again, func(a Again) bool { return a.Solved < 0 || len(a.Puzzle.Line) == 0 })
}

func (s *Solver) schedule(again Again) {
	s.Again = append(s.Again[max(0, len(s.Again)+1-maxAgain):], again)
}

func (s *Solver) remove(key uint64) (again Again, found bool) {
	i := slices.IndexFunc(s.Again, func(a Again) bool { return a.Puzzle.Key() == key })
	if i < 0 {
		return again, false
	}
	again = s.Again[i]
	s.Again = slices.Delete(s.Again, i, i+1)
	return again, true
}

func (s *Solver) rate(puzzleRating int, solved bool) {
	const q = math.Ln10 / 400
	g := 1 / math.Sqrt(1+3*q*q*puzzleDeviation*puzzleDeviation/(math.Pi*math.Pi))
	expected := 1 / (1 + math.Exp(q*g*(float64(puzzleRating)-s.Rating)))
	variance := 1 / (1/(s.Deviation*s.Deviation) + q*q*g*g*expected*(1-expected))
	score := 0.0
	if solved {
		score = 1
	}
	s.Rating = min(max(s.Rating+q*variance*g*(score-expected), leastRating), puzzle.MaxRating)
	s.Deviation = max(math.Sqrt(variance), leastDeviation)
}

// Book is the progress of all the solvers of a home. Only the process that has the board may save it.
type Book struct {
	Version int                `json:"version"`
	Solvers map[string]*Solver `json:"solvers"` // by name; the empty one is for whoever gives none

	path string
}

// Open reads a home's book. One that cannot be read is an error, so that it is never written over.
func Open(home string) (*Book, error) {
	b := &Book{Solvers: map[string]*Solver{}, path: filepath.Join(home, "puzzle-progress.json")}
	text, err := os.ReadFile(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		b.Version = version
		return b, nil
	} else if err != nil {
		return nil, err
	}
	switch err := json.Unmarshal(text, b); {
	case b.Version > version:
		return nil, fmt.Errorf("%s was written by a later release of Lodestone", b.path)
	case err != nil, b.Version != version, b.Solvers == nil, slices.ContainsFunc(slices.Collect(maps.Values(b.Solvers)), (*Solver).isDamaged):
		return nil, fmt.Errorf("%s is damaged: restore it from a backup, or delete it to start afresh", b.path)
	}
	return b, nil
}

// Solver returns the progress under a name, in whichever case it is typed. A new name starts afresh.
func (b *Book) Solver(name string) *Solver {
	name = strings.TrimSpace(name)
	for known, s := range b.Solvers {
		if strings.EqualFold(known, name) {
			return s
		}
	}
	b.Solvers[name] = &Solver{Rating: firstRating, Deviation: firstDeviation}
	return b.Solvers[name]
}

// Save writes the book.
func (b *Book) Save() error {
	text, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return atomicfile.Write(b.path, append(text, '\n'))
}
