package journal

import (
	"errors"

	"lodestone/physical"
)

// Aim is what the board has left to do.
type Aim struct {
	Want *physical.Placement // the last placement, if any
	Jobs []Job               // those still to reach
}

// Job is a placement to reach.
type Job struct {
	Want     physical.Placement
	HandFrom *physical.Placement // the placement from which a person has made the move already, if one has
}

// aim is an Aim as it is stored. An empty placement is none.
type aim struct {
	Want     string     `json:"want,omitempty"`
	Jobs     []job      `json:"jobs,omitempty"`
	Suspects []struct{} `json:"suspects,omitempty"` // of version 2: an unread takeback may have swapped a pawn and its piece
}

type job struct {
	Want     string `json:"want"`
	HandFrom string `json:"hand_from,omitempty"`
}

func (a Aim) stored() *aim {
	text := func(p *physical.Placement) string {
		if p == nil {
			return ""
		}
		return p.String()
	}
	s := &aim{Want: text(a.Want)}
	for _, j := range a.Jobs {
		s.Jobs = append(s.Jobs, job{j.Want.String(), text(j.HandFrom)})
	}
	return s
}

func (s *aim) read() (a Aim, problem error) {
	required := func(text string) physical.Placement {
		p, err := physical.ParsePlacement(text)
		problem = errors.Join(problem, err)
		return p
	}
	optional := func(text string) *physical.Placement {
		if text == "" {
			return nil
		}
		return new(required(text))
	}
	a.Want = optional(s.Want)
	for _, j := range s.Jobs {
		a.Jobs = append(a.Jobs, Job{required(j.Want), optional(j.HandFrom)})
	}
	return a, problem
}
