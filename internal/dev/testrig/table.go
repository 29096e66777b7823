package testrig

import (
	"fmt"
	"math"
	"strings"

	"lodestone/physical"
)

const roundingMM = 0.06

// table is the pieces, and the magnet that pulls one of them on a leash as long as the lag.
type table struct {
	machine  *physical.Machine
	report   func(format string, args ...any)
	pieces   []physical.Placed
	loose    map[int]bool // pieces that a hand put down, and the magnet has not touched since
	head     physical.Point
	magnetOn bool
	caught   int // the piece that the magnet has, or -1
	grip     grip
	physics  *physics // nil on a table that is just as its machine file says
	drags    int
	gcode    *strings.Builder
}

func newTable(m *physical.Machine, report func(string, ...any)) table {
	t := table{machine: m, report: report, pieces: m.StartLayout().Pieces, loose: map[int]bool{}, caught: -1, gcode: &strings.Builder{}}
	t.gcode.WriteString("G21 G90\n")
	return t
}

// switchMagnet is exported as M8 and M9, whatever the command was.
func (t *table) switchMagnet(on bool) {
	if on == t.magnetOn {
		return
	}
	t.magnetOn = on
	if on {
		t.gcode.WriteString("M8\n")
		t.drags++
		t.grip.begin()
		if t.physics != nil {
			t.physics.waited = 0
		}
		t.grab()
		t.checkKeepOut(t.head)
	} else {
		t.gcode.WriteString("M9\n")
		t.release()
	}
}

// grab catches the piece over the magnet. One that a hand put down may stand further off, and is pulled in.
func (t *table) grab() {
	for i, p := range t.pieces {
		reachMM := physical.CentredMM
		if t.loose[i] {
			reachMM += t.machine.HandErrorMM
		}
		if t.physics != nil {
			reachMM, t.loose[i] = t.machine.RadiusMM(p.Piece), true
		}
		if p.At.Distance(t.head) <= reachMM {
			t.caught = i
			if t.loose[i] {
				t.pull(t.head)
			}
			delete(t.loose, i)
			return
		}
	}
	if _, looks := t.machine.SlotUnder(t.head); !looks && t.physics == nil {
		t.report("the magnet came on over no piece, at %v", t.head)
	}
}

// release lets the piece go. On a bin's line it leaves the table.
func (t *table) release() {
	if t.caught < 0 {
		return
	}
	if t.physics != nil {
		t.pieces[t.caught].At = t.pieces[t.caught].At.Add(t.physics.jitter(t.physics.NoiseMM))
	}
	if _, binned := t.machine.BinUnder(t.pieces[t.caught].At); binned {
		t.pieces[t.caught].At = physical.OffTable
	}
	t.caught = -1
}

func (t *table) pause(seconds float64) {
	fmt.Fprintf(t.gcode, "G4 P%.3f\n", seconds)
	if t.physics != nil {
		t.physics.waited += seconds
	}
}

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
	if t.physics != nil {
		t.strain(m, from.Distance(to))
	}
	steps := math.Ceil(from.Distance(to) / stepMM)
	for step := range int(steps) {
		magnet := from.Add(to.Sub(from).Scale(float64(step+1) / steps))
		if t.slips(from.Distance(to) / steps) {
			return
		}
		t.checkKeepOut(magnet)
		if t.pull(magnet) {
			t.checkContact(t.pieces[t.caught])
		}
	}
}

// pull draws the caught piece to within the lag of the magnet, and reports whether that moved it.
func (t *table) pull(magnet physical.Point) bool {
	piece, lag := &t.pieces[t.caught], t.lagMM()
	leash := piece.At.Sub(magnet)
	if leash.Length() <= lag {
		return false
	}
	piece.At = magnet.Add(leash.Scale(lag / leash.Length()))
	return true
}

func (t *table) checkKeepOut(magnet physical.Point) {
	needed := t.machine.Magnet.KeepOutMM - roundingMM
	if needed <= 0 || t.physics != nil && t.caught < 0 { // a search for a lost piece passes near it
		return
	}
	for i, other := range t.pieces {
		if offset := other.At.Sub(magnet); i != t.caught && offset.Dot(offset) < needed*needed {
			t.report("the magnet came too near the %s at %v", other.Piece.Name(), other.At)
		}
	}
}

func (t *table) checkContact(moving physical.Placed) {
	m := t.machine
	clearanceMM := m.ClearanceMM - roundingMM
	if t.physics != nil { // whose errors are what the clearance is for
		clearanceMM = 0
	}
	for i, other := range t.pieces {
		needed, offset := m.RadiusMM(moving.Piece)+m.RadiusMM(other.Piece)+clearanceMM, other.At.Sub(moving.At)
		if i != t.caught && offset.Dot(offset) < needed*needed {
			t.report("the %s came too near the %s at %v", moving.Piece.Name(), other.Piece.Name(), other.At)
		}
	}
}
