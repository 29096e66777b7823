// Package archive keeps every game as a PGN file of its own, numbered in the order of their beginning. People copy,
// edit and restore those files, so one is replaced only by the game that its tags say it holds.
package archive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lodestone/internal/sys/atomicfile"
)

// recentGames is how far back a game is looked for whose number is not known.
const recentGames = 20

// Archive is a directory of games. Several processes may share it.
type Archive struct{ dir string }

// In returns the archive of a home.
func In(home string) Archive { return Archive{filepath.Join(home, "games")} }

func (a Archive) path(number int) string {
	return filepath.Join(a.dir, fmt.Sprintf("%06d.pgn", number))
}

// Numbers lists the games, the oldest first.
func (a Archive) Numbers() ([]int, error) {
	entries, err := os.ReadDir(a.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var numbers []int
	for _, entry := range entries {
		number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".pgn"))
		if err == nil && number > 0 && entry.Name() == fmt.Sprintf("%06d.pgn", number) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

func last(numbers []int, count int) []int { return numbers[max(0, len(numbers)-count):] }

// Put writes a game in place of what was kept of it, or else as a new one, and returns its number. A game with no moves
// is removed.
func (a Archive) Put(r Record) (number int, err error) {
	var text bytes.Buffer
	if err := r.write(&text); err != nil {
		return 0, err
	}
	number, err = a.find(r)
	switch {
	case err != nil, number == 0 && r.Moves.Ply() == 0:
		return 0, err
	case r.Moves.Ply() == 0:
		return 0, os.Remove(a.path(number))
	case number != 0:
		return number, atomicfile.Write(a.path(number), text.Bytes())
	}
	return a.add(text.Bytes())
}

// Has reports whether a game is kept with all its moves and its result.
func (a Archive) Has(r Record) bool {
	number, _ := a.find(r)
	entry := a.entry(number)
	game, err := entry.game()
	return err == nil && game.Played().String() == r.Moves.String() && entry.moves.result == cmp.Or(r.Result, "*")
}

// find returns the number of the file that holds a game, or 0.
func (a Archive) find(r Record) (int, error) {
	holds := func(number int) bool {
		entry := a.entry(number)
		return entry.Damaged == nil && r.matches(entry.Tags)
	}
	if r.Number != 0 && holds(r.Number) {
		return r.Number, nil
	}
	numbers, err := a.Numbers()
	for _, number := range slices.Backward(last(numbers, recentGames)) {
		if holds(number) {
			return number, nil
		}
	}
	return 0, err
}

// add claims the next number with an empty file, which keeps other processes from it, and then fills that.
func (a Archive) add(text []byte) (int, error) {
	numbers, err := a.Numbers()
	if err = errors.Join(err, os.MkdirAll(a.dir, 0o700)); err != nil {
		return 0, err
	}
	for number := slices.Max(append(numbers, 0)) + 1; ; number++ {
		file, err := os.OpenFile(a.path(number), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return 0, err
		}
		if err := errors.Join(file.Close(), atomicfile.Write(a.path(number), text)); err != nil {
			return 0, errors.Join(err, os.Remove(a.path(number)))
		}
		return number, nil
	}
}

// Sweep removes what a process leaves if it is killed in Put.
func (a Archive) Sweep() {
	entries, _ := os.ReadDir(a.dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".pgn.new") {
			_ = os.Remove(filepath.Join(a.dir, entry.Name()))
		}
	}
	numbers, _ := a.Numbers()
	for _, number := range last(numbers, recentGames) {
		if info, err := os.Stat(a.path(number)); err == nil && info.Size() == 0 {
			_ = os.Remove(a.path(number))
		}
	}
}
