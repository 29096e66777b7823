package journal

// The file is a header, then a record a line, each led by the CRC-32 of its JSON:
//
//	lodestone journal 3
//	5d0c1a2e {"state":{"geometry":{...},"pieces":[{"piece":"R","at":[125,25]},...]}}
//	0b7f33c1 {"aim":{"want":"rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R","jobs":[...]}}
//	91e4a6d0 {"begin":{"index":6,"at":[375,125],"path":[[425,25],...]}}
//	c2188f57 {"end":{"index":6,"at":[375,125]}}
//
// Version 1 has {"want":"..."} in place of the aim, and so does not say whether that was reached. Version 2 has no
// doubts, only "confused" for a pawn and a piece that may be swapped, and neither has the path of a drag.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"lodestone/internal/board/belief"
	"lodestone/physical"
)

const (
	magic   = "lodestone journal "
	version = 3
)

// record has one field set.
type record struct {
	State *snapshot `json:"state,omitempty"`
	Aim   *aim      `json:"aim,omitempty"`
	Want  *string   `json:"want,omitempty"` // of version 1; empty for none
	Begin *move     `json:"begin,omitempty"`
	End   *move     `json:"end,omitempty"`
}

type snapshot struct {
	Geometry geometry     `json:"geometry"`
	Pieces   []placed     `json:"pieces"`
	Doubt    *move        `json:"doubt,omitempty"`
	Halted   bool         `json:"halted,omitempty"`
	Asked    bool         `json:"asked,omitempty"`
	Loose    []int        `json:"loose,omitempty"`
	Faults   int          `json:"faults,omitempty"`
	Confused bool         `json:"confused,omitempty"` // of version 2
	Doubts   []doubt      `json:"doubts,omitempty"`
	Away     belief.Kinds `json:"away,omitempty"`
	Astray   belief.Kinds `json:"astray,omitempty"`
	Question *question    `json:"question,omitempty"`
}

// geometry is the part of a machine that gives a recorded place its meaning. Speeds and the like may change freely.
type geometry struct {
	SquareMM float64  `json:"square_mm"`
	A1       xy       `json:"a1"`
	Slots    []xy     `json:"slots"`
	Spares   []placed `json:"spares"`
}

type placed struct {
	Piece string `json:"piece"`
	At    xy     `json:"at"`
}

type move struct {
	Index     int  `json:"index"`
	At        xy   `json:"at"`
	Path      []xy `json:"path,omitempty"`
	Untouched bool `json:"untouched,omitempty"` // of an end: the drag was refused
}

func (d *Doubt) stored() *move {
	if d == nil {
		return nil
	}
	m := &move{Index: d.Index, At: pair(d.To)}
	for _, p := range d.Path {
		m.Path = append(m.Path, pair(p))
	}
	return m
}

type doubt struct {
	At  xy           `json:"at"`
	May belief.Kinds `json:"may"`
}

type xy [2]float64

func pair(p physical.Point) xy     { return xy{p.X, p.Y} }
func (p xy) point() physical.Point { return physical.Point{X: p[0], Y: p[1]} }

func stored(pieces []physical.Placed) []placed {
	list := make([]placed, len(pieces))
	for i, p := range pieces {
		list[i] = placed{p.Piece.String(), pair(p.At)}
	}
	return list
}

func (p placed) read() (physical.Placed, error) {
	if len(p.Piece) != 1 || physical.Piece(p.Piece[0]).Kind() == physical.Unknown {
		return physical.Placed{}, fmt.Errorf("%.20q is not a piece", p.Piece)
	}
	return physical.Placed{Piece: physical.Piece(p.Piece[0]), At: p.At.point()}, nil
}

func geometryOf(m *physical.Machine) geometry {
	g := geometry{SquareMM: m.SquareMM, A1: pair(m.A1), Spares: stored(m.Spares)}
	for _, slot := range m.Slots {
		g.Slots = append(g.Slots, pair(slot))
	}
	return g
}

// changedKey names a key of the machine file in which two geometries differ, if there is one.
func (g geometry) changedKey(now geometry) string {
	switch {
	case g.SquareMM != now.SquareMM:
		return "board.square_mm"
	case g.A1 != now.A1:
		return "board.a1_mm"
	case !slices.Equal(g.Slots, now.Slots):
		return "[[storage]]"
	case !slices.Equal(g.Spares, now.Spares):
		return "[[spare]]"
	}
	return ""
}

func (r record) line() []byte {
	text, _ := json.Marshal(r) // it holds only strings and finite numbers
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(text), text)
}

// encode ends with the aim even if there is none, so that the pieces are never in the last record.
func encode(s State, m *physical.Machine) []byte {
	whole := &snapshot{
		Geometry: geometryOf(m), Pieces: stored(s.Known.Guess.Pieces), Away: s.Known.Away, Astray: s.Known.Astray,
		Doubt: s.Doubt.stored(), Halted: s.Halted, Asked: s.Asked, Faults: s.Faults, Question: s.Question.stored(),
	}
	for index := range whole.Pieces {
		if s.Known.Guess.Loose(index) {
			whole.Loose = append(whole.Loose, index)
		}
	}
	for _, p := range s.Known.Doubts {
		whole.Doubts = append(whole.Doubts, doubt{pair(p.At), p.May})
	}
	return slices.Concat(fmt.Appendln(nil, magic+strconv.Itoa(version)), record{State: whole}.line(), record{Aim: s.Aim.stored()}.line())
}

func decode(text []byte, m *physical.Machine) (State, error) {
	// What follows the last line end is a record that was torn, and so was never acted on.
	lines := bytes.Split(text, []byte("\n"))
	lines, torn := lines[:len(lines)-1], lines[len(lines)-1]
	if len(lines) < 2 || !bytes.HasPrefix(lines[0], []byte(magic)) {
		return State{}, errors.New("it is damaged at its start")
	}
	if given := string(lines[0][len(magic):]); !slices.Contains([]string{"1", "2", strconv.Itoa(version)}, given) {
		return State{}, fmt.Errorf("it is version %.20q, and this Lodestone reads versions 1 to %d", given, version)
	}
	// Unless it is whole but for a spoilt line end: that one may have been acted on.
	if n := len(torn) - 1; n > 0 && torn[n] != 0 {
		if _, err := parse(torn[:n]); err == nil {
			return State{}, errors.New("it is damaged at its end")
		}
	}
	var state State
	for i, line := range lines[1:] {
		r, err := parse(line)
		if err == nil && r.State != nil {
			if key := r.State.Geometry.changedKey(geometryOf(m)); key != "" {
				return State{}, fmt.Errorf("the machine's geometry has changed since it was written: %s differs; change it back", key)
			}
		}
		if err == nil {
			state, err = r.apply(state, m)
		}
		if err != nil {
			return State{}, fmt.Errorf("it is damaged at line %d: %w", i+2, err)
		}
	}
	return state, nil
}

func parse(line []byte) (r record, err error) {
	sum, text, _ := bytes.Cut(line, []byte(" "))
	if string(sum) != fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) {
		return r, errors.New("its checksum is wrong")
	}
	return r, json.Unmarshal(text, &r)
}
