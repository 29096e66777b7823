// Package journal keeps the layout on disk, so that it outlasts a kill or a power cut.
//
// Each drag is recorded before it starts and after it ends, and every record is synced before the call returns. So
// the file always says where every piece is, but for the one whose drag began and never ended.
package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lodestone/internal/atomicfile"
	"lodestone/physical"
)

// mostBytes is the size at which the file is replaced by one record of the whole state.
const mostBytes = 64 << 10

// State is what a journal says.
type State struct {
	Pieces []physical.Placed
	Want   *physical.Placement // where the board was heading, if anywhere
	Doubt  *Doubt              // a drag that began and never ended
	Halted bool
	Asked  bool // the user has been shown what to do before resuming
}

// Doubt is a piece that may be anywhere between its place in State.Pieces and To.
type Doubt struct {
	Index int
	To    physical.Point
}

// Journal is an open journal. It is for one goroutine at a time, and its caller keeps other processes out.
// A nil *Journal records nothing.
type Journal struct {
	path       string
	machine    *physical.Machine
	state      State
	file       *os.File // nil whenever the file's end cannot be trusted, so that the next record rewrites it
	size       int
	unreadable bool
}

// Open reads a journal and writes nothing. With no file, the pieces are in the start position.
//
// If the file is damaged, of a later version or for another geometry, Open returns the journal together with the
// error. Only Replace may then be called, and it keeps the old file under another name.
func Open(path string, m *physical.Machine) (*Journal, error) {
	j := &Journal{path: path, machine: m, state: State{Pieces: m.StartLayout().Pieces}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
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
func (j *Journal) Begin(index int, to physical.Point) error {
	return j.add(record{Begin: &move{index, pair(to)}})
}

// End records that the piece being dragged has come to rest.
func (j *Journal) End(index int, at physical.Point) error {
	return j.add(record{End: &move{index, pair(at)}})
}

// Aim records where the board is heading, unless that is known already.
func (j *Journal) Aim(want physical.Placement) error {
	if j == nil || j.state.Want != nil && *j.state.Want == want {
		return nil
	}
	return j.add(record{Want: new(want.String())})
}

func (j *Journal) add(r record) error {
	if j == nil {
		return nil
	}
	state, err := r.apply(j.state)
	if err != nil {
		return err
	}
	if j.file == nil || j.size > mostBytes {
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
	j.file, _ = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0) // without it, the next record rewrites the file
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

func writeDurably(file *os.File, text []byte) error {
	if _, err := file.Write(text); err != nil {
		return err
	}
	return file.Sync()
}

func (j *Journal) cannotWrite(err error) error {
	return fmt.Errorf("the journal cannot be written, so nothing may move: %w; make room in %s", err, filepath.Dir(j.path))
}

// Close lets go of the file.
func (j *Journal) Close() {
	if j != nil && j.file != nil {
		_ = j.file.Close() // every record is synced already
		j.file = nil
	}
}
