package calibration

import (
	"math"

	"lodestone/physical"
)

// Tuning is all that `lodestone tune` can measure.
type Tuning struct {
	Corners [3]physical.Point // the centres of a1, h1 and a8, in the controller's millimetres

	DragSpeedMMS         float64
	DragAccelerationMMS2 float64
	GrabMS               float64
	LagMM                float64
	ReachMM              float64 // of the sensors; 0 with none
}

// figure is one number of a Tuning, and the key of the machine file that it stands in for.
type figure struct {
	key       string
	low, high float64
	of        func(*Tuning) *float64
}

var figures = []figure{
	{"gantry.drag_speed_mm_s", 1, 1e5, func(t *Tuning) *float64 { return &t.DragSpeedMMS }},
	{"gantry.drag_acceleration_mm_s2", 1, 1e6, func(t *Tuning) *float64 { return &t.DragAccelerationMMS2 }},
	{"magnet.grab_ms", 0, 1e4, func(t *Tuning) *float64 { return &t.GrabMS }},
	{"magnet.lag_mm", 0, 500, func(t *Tuning) *float64 { return &t.LagMM }},
	{"sensors.reach_mm", 1, 1000, func(t *Tuning) *float64 { return &t.ReachMM }},
}

// Change is a figure in which two tunings differ.
type Change struct {
	Key      string // of the machine file
	Old, New float64
}

// ChangesTo lists the figures that another tuning changes.
func (t Tuning) ChangesTo(other Tuning) (changes []Change) {
	for _, f := range figures {
		if was, now := *f.of(&t), *f.of(&other); was != now {
			changes = append(changes, Change{f.key, was, now})
		}
	}
	return changes
}

// ShiftMM returns the furthest that another tuning moves a square.
func (t Tuning) ShiftMM(other Tuning) float64 {
	a1, h1, a8 := other.Corners[0].Sub(t.Corners[0]), other.Corners[1].Sub(t.Corners[1]), other.Corners[2].Sub(t.Corners[2])
	return max(a1.Length(), h1.Length(), a8.Length(), h1.Add(a8).Sub(a1).Length())
}

// CornerCentres returns a1, h1 and a8 in the machine file's millimetres.
func CornerCentres(m *physical.Machine) [3]physical.Point {
	return [3]physical.Point{m.Centre(0), m.Centre(7), m.Centre(56)}
}

func untuned(m *physical.Machine, corners [3]physical.Point) Tuning {
	return Tuning{
		Corners: corners, DragSpeedMMS: m.Gantry.DragSpeedMMS, DragAccelerationMMS2: m.Gantry.DragAcceleration(),
		GrabMS: math.Round(m.Magnet.GrabSeconds*1e6) / 1e3, LagMM: m.Magnet.LagMM,
	}
}

// With returns the map with another tuning in force. It refuses one under which the machine is not valid.
func (c Map) With(t Tuning) (Map, error) {
	m := *c.described
	m.Gantry.DragSpeedMMS, m.Magnet.GrabSeconds, m.Magnet.LagMM = t.DragSpeedMMS, t.GrabMS/1000, t.LagMM
	if m.Gantry.DragAccelerationMMS2 = 0; t.DragAccelerationMMS2 < m.Gantry.AccelerationMMS2 {
		m.Gantry.DragAccelerationMMS2 = t.DragAccelerationMMS2
	}
	tuned, err := None(&m), m.Validate()
	if t.Corners != CornerCentres(&m) {
		tuned, err = New(&m, Points{t.Corners[0], t.Corners[1], t.Corners[2], c.start})
	}
	tuned.Tuning, tuned.Untuned, tuned.described, tuned.start = t, c.Untuned, c.described, c.start
	return tuned, err
}
