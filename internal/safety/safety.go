// Package safety is the last check before a plan reaches a motor. It replays the magnet's path and follows the piece,
// trusting nothing that the planner worked out. It shares no geometry with the planner, not even vector arithmetic,
// so that one mistake cannot be made twice.
package safety

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"lodestone/physical"
)

const (
	roundingMM   = 0.005 // forgiven in a gap
	leashErrorMM = 0.03  // forgiven too with lag, for the steps in which it is simulated
	leashStepMM  = 0.05
	landingMM    = 0.1 // how far from the place that a drag names the piece may be
)

// table holds where the pieces really are, as complex numbers.
type table struct {
	machine *physical.Machine
	pieces  []physical.Placed
	at      []complex128
}

// Check returns an error for the first drag that would leave the gantry's travel, miss its piece, land it elsewhere
// than it says, or bring its base nearer to another than the clearance. Two bases that start too near may part.
func Check(m *physical.Machine, from physical.Layout, drags []physical.Drag) error {
	t := table{machine: m, pieces: from.Pieces}
	for _, piece := range from.Pieces {
		t.at = append(t.at, number(piece.At))
	}
	for i, drag := range drags {
		err := t.checkForm(drag)
		if err == nil {
			err = t.follow(drag)
		}
		if err != nil {
			return fmt.Errorf("the plan failed the safety check: drag %d of %d is unsafe: %w", i+1, len(drags), err)
		}
	}
	return nil
}

// checkForm words its comparisons so that a NaN fails them.
func (t *table) checkForm(drag physical.Drag) error {
	if drag.Index < 0 || drag.Index >= len(t.pieces) || t.pieces[drag.Index].Piece != drag.Piece {
		return fmt.Errorf("piece %d is not a %s", drag.Index, drag.Piece.Name())
	}
	if len(drag.Path) < 2 {
		return errors.New("it has no path")
	}
	for _, point := range drag.Path {
		if !t.machine.Gantry.Reaches(point) {
			return fmt.Errorf("%v is outside the gantry's travel", point)
		}
	}
	at := t.at[drag.Index]
	if !within(at, number(drag.From), landingMM) {
		return fmt.Errorf("the %s is at %v, not at %v", drag.Piece.Name(), point(at), drag.From)
	}
	if !within(at, number(drag.Path[0]), physical.CentredMM) {
		return fmt.Errorf("the magnet comes on at %v, but the %s is at %v", drag.Path[0], drag.Piece.Name(), point(at))
	}
	return nil
}

func (t *table) follow(drag physical.Drag) error {
	limits := t.limits(drag.Index)
	magnet := number(drag.Path[0])
	for _, next := range drag.Path {
		if err := t.pull(drag.Index, magnet, number(next), limits); err != nil {
			return err
		}
		magnet = number(next)
	}
	if at := t.at[drag.Index]; !within(at, number(drag.To), landingMM) {
		return fmt.Errorf("the %s lands at %v, not at %v", drag.Piece.Name(), point(at), drag.To)
	}
	return nil
}

// limits returns how near the centre of a held piece may come to that of each other.
func (t *table) limits(held int) []float64 {
	m, forgiven := t.machine, roundingMM
	if m.Magnet.LagMM > 0 {
		forgiven += leashErrorMM
	}
	limits := make([]float64, len(t.pieces))
	for i, other := range t.pieces {
		bases := (m.BaseMM[other.Piece.Kind()] + m.BaseMM[t.pieces[held].Piece.Kind()]) / 2
		limits[i] = min(bases+m.ClearanceMM, cmplx.Abs(t.at[i]-t.at[held])) - forgiven
	}
	return limits
}

// pull moves the magnet along one segment, with the piece on a leash as long as the lag.
func (t *table) pull(held int, start, end complex128, limits []float64) error {
	lag, steps := t.machine.Magnet.LagMM, 1
	if lag > 0 {
		steps += int(cmplx.Abs(end-start) / leashStepMM)
	}
	var near []int
	for i, at := range t.at {
		if i != held && distanceToSegment(at, start, end) < limits[i]+lag+physical.CentredMM {
			near = append(near, i)
		}
	}
	for step := 1; step <= steps; step++ {
		magnet, was := start+(end-start)*complex(float64(step)/float64(steps), 0), t.at[held]
		leash := length(was - magnet)
		if leash <= lag {
			continue
		}
		t.at[held] = magnet + (was-magnet)*complex(lag/leash, 0)
		for _, i := range near {
			if distanceToSegment(t.at[i], was, t.at[held]) < limits[i] {
				return fmt.Errorf("the %s would come too near the %s on %s",
					t.pieces[held].Piece.Name(), t.pieces[i].Piece.Name(), t.machine.Describe(point(t.at[i])))
			}
		}
	}
	return nil
}

// distanceToSegment turns the plane so that the segment lies along the real axis.
func distanceToSegment(p, start, end complex128) float64 {
	span := length(end - start)
	if span == 0 {
		return length(p - start)
	}
	turned := (p - start) * cmplx.Conj(end-start) * complex(1/span, 0)
	return length(turned - complex(min(span, max(0, real(turned))), 0))
}

func within(a, b complex128, mm float64) bool { return length(a-b) <= mm }
func length(z complex128) float64             { return math.Sqrt(real(z)*real(z) + imag(z)*imag(z)) }
func number(p physical.Point) complex128      { return complex(p.X, p.Y) }
func point(z complex128) physical.Point       { return physical.Point{X: real(z), Y: imag(z)} }
