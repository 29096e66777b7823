package testrig

import (
	"fmt"
	"math"
	"strings"

	"lodestone/physical"
)

// table is the pieces, and the magnet that pulls one of them on a leash as long as the lag.
type table struct {
	machine  *physical.Machine
	report   func(format string, args ...any)
	pieces   []physical.Placed
	head     physical.Point
	magnetOn bool
	caught   int // the piece that the magnet has, or -1
	drags    int
	gcode    *strings.Builder
}

func newTable(m *physical.Machine, report func(string, ...any)) table {
	t := table{machine: m, report: report, pieces: m.StartLayout().Pieces, caught: -1, gcode: &strings.Builder{}}
	t.gcode.WriteString("G21 G90\n")
	return t
}

// switchMagnet is exported as M8 and M9, whatever the command was.
func (t *table) switchMagnet(on bool) {
	if on == t.magnetOn {
		return
	}
	if t.magnetOn, t.caught = on, -1; !on {
		t.gcode.WriteString("M9\n")
		return
	}
	t.gcode.WriteString("M8\n")
	t.drags++
	for i, p := range t.pieces {
		if p.At.Distance(t.head) <= physical.CentredMM {
			t.caught = i
			return
		}
	}
	t.report("the magnet came on over no piece, at %v", t.head)
}

func (t *table) pause(seconds float64) { fmt.Fprintf(t.gcode, "G4 P%.3f\n", seconds) }

func (t *table) moveHead(to physical.Point, m move) {
	const stepMM = 0.2
	from := t.head
	if t.head = to; m.rapid {
		fmt.Fprintf(t.gcode, "G0 X%.3f Y%.3f\n", to.X, to.Y)
	} else {
		fmt.Fprintf(t.gcode, "G1 X%.3f Y%.3f F%.1f\n", to.X, to.Y, m.speedMMS*60)
	}
	if t.caught < 0 {
		return
	}
	steps, lag := math.Ceil(from.Distance(to)/stepMM), t.machine.Magnet.LagMM
	for step := range int(steps) {
		magnet, piece := from.Add(to.Sub(from).Scale(float64(step+1)/steps)), &t.pieces[t.caught]
		if leash := piece.At.Sub(magnet); leash.Length() > lag {
			piece.At = magnet.Add(leash.Scale(lag / leash.Length()))
			t.checkContact(*piece)
		}
	}
}

func (t *table) checkContact(moving physical.Placed) {
	const roundingMM = 0.06
	m := t.machine
	for i, other := range t.pieces {
		needed, offset := m.RadiusMM(moving.Piece)+m.RadiusMM(other.Piece)+m.ClearanceMM-roundingMM, other.At.Sub(moving.At)
		if i != t.caught && offset.Dot(offset) < needed*needed {
			t.report("the %s came too near the %s at %v", moving.Piece.Name(), other.Piece.Name(), other.At)
		}
	}
}
