// Package archive keeps every game as a PGN file of its own, numbered in the order of their beginning. People copy,
// edit and restore those files, so one is replaced only by the game that its tags say it holds.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"lodestone/internal/chess/rules"
	"lodestone/internal/sys/atomicfile"
)

// recentGames is how far back a game is looked for whose number is not known.
const recentGames = 20

// scratchSuffix ends the name of a file that lasts only while a game is being written.
const scratchSuffix = ".new"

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
// is removed. A file that somebody has edited stays as it is, and so does one that has the game to its end.
func (a Archive) Put(r Record) (number int, err error) {
	text, err := r.text()
	if err != nil {
		return 0, err
	}
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return 0, err
	}
	lock := a.lock()
	defer lock.Close()
	_ = lock.RLock() // without it, the worst is that a sweep makes this write fail
	old, err := a.find(r.Key)
	replaceable := old.Number != 0 && !old.edited()
	switch {
	case err != nil:
		return 0, err
	case (!replaceable || !old.Unfinished) && old.holds(r):
		return old.Number, nil
	case r.Moves.Ply() == 0 && replaceable:
		return 0, os.Remove(a.path(old.Number))
	case r.Moves.Ply() == 0:
		return 0, nil
	case replaceable:
		return old.Number, atomicfile.Write(a.path(old.Number), text)
	}
	return a.add(text)
}

// Kept returns the moves and the result that are kept of a game, or nil if none can be read.
func (a Archive) Kept(key Key) (moves *rules.Game, result string) {
	entry, _ := a.find(key)
	return entry.played()
}

// find returns the newest file that holds a game. With none, the entry's number is 0.
func (a Archive) find(key Key) (Entry, error) {
	known := a.entry(key.Number)
	if key.matches(known) && !known.edited() {
		return known, nil
	}
	numbers, err := a.Numbers()
	for _, number := range slices.Backward(append([]int{key.Number}, last(numbers, recentGames)...)) {
		if entry := a.entry(number); key.matches(entry) {
			return entry, nil
		}
	}
	return a.entry(0), err
}

// add writes a game under the next number. A file of another name keeps other processes from that meanwhile.
func (a Archive) add(text []byte) (int, error) {
	numbers, err := a.Numbers()
	if err != nil {
		return 0, err
	}
	for number := slices.Max(append(numbers, 0)) + 1; ; number++ {
		claim, err := os.OpenFile(a.path(number)+".claim"+scratchSuffix, os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return 0, err
		}
		defer os.Remove(claim.Name())
		_ = claim.Close()
		if _, err := os.Lstat(a.path(number)); err != nil {
			return number, atomicfile.Write(a.path(number), text)
		}
	}
}

// lock keeps a sweep from the files of writers. They share it, so that one which is suspended holds up no other.
func (a Archive) lock() *flock.Flock { return flock.New(a.dir + ".lock") }

// Sweep removes what a process leaves if it is killed in Put. The first release left an empty game at the end.
func (a Archive) Sweep() {
	lock := a.lock()
	defer lock.Close()
	if alone, _ := lock.TryLock(); !alone {
		return // the next start tries again
	}
	entries, _ := os.ReadDir(a.dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), scratchSuffix) {
			_ = os.Remove(filepath.Join(a.dir, entry.Name()))
		}
	}
	numbers, _ := a.Numbers()
	for _, number := range slices.Backward(numbers) {
		if info, err := os.Stat(a.path(number)); err != nil || info.Size() > 0 {
			return
		}
		_ = os.Remove(a.path(number))
	}
}
