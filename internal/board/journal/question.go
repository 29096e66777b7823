package journal

import (
	"lodestone/physical"
)

// Question is what a person has been told to do about the pieces. They may have done it already, so a later process
// must ask for the same.
type Question struct {
	Cause     string
	Handovers []physical.Handover // that make the record true
	Places    []physical.Placed   // what each must hold after them
}

// question is a Question as it is stored.
type question struct {
	Cause     string   `json:"cause"`
	Handovers []move   `json:"handovers"`
	Places    []placed `json:"places,omitempty"` // with no piece for one that must be empty
}

// Asks reports whether there is anything to do.
func (q Question) Asks() bool { return len(q.Handovers)+len(q.Places) > 0 }

// Results returns what each place that is asked about holds afterwards, less those that a handover empties.
func (q Question) Results() (results []physical.Placed) {
	for _, h := range q.Handovers {
		results = append(results, physical.Placed{Piece: h.Piece, At: h.To})
	}
	return append(results, q.Places...)
}

func (q Question) stored() *question {
	if !q.Asks() {
		return nil
	}
	s := &question{Cause: q.Cause, Places: stored(q.Places)}
	for _, h := range q.Handovers {
		s.Handovers = append(s.Handovers, move{Index: h.Index, At: pair(h.To)})
	}
	return s
}

func (s *question) read(pieces []physical.Placed) (q Question, err error) {
	if s == nil {
		return q, nil
	}
	q.Cause = s.Cause
	for _, h := range s.Handovers {
		if h.Index < 0 || h.Index >= len(pieces) {
			return q, errUnlisted
		}
		p := pieces[h.Index]
		q.Handovers = append(q.Handovers, physical.Handover{Index: h.Index, Piece: p.Piece, From: p.At, To: h.At.point()})
	}
	for _, p := range s.Places {
		place := physical.Placed{At: p.At.point()}
		if p.Piece != "" {
			if place, err = p.read(); err != nil {
				return q, err
			}
		}
		q.Places = append(q.Places, place)
	}
	return q, nil
}
