package archive

import (
	"cmp"
	"slices"
	"sync"
)

// Writer puts games in an archive from a goroutine of its own, so that no move waits for the disk. Of a game that
// changes faster than that, only the latest form is written. One that cannot be is tried again at each Put and Flush.
type Writer struct {
	Archive Archive
	Failed  func(error)

	mu              sync.Mutex
	waiting, failed []Record
	written         Key           // of the last game that was
	busy            chan struct{} // closed when the goroutine ends; nil with none
}

// Put returns at once, with the game's number if that is known.
func (w *Writer) Put(r Record) (number int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r.isSameGame(Record{Key: w.written}) {
		r.Number = cmp.Or(w.written.Number, r.Number)
	}
	w.waiting, w.failed = append(w.failed, w.waiting...), nil
	w.waiting = append(slices.DeleteFunc(w.waiting, r.isSameGame), r)
	w.start()
	return r.Number
}

func (r Record) isSameGame(other Record) bool { return r.ID == other.ID && r.Began.Equal(other.Began) }

func (w *Writer) start() {
	if w.busy == nil && len(w.waiting) > 0 {
		w.busy = make(chan struct{})
		go w.drain()
	}
}

func (w *Writer) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.waiting) > 0 {
		r := w.waiting[0]
		w.waiting = w.waiting[1:]
		w.mu.Unlock()
		number, err := w.Archive.Put(r)
		if err != nil {
			w.Failed(err)
		}
		w.mu.Lock()
		if err == nil {
			w.written = Key{number, r.ID, r.Began}
		} else if !slices.ContainsFunc(w.waiting, r.isSameGame) {
			w.failed = append(w.failed, r)
		}
	}
	close(w.busy)
	w.busy = nil
}

// Flush blocks until all that was put has been written, or has failed once more.
func (w *Writer) Flush() {
	w.mu.Lock()
	w.waiting, w.failed = append(w.failed, w.waiting...), nil
	w.start()
	busy := w.busy
	w.mu.Unlock()
	if busy != nil {
		<-busy
	}
}
