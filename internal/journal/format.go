package journal

// The file is a header, then a record a line, each led by the CRC-32 of its JSON:
//
//	lodestone journal 1
//	5d0c1a2e {"state":{"geometry":{...},"pieces":[{"piece":"R","at":[125,25]},...]}}
//	0b7f33c1 {"want":"rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R"}
//	91e4a6d0 {"begin":{"index":6,"at":[375,125]}}
//	c2188f57 {"end":{"index":6,"at":[375,125]}}

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"lodestone/physical"
)

const (
	magic   = "lodestone journal "
	version = 1
)

// record has one field set.
type record struct {
	State *snapshot `json:"state,omitempty"`
	Want  *string   `json:"want,omitempty"` // empty for none
	Begin *move     `json:"begin,omitempty"`
	End   *move     `json:"end,omitempty"`
}

type snapshot struct {
	Geometry geometry `json:"geometry"`
	Pieces   []placed `json:"pieces"`
	Doubt    *move    `json:"doubt,omitempty"`
	Halted   bool     `json:"halted,omitempty"`
	Asked    bool     `json:"asked,omitempty"`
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
	Index int `json:"index"`
	At    xy  `json:"at"`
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

// encode ends with the wanted placement even if there is none, so that the pieces are never in the last record.
func encode(s State, m *physical.Machine) []byte {
	whole, want := &snapshot{Geometry: geometryOf(m), Pieces: stored(s.Pieces), Halted: s.Halted, Asked: s.Asked}, ""
	if s.Doubt != nil {
		whole.Doubt = &move{s.Doubt.Index, pair(s.Doubt.To)}
	}
	if s.Want != nil {
		want = s.Want.String()
	}
	return slices.Concat(fmt.Appendln(nil, magic+strconv.Itoa(version)), record{State: whole}.line(), record{Want: &want}.line())
}

func decode(text []byte, m *physical.Machine) (State, error) {
	// What follows the last line end is a record that was torn, and so was never acted on.
	lines := bytes.Split(text, []byte("\n"))
	lines, torn := lines[:len(lines)-1], lines[len(lines)-1]
	if len(lines) < 2 || !bytes.HasPrefix(lines[0], []byte(magic)) {
		return State{}, errors.New("it is damaged at its start")
	}
	if given := string(lines[0][len(magic):]); given != strconv.Itoa(version) {
		return State{}, fmt.Errorf("it is version %.20q, and this Lodestone reads version %d", given, version)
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
			state, err = r.apply(state)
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

var errOutOfOrder = errors.New("a record is missing or out of order")

// apply returns the state after a record.
func (r record) apply(s State) (State, error) {
	switch {
	case r.State != nil:
		return r.State.state()
	case s.Pieces == nil:
		return s, errOutOfOrder
	case r.Want != nil && *r.Want == "":
		s.Want = nil
	case r.Want != nil:
		want, err := physical.ParsePlacement(*r.Want)
		s.Want = &want
		return s, err
	case r.Begin != nil && s.Doubt == nil && r.Begin.Index >= 0 && r.Begin.Index < len(s.Pieces):
		s.Doubt = &Doubt{r.Begin.Index, r.Begin.At.point()}
	case r.End != nil && s.Doubt != nil && s.Doubt.Index == r.End.Index:
		s.Pieces, s.Doubt = physical.Layout{Pieces: s.Pieces}.With(r.End.Index, r.End.At.point()).Pieces, nil
	default:
		return s, errOutOfOrder
	}
	return s, nil
}

func (whole *snapshot) state() (State, error) {
	s := State{Halted: whole.Halted, Asked: whole.Asked}
	for _, p := range whole.Pieces {
		if len(p.Piece) != 1 || physical.Piece(p.Piece[0]).Kind() == physical.Unknown {
			return s, fmt.Errorf("%.20q is not a piece", p.Piece)
		}
		s.Pieces = append(s.Pieces, physical.Placed{Piece: physical.Piece(p.Piece[0]), At: p.At.point()})
	}
	if s.Pieces == nil {
		return s, errors.New("it lists no pieces")
	}
	if whole.Doubt != nil {
		return record{Begin: whole.Doubt}.apply(s)
	}
	return s, nil
}
