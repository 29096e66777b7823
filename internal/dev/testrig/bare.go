package testrig

import (
	"fmt"
	"slices"

	"lodestone/physical"
)

// Table is the rig's table with no controller under it, for tests that move the head themselves. It is for one
// goroutine at a time.
type Table struct {
	table
	Accidents []string
}

// NewTable returns a table with the pieces in the start position.
func NewTable(m *physical.Machine) *Table {
	t := &Table{}
	t.table = newTable(m, func(format string, args ...any) { t.Accidents = append(t.Accidents, fmt.Sprintf(format, args...)) })
	return t
}

// MoveHead moves the head in a straight line, with any piece that the magnet has.
func (t *Table) MoveHead(to physical.Point) {
	t.moveHead(to, move{rapid: true})
	t.gcode.Reset()
}

// SetPhysics makes the table differ from its machine file.
func (t *Table) SetPhysics(p Physics) { t.setPhysics(p) }

// Carry is MoveHead at a pace, which Physics may find too much for the piece.
func (t *Table) Carry(to physical.Point, pace Effort) {
	t.moveHead(to, move{speedMMS: pace.SpeedMMS, accelerationMMS2: pace.AccelerationMMS2})
	t.gcode.Reset()
}

// Pause lets time pass with the head at rest.
func (t *Table) Pause(seconds float64) { t.pause(seconds) }

// Feels reports whether a square's switch is closed.
func (t *Table) Feels(square physical.Square) bool {
	return t.closed(int(square), t.machine.Centre(square))
}

// SwitchMagnet switches the magnet.
func (t *Table) SwitchMagnet(on bool) { t.switchMagnet(on) }

// Place puts a piece somewhere by hand.
func (t *Table) Place(piece int, at physical.Point) {
	if t.pieces[piece].At, t.loose[piece] = at, true; t.caught == piece {
		t.caught = -1
	}
}

// Drop is the rig's.
func (t *Table) Drop(afterMM float64) { t.grip.planned = append(t.grip.planned, afterMM) }

// State returns the pieces, the head, the magnet and the count of drags.
func (t *Table) State() State {
	return State{Pieces: slices.Clone(t.pieces), Head: t.head, MagnetOn: t.magnetOn, Drags: t.drags, Accidents: t.Accidents}
}
