// Package journal keeps the belief on disk, so that it outlasts a kill or a power cut.
//
// Each drag is recorded before it starts and after it ends, and every record is synced before the call returns. So
// the file always says what may stand where, but for the one whose drag began and never ended.
package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"lodestone/internal/board/belief"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

// maxBytes is the size at which the file is replaced by one record of the whole state.
const maxBytes = 64 << 10

// State is what a journal says.
type State struct {
	Known belief.Knowledge
	Aim
	Doubt    *Doubt // a drag that began and never ended
	Halted   bool
	Asked    bool // the user has been shown what to do before resuming
	Faults   int  // how many there have been
	Question Question
}

// Doubt is a drag that has begun: its piece may be anywhere on the path.
type Doubt struct {
	Index int // of the piece in the guess, or Look
	To    physical.Point
	Path  []physical.Point
}

// Look is the Index of a drag that may have no piece. Replace ends it.
const Look = -1

// Journal is an open journal. It is for one goroutine at a time, and its caller keeps other processes out.
// A nil *Journal records nothing.
type Journal struct {
	path       string
	machine    *physical.Machine
	state      State
	file       appender // nil whenever the file's end cannot be trusted, so that the next record rewrites it
	size       int
	unreadable bool
}

// appender is the open file.
type appender interface {
	io.WriteCloser
	Sync() error
}

// Open reads a journal and writes nothing. If there has never been one, the pieces are in the start position.
//
// If the file is gone, damaged, of a later version or for another geometry, Open returns the journal together with the
// error. Only Replace may then be called, and it keeps the old file under another name.
func Open(path string, m *physical.Machine) (*Journal, error) {
	j := &Journal{path: path, machine: m, state: State{Known: belief.Knowledge{Guess: m.StartLayout()}}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if markBeside(path, "recorded").IsSet() {
			return j, fmt.Errorf("the journal %s has been deleted", path)
		}
		return j, nil
	}
	var state State
	if err == nil {
		state, err = decode(text, m)
	}
	if err != nil {
		j.unreadable = true
		return j, fmt.Errorf("the journal %s cannot be used: %w", path, err)
	}
	j.state = state
	return j, nil
}

// State returns what the journal says.
func (j *Journal) State() State { return j.state }

// Begin records that a piece is about to be dragged.
func (j *Journal) Begin(d Doubt) error { return j.add(record{Begin: d.stored()}) }

// End records that the piece being dragged has come to rest.
func (j *Journal) End(at physical.Point) error { return j.end(move{At: pair(at)}) }

// Withdraw records that the drag was refused, so that its piece is as it was.
func (j *Journal) Withdraw() error { return j.end(move{Untouched: true}) }

func (j *Journal) end(m move) error {
	if j != nil && j.state.Doubt != nil {
		m.Index = j.state.Doubt.Index
	}
	return j.add(record{End: &m})
}

// SetAim records where the board is heading, unless that is known already.
func (j *Journal) SetAim(a Aim) error {
	if j == nil || reflect.DeepEqual(j.state.Aim, a) {
		return nil
	}
	return j.add(record{Aim: a.stored()})
}

func (j *Journal) add(r record) error {
	if j == nil {
		return nil
	}
	state, err := r.apply(j.state, j.machine)
	if err != nil {
		return err
	}
	if j.file == nil || j.size > maxBytes {
		return j.Replace(state)
	}
	line := r.line()
	if err := writeDurably(j.file, line); err != nil {
		j.Close()
		return j.cannotWrite(err)
	}
	j.state, j.size = state, j.size+len(line)
	return nil
}

// Replace records a whole new state. A crash or a full disk leaves the old file as it was.
func (j *Journal) Replace(state State) error {
	if j == nil {
		return nil
	}
	j.Close()
	text := encode(state, j.machine)
	if err := j.swapIn(text); err != nil {
		return j.cannotWrite(err)
	}
	j.state, j.size, j.unreadable = state, len(text), false
	_ = markBeside(j.path, "recorded").Set()                                      // the next rewrite tries again
	if file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0); err == nil { // else the next record rewrites it
		j.file = file
	}
	return nil
}

func (j *Journal) swapIn(text []byte) error {
	if j.unreadable {
		if err := j.keepCopy(); err != nil {
			return err
		}
	}
	return atomicfile.Write(j.path, text)
}

// keepCopy copies rather than renames: a crash with no journal in place would read as the start position.
func (j *Journal) keepCopy() error {
	text, err := os.ReadFile(j.path)
	if err != nil {
		return err
	}
	for n := 1; ; n++ {
		file, err := os.OpenFile(fmt.Sprintf("%s.old%d", j.path, n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return errors.Join(writeDurably(file, text), file.Close())
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func writeDurably(file appender, text []byte) error {
	if _, err := file.Write(text); err != nil {
		return err
	}
	return file.Sync()
}

func (j *Journal) cannotWrite(err error) error {
	return fmt.Errorf("the journal cannot be written, so nothing may move: %w; make room in %s", err, filepath.Dir(j.path))
}

// HaltMark returns the mark that says that a journal's board is halted. It holds where the journal cannot be written
// or read.
func HaltMark(path string) atomicfile.Mark { return markBeside(path, "halted") }

// markBeside names a mark after its journal: "halted-sim" goes with "journal-sim".
func markBeside(path, name string) atomicfile.Mark {
	if path == "" {
		return ""
	}
	return atomicfile.Mark(filepath.Join(filepath.Dir(path), name+strings.TrimPrefix(filepath.Base(path), "journal")))
}

// Close lets go of the file.
func (j *Journal) Close() {
	if j != nil && j.file != nil {
		_ = j.file.Close() // every record is synced already
		j.file = nil
	}
}
