package view

import (
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/physical"
)

// tableState is where everything is. Pieces are named by their index in Pieces.
type tableState struct {
	Pieces   []point   `json:"pieces"`
	Head     point     `json:"head"`
	Aside    []int     `json:"aside"`
	OffTable []int     `json:"offTable"` // in a bin or in a person's hand
	StandIns []standIn `json:"standIns"`
	Drags    [][]point `json:"drags"`
	Motion   *motion   `json:"motion"`
	Speed    float64   `json:"speed"`
}

type point [2]float64

type standIn struct {
	Square string `json:"square"`
	Kind   string `json:"kind"`
}

type motion struct {
	Path         []point `json:"path"`
	Piece        *int    `json:"piece"`   // the one being dragged, unless the magnet is off or only looks for one
	Elapsed      float64 `json:"elapsed"` // in the gantry's seconds, as are the rest
	Seconds      float64 `json:"seconds"`
	Grab         float64 `json:"grab"`
	Release      float64 `json:"release"`
	Acceleration float64 `json:"acceleration"`
	LagMM        float64 `json:"lag"`
}

func describeTable(m *physical.Machine, status board.Status, g *game.Game) tableState {
	t := tableState{
		Head: pointOf(status.Layout.Head), Aside: []int{}, OffTable: []int{}, Speed: status.Speed, Motion: describeMotion(m, status),
		Pieces:   each(status.Layout.Pieces, func(p physical.Placed) point { return pointOf(p.At) }),
		Drags:    each(status.Drags, func(d physical.Drag) []point { return each(d.Path, pointOf) }),
		StandIns: each(status.StandIns, func(s board.StandIn) standIn { return standIn{g.Square(s.Square).String(), s.For.Kind().String()} }),
	}
	for i, p := range status.Layout.Pieces {
		_, onSquare := m.SquareUnder(p.At)
		_, onSlot := m.SlotUnder(p.At)
		if !p.OnTable() {
			t.OffTable = append(t.OffTable, i)
		} else if !onSquare && !onSlot {
			t.Aside = append(t.Aside, i)
		}
	}
	return t
}

func describeMotion(m *physical.Machine, status board.Status) *motion {
	now := status.Motion
	if now == nil {
		return nil
	}
	described := &motion{
		Path: each(now.Path, pointOf), Piece: now.Piece, Elapsed: time.Since(now.Began).Seconds() * status.Speed, Seconds: now.Seconds,
		Acceleration: m.Gantry.AccelerationMMS2, LagMM: m.Magnet.LagMM,
	}
	if now.Magnet {
		described.Acceleration = m.Gantry.DragAcceleration()
		described.Grab, described.Release = m.Magnet.DwellSeconds()
	}
	return described
}

func pointOf(p physical.Point) point { return point{p.X, p.Y} }

// each converts a list. The result is never nil, which JSON would write as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
