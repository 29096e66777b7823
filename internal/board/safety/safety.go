// Package safety is the last check before a plan reaches a motor. It replays the magnet's path and follows the piece,
// trusting nothing that the planner worked out. It shares no geometry with the planner, not even vector arithmetic,
// so that one mistake cannot be made twice.
package safety

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/cmplx"
	"slices"

	"lodestone/physical"
)

const (
	roundingMM   = 0.005 // forgiven in a gap
	leashErrorMM = 0.03  // forgiven too with lag, for the steps in which it is simulated
	leashStepMM  = 0.05
	landingMM    = 0.1 // how far from the place that a drag names the piece may be
	overhangMM   = 0.2 // forgiven where a base passes a bin
)

// replay holds where the pieces really are, as complex numbers.
type replay struct {
	machine *physical.Machine
	pieces  []physical.Placed
	at      []complex128
	errorMM []float64 // how far from there each may be
	baseMM  []float64 // the widest that each may have
}

// Check returns an error for the first drag that would leave the gantry's travel, miss its piece, land it elsewhere
// than it says, take it over a bin unasked, or bring its base or the live magnet too near another piece, wherever a
// loose one may stand and whatever kind it may be. A slot that may hold a piece is taken to. Two that start too near may part.
func Check(m *physical.Machine, from physical.Layout, drags []physical.Drag) error {
	r := replay{machine: m, pieces: from.Pieces}
	for i, piece := range from.Pieces {
		r.add(piece.At, max(m.BaseMM[piece.Piece.Kind()], m.BaseMM[from.Doubts.Bases[i]]), from.Loose(i))
	}
	for _, slot := range from.Doubts.Obstacles {
		r.add(slot.At, m.BaseMM[slot.Base], true)
	}
	for i, drag := range drags {
		if err := r.check(drag); err != nil {
			return fmt.Errorf("the plan failed the safety check: drag %d of %d is unsafe: %w", i+1, len(drags), err)
		}
	}
	return nil
}

func (r *replay) add(at physical.Point, baseMM float64, loose bool) {
	errorMM := 0.0
	if loose {
		errorMM = r.machine.HandErrorMM
	}
	r.at, r.baseMM, r.errorMM = append(r.at, number(at)), append(r.baseMM, baseMM), append(r.errorMM, errorMM)
}

func (r *replay) check(drag physical.Drag) error {
	if err := r.checkForm(drag); err != nil {
		return err
	}
	limits := r.limits(drag)
	if err := r.checkMagnet(drag, limits); err != nil {
		return err
	}
	end, err := r.follow(drag, limits)
	if err != nil {
		return err
	}
	if err := r.checkLanding(drag, end); err != nil {
		return err
	}
	if drag.Binned {
		end = number(physical.OffTable)
	}
	r.at[drag.Index], r.errorMM[drag.Index] = end, 0
	return nil
}

// checkForm words its comparisons so that a NaN fails them.
func (r *replay) checkForm(drag physical.Drag) error {
	if drag.Index < 0 || drag.Index >= len(r.pieces) || r.pieces[drag.Index].Piece != drag.Piece {
		return fmt.Errorf("piece %d is not a %s", drag.Index, drag.Piece.Name())
	}
	if len(drag.Path) < 2 {
		return errors.New("it has no path")
	}
	for _, point := range drag.Path {
		if !r.machine.Gantry.Reaches(point) {
			return fmt.Errorf("%v is outside the gantry's travel", point)
		}
	}
	at := r.at[drag.Index]
	if at == number(physical.OffTable) {
		return fmt.Errorf("the %s is off the table", drag.Piece.Name())
	}
	if !within(at, number(drag.From), landingMM) {
		return fmt.Errorf("the %s is at %v, not at %v", drag.Piece.Name(), point(at), drag.From)
	}
	if !within(at, number(drag.Path[0]), physical.CentredMM) {
		return fmt.Errorf("the magnet comes on at %v, but the %s is at %v", drag.Path[0], drag.Piece.Name(), point(at))
	}
	if drag.Binned && !slices.ContainsFunc(r.machine.Bins, func(bin physical.Bin) bool {
		return distanceToSegment(number(drag.To), number(bin.From), number(bin.To)) <= landingMM
	}) {
		return fmt.Errorf("there is no bin at %v for the %s", drag.To, drag.Piece.Name())
	}
	return nil
}

// limit is how near the held piece's centre, and the magnet, may come to the recorded place of another piece.
type limit struct {
	piece            int
	baseMM, magnetMM float64
}

