// Package stock holds the sets of puzzles to choose from: the built-in one, and an index of each file that has been
// read. An index is only a copy, so one of another version is ignored until its file is read again.
package stock

import (
	"bytes"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lodestone/internal/chess/puzzle"
)

// Builtin names the set that Lodestone ships. internal/dev/findpuzzles makes it, and its ratings are estimates.
const Builtin = "builtin"

// Set describes a set of puzzles.
type Set struct {
	Name     string // Builtin, or that of its index
	File     string // the absolute path that it was read from
	Bytes    int64
	Modified time.Time
	puzzle.Tally

	Lowest, Highest int      // of its ratings, or 0 if it has none
	Themes          []string // the first maxThemes that were met
}

const maxThemes = 256

// Title returns the set's name for a person.
func (s Set) Title() string {
	if s.Name == Builtin {
		return "Lodestone's own"
	}
	return filepath.Base(s.File)
}

// note widens the set's ratings and themes to take a puzzle in, and returns the indices of the puzzle's themes.
func (s *Set) note(p puzzle.Puzzle) (themes themeSet) {
	if p.Rating != 0 && (s.Lowest == 0 || p.Rating < s.Lowest) {
		s.Lowest = p.Rating
	}
	s.Highest = max(s.Highest, p.Rating)
	for _, theme := range p.Themes {
		i := slices.Index(s.Themes, theme)
		if i < 0 && len(s.Themes) < maxThemes {
			i, s.Themes = len(s.Themes), append(s.Themes, strings.Clone(theme))
		}
		if i >= 0 {
			themes[i/64] |= 1 << (i % 64)
		}
	}
	return themes
}

// Filter says which puzzles are wanted.
type Filter struct {
	Lowest, Highest int
	Unrated         bool   // those with no rating are wanted too
	Theme           string // in either case, or empty for any
}

// Admits reports whether a puzzle is wanted.
func (f Filter) Admits(p puzzle.Puzzle) bool {
	return f.admitsRatings(p.Rating, p.Rating) && (f.Theme == "" || slices.ContainsFunc(p.Themes, f.isTheme))
}

func (f Filter) isTheme(theme string) bool { return strings.EqualFold(theme, f.Theme) }

func (f Filter) admitsRatings(lowest, highest int) bool {
	if highest == 0 {
		return f.Unrated
	}
	return lowest <= f.Highest && highest >= f.Lowest
}

// Stock is the directory of the indexes.
type Stock string

// In returns the stock of a home.
func In(home string) Stock { return Stock(filepath.Join(home, "puzzles")) }

func (s Stock) path(name string) string { return filepath.Join(string(s), name+indexSuffix) }

// Sets lists the built-in set, and then each sound index.
func (s Stock) Sets() []Set {
	own, _ := builtin()
	sets := []Set{own}
	entries, _ := os.ReadDir(string(s)) // no directory means no indexes
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), indexSuffix); ok {
			if set, err := s.describe(name); err == nil {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

func (s Stock) describe(name string) (Set, error) {
	x, err := openIndex(s.path(name))
	if err != nil {
		return Set{}, err
	}
	x.Name = name
	return x.Set, x.file.Close()
}

// Sample returns wanted puzzles of a set: all of a few, or several hundred of many. The time that it takes does not
// grow with the set.
func (s Stock) Sample(set Set, f Filter, random *rand.Rand) ([]puzzle.Puzzle, error) {
	if set.Name == Builtin {
		_, all := builtin()
		return slices.DeleteFunc(slices.Clone(all), func(p puzzle.Puzzle) bool { return !f.Admits(p) }), nil
	}
	x, err := openIndex(s.path(set.Name))
	if err != nil {
		return nil, err
	}
	defer x.file.Close()
	sample, err := x.sample(f, random)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): delete it, and read %s again", s.path(set.Name), err, set.Title())
	}
	return sample, nil
}

//go:embed builtin.csv
var builtinCSV []byte

var builtin = sync.OnceValues(func() (set Set, all []puzzle.Puzzle) {
	set.Name = Builtin
	set.Tally, _ = puzzle.Read(bytes.NewReader(builtinCSV), func(p puzzle.Puzzle) error { // a test reads it too
		set.note(p)
		all = append(all, p)
		return nil
	})
	return set, all
})
