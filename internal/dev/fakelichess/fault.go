package fakelichess

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// Fault is something that goes wrong with one request.
type Fault int

// The faults. With the last two the request takes effect.
const (
	RateLimit   Fault = iota + 1 // 429
	BadGateway                   // 502
	ErrorObject                  // 200, with an error object in place of the answer or the stream
	NotFound                     // 404
	CutRequest                   // the connection breaks before the request arrives
	HangRequest                  // the request never arrives, and nothing says so
	CutAnswer                    // the connection breaks before the answer is sent
	HangAnswer                   // the answer never comes
)

type fault struct {
	path string
	kind Fault
}

// Fail makes the next requests whose path holds a text go wrong, one for each fault.
func (s *Server) Fail(path string, faults ...Fault) {
	defer s.lock()()
	for _, kind := range faults {
		s.faults = append(s.faults, fault{path, kind})
	}
}

// SetDown breaks every connection, and each new one until the server is up again. Games and their clocks go on.
func (s *Server) SetDown(down bool) {
	defer s.lock()()
	if s.down = down; down {
		s.each("", func(st *stream) { st.cut = true })
	}
}

// limited answers 429 once the handlers that share a name have run a number of times within a period.
func (s *Server) limited(name string, times int, period time.Duration, h handler) handler {
	return func(r *http.Request) any {
		s.uses[name] = slices.DeleteFunc(s.uses[name], func(at time.Time) bool { return time.Since(at) >= period })
		if len(s.uses[name]) >= times {
			return RateLimit.answer()
		}
		s.uses[name] = append(s.uses[name], time.Now())
		return h(r)
	}
}

func (s *Server) takeFault(path string) Fault {
	if s.down {
		return CutRequest
	}
	i := slices.IndexFunc(s.faults, func(f fault) bool { return strings.Contains(path, f.path) })
	if i < 0 {
		return 0
	}
	kind := s.faults[i].kind
	s.faults = slices.Delete(s.faults, i, i+1)
	return kind
}

// answer returns what stands in for the handler's answer, or nil if the handler is to run.
func (f Fault) answer() any {
	switch f {
	case RateLimit:
		return reply{http.StatusTooManyRequests, object{"error": "Too many requests"}}
	case BadGateway:
		return reply{http.StatusBadGateway, object{}}
	case NotFound:
		return notFound
	case ErrorObject:
		return object{"error": "This is a stream, and must not be polled"}
	case CutRequest, HangRequest:
		return struct{}{}
	}
	return nil
}

func (f Fault) interrupt(r *http.Request) {
	if f == HangRequest || f == HangAnswer {
		<-r.Context().Done()
	}
	if f >= CutRequest {
		panic(http.ErrAbortHandler)
	}
}