// limits allows for loose pieces. Another may stand anywhere within its error. The held one snaps to within the lag
// of the magnet, and from there on a leash never takes two starts further apart, so that is the most it can stray.
// A drag that only centres a piece brings it nearer its place all the way, and is allowed whatever stands next to it.
func (r *replay) limits(drag physical.Drag) (limits []limit) {
	m, held, forgiven := r.machine, drag.Index, roundingMM
	if m.Magnet.LagMM > 0 {
		forgiven += leashErrorMM
	}
	centresOnly := r.errorMM[held] > 0 && !slices.ContainsFunc(drag.Path, func(p physical.Point) bool {
		return !within(number(p), r.at[held], m.Magnet.LagMM+roundingMM)
	})
	for i := range r.at {
		if i == held || r.at[i] == number(physical.OffTable) {
			continue
		}
		basesMM, apartMM := (r.baseMM[i]+r.baseMM[held])/2, length(r.at[i]-r.at[held])
		l := limit{i, min(basesMM+m.ClearanceMM, apartMM) - forgiven, min(m.Magnet.KeepOutMM, apartMM) - forgiven}
		if !centresOnly {
			l.baseMM += r.errorMM[i] + r.strayMM(held)
			l.magnetMM += r.errorMM[i]
		}
		limits = append(limits, l)
	}
	return limits
}

func (r *replay) strayMM(piece int) float64 { return min(r.errorMM[piece], r.machine.Magnet.LagMM) }

func (r *replay) checkMagnet(drag physical.Drag, limits []limit) error {
	if r.machine.Magnet.KeepOutMM == 0 {
		return nil
	}
	for start, end := range segments(drag.Path) {
		for _, l := range limits {
			if distanceToSegment(r.at[l.piece], start, end) < l.magnetMM {
				return fmt.Errorf("the live magnet would come too near %s", r.describe(l.piece))
			}
		}
	}
	return nil
}

// follow takes the held piece along behind the magnet, and returns where it ends.
func (r *replay) follow(drag physical.Drag, limits []limit) (complex128, error) {
	m, at := r.machine, r.at[drag.Index]
	for start, end := range segments(drag.Path) {
		near := slices.DeleteFunc(slices.Clone(limits), func(l limit) bool {
			return distanceToSegment(r.at[l.piece], start, end) >= l.baseMM+m.Magnet.LagMM+physical.CentredMM
		})
		for was, now := range pull(at, start, end, m.Magnet.LagMM) {
			for _, l := range near {
				if distanceToSegment(r.at[l.piece], was, now) < l.baseMM {
					return at, fmt.Errorf("the %s would come too near %s", drag.Piece.Name(), r.describe(l.piece))
				}
			}
			if !drag.Binned && r.overhangsBin(drag, was, now) {
				return at, fmt.Errorf("the %s could fall into a bin", drag.Piece.Name())
			}
			at = now
		}
	}
	return at, nil
}

func (r *replay) overhangsBin(drag physical.Drag, was, now complex128) bool {
	return slices.ContainsFunc(r.machine.Bins, func(bin physical.Bin) bool {
		from, to := number(bin.From), number(bin.To)
		neededMM := min(r.baseMM[drag.Index]/2, distanceToSegment(r.at[drag.Index], from, to))
		return distanceBetweenSegments(was, now, from, to) < neededMM-overhangMM
	})
}

// checkLanding also follows a loose piece from all round its recorded place.
func (r *replay) checkLanding(drag physical.Drag, end complex128) error {
	const starts = 12
	if !within(end, number(drag.To), landingMM) {
		return fmt.Errorf("the %s lands at %v, not at %v", drag.Piece.Name(), point(end), drag.To)
	}
	strayMM := r.strayMM(drag.Index)
	for n := 0; n < starts && strayMM > 0; n++ {
		at := r.at[drag.Index] + cmplx.Rect(strayMM, 2*math.Pi*float64(n)/starts)
		for start, end := range segments(drag.Path) {
			for _, now := range pull(at, start, end, r.machine.Magnet.LagMM) {
				at = now
			}
		}
		if !within(at, number(drag.To), landingMM) {
			return fmt.Errorf("the %s was put down by hand, and may land at %v, not at %v", drag.Piece.Name(), point(at), drag.To)
		}
	}
	return nil
}

// pull moves the magnet along one segment, with a piece on a leash as long as the lag, and yields the piece's steps.
func pull(piece, start, end complex128, lagMM float64) iter.Seq2[complex128, complex128] {
	steps := 1
	if lagMM > 0 {
		steps += int(length(end-start) / leashStepMM)
	}
	return func(yield func(was, now complex128) bool) {
		for step := 1; step <= steps; step++ {
			magnet, was := start+(end-start)*complex(float64(step)/float64(steps), 0), piece
			if leash := length(was - magnet); leash > lagMM {
				piece = magnet + (was-magnet)*complex(lagMM/leash, 0)
				if !yield(was, piece) {
					return
				}
			}
		}
	}
}

// segments yields the ends of each. The first has no length, and is where the magnet comes on.
func segments(path []physical.Point) iter.Seq2[complex128, complex128] {
	return func(yield func(start, end complex128) bool) {
		for i := range path {
			if !yield(number(path[max(0, i-1)]), number(path[i])) {
				return
			}
		}
	}
}

func (r *replay) describe(piece int) string {
	if piece >= len(r.pieces) {
		return "whatever is on " + r.machine.Describe(point(r.at[piece]))
	}
	return fmt.Sprintf("the %s on %s", r.pieces[piece].Piece.Name(), r.machine.Describe(point(r.at[piece])))
}
