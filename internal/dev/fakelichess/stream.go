package fakelichess

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Parts of paths, for the methods that choose streams or requests by one. The empty text chooses all.
const (
	Events     = "/api/stream/event"
	GameStream = "/api/board/game/stream/"
	Moves      = "/move/"
	Seeks      = "/api/board/seek"
)

// keepAlive returns what a quiet stream sends, and how often.
func (st *stream) keepAlive() (string, time.Duration) {
	switch {
	case st.path == Seeks:
		return "\n", 10 * time.Second
	case strings.HasPrefix(st.path, "/api/challenge/"):
		return "\n", 50 * time.Second
	case strings.HasPrefix(st.path, broadcastStream):
		return " ", time.Minute
	}
	return "\n", 7 * time.Second
}

type stream struct {
	path, route         string
	unsent              string
	wake                chan struct{}
	closed, cut, silent bool
	terms               GameOptions // of a seek
}

func (s *Server) open(r *http.Request) *stream {
	st := &stream{path: r.URL.Path, route: r.Pattern, wake: make(chan struct{}, 1)}
	s.streams = append(s.streams, st)
	return st
}

// openAlone also closes the older stream of the same path, as the server does for events and games.
func (s *Server) openAlone(r *http.Request) *stream {
	s.each(r.URL.Path, (*stream).close)
	return s.open(r)
}

func (s *Server) forget(st *stream) {
	defer s.lock()()
	s.streams = slices.DeleteFunc(s.streams, func(other *stream) bool { return other == st })
}

func (st *stream) close() { st.closed = true }

// each changes the open streams whose path holds a text.
func (s *Server) each(path string, change func(*stream)) {
	for _, st := range s.streams {
		if strings.Contains(st.path, path) && !st.closed && !st.cut {
			change(st)
			select {
			case st.wake <- struct{}{}:
			default:
			}
		}
	}
}

func (s *Server) write(st *stream, line object) {
	text := encode(line)
	st.unsent += text + "\n"
	s.transcript = append(s.transcript, Line{st.route, http.StatusOK, text})
}

func (s *Server) publish(path string, line object) {
	s.each(path, func(st *stream) { s.write(st, line) })
}

func (s *Server) pump(w http.ResponseWriter, r *http.Request, st *stream) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	keepAlive, period := st.keepAlive()
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for blank := ""; ; {
		s.mu.Lock()
		now := *st
		st.unsent = ""
		s.mu.Unlock()
		if now.cut {
			// Half of what was due gets through, as a real cut respects no line's end.
			_, _ = io.WriteString(w, now.unsent[:len(now.unsent)/2])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		if !now.silent {
			_, _ = io.WriteString(w, now.unsent+blank)
			if http.NewResponseController(w).Flush() != nil || now.closed {
				return
			}
		}
		select {
		case <-st.wake:
			blank = ""
		case <-ticker.C:
			blank = keepAlive
		case <-r.Context().Done():
			return
		}
	}
}

// Streams counts the open streams whose path holds a text.
func (s *Server) Streams(path string) (count int) {
	defer s.lock()()
	s.each(path, func(*stream) { count++ })
	return count
}

// Cut breaks the connections of the open streams whose path holds a text.
func (s *Server) Cut(path string) {
	defer s.lock()()
	s.each(path, func(st *stream) { st.cut = true })
}

// End closes those streams in good order, as when a seek lapses or another program opens the event stream.
func (s *Server) End(path string) {
	defer s.lock()()
	s.each(path, (*stream).close)
}

// Silence leaves those streams open, but nothing more comes through them, not even their end.
func (s *Server) Silence(path string) {
	defer s.lock()()
	s.each(path, func(st *stream) { st.silent = true })
}

// Send writes any line to those streams.
func (s *Server) Send(path, line string) {
	defer s.lock()()
	s.each(path, func(st *stream) { st.unsent += line + "\n" })
}
