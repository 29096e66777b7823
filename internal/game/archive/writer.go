package archive

import (
	"cmp"
	"slices"
	"sync"
)

// Writer puts games in an archive in the background, so that no move waits for the disk. Of a game that changes faster
// than that, only the latest form is written. One that cannot be is tried again at each Put and Flush.
type Writer struct {
	Archive Archive
	Failed  func(error)

	flushing sync.Mutex // take it before mu
	mu       sync.Mutex
	waiting  []*Record // one of each game, the oldest first, until it has been written
	flushDue bool      // a goroutine has yet to take those
	written  Key       // of the last game that was
}

// Put returns at once, with the game's number if that is known.
func (w *Writer) Put(r Record) (number int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r.isSameGame(&Record{Key: w.written}) {
		r.Number = cmp.Or(w.written.Number, r.Number)
	}
	w.waiting = append(slices.DeleteFunc(w.waiting, r.isSameGame), &r)
	if !w.flushDue {
		w.flushDue = true
		go w.Flush()
	}
	return r.Number
}

func (r Record) isSameGame(other *Record) bool { return r.ID == other.ID && r.Began.Equal(other.Began) }

// Flush blocks until all that was put has been written, or has failed once more.
func (w *Writer) Flush() {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	w.mu.Lock()
	due := slices.Clone(w.waiting)
	w.flushDue = false
	w.mu.Unlock()
	for _, r := range due {
		number, err := w.Archive.Put(*r)
		if err != nil {
			w.Failed(err)
			continue
		}
		w.mu.Lock()
		w.written = Key{number, r.ID, r.Began}
		w.waiting = slices.DeleteFunc(w.waiting, func(other *Record) bool { return other == r })
		w.mu.Unlock()
	}
}
