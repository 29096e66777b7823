package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"lodestone/internal/board/sense"
	"lodestone/internal/sys/sleep"
	"lodestone/physical"
)

const (
	steadyTime   = 100 * time.Millisecond // that a reading must last
	flickerTime  = time.Second            // after which a switch at the edge of its reach is taken as it is
	scanTime     = time.Second            // that a slow scanner may take to show a piece
	mismatchTime = 3 * time.Second        // that the board may read wrong, as under a passing hand
	startingTime = 10 * time.Second       // that the sensors may take over their first reading
)

// feeler is the witness of a board with sensors.
type feeler struct {
	*mover
	sensors Sensors
}

func (f *feeler) sees(square physical.Square) bool {
	return !slices.Contains(f.launcher.Config.Sensors.Masked, square)
}

// await returns the first steady reading in which a test finds no fault, or else the fault.
func (f *feeler) await(ctx context.Context, patience time.Duration, fault func(sense.Reading) error) (sense.Reading, error) {
	for began := time.Now(); ; {
		u, waited := f.sensors.Latest(), time.Since(began)
		err, limit := u.Err, startingTime
		if err == nil {
			err, limit = fault(u.Reading), patience
		}
		if err == nil && (time.Since(u.At) >= steadyTime || waited >= flickerTime) || err != nil && waited >= limit {
			return u.Reading, err
		}
		if err := sleep.For(ctx, steadyTime/5); err != nil {
			return u.Reading, err
		}
	}
}

// awaitCoil waits out the coil's pull on the sensors, if it has just been on.
func (f *feeler) awaitCoil(ctx context.Context) error {
	return sleep.For(ctx, time.Until(f.releasedAt.Add(f.launcher.Config.Sensors.Settle+steadyTime)))
}

// misread returns an error if a reading rules out a layout. Near a piece that is off its centre, and near a path on
// which one roams, anything may be felt.
func (f *feeler) misread(r sense.Reading, layout physical.Layout, roams []physical.Point) error {
	m := f.machine()
	want, _ := m.Survey(layout)
	for _, square := range r.Differences(want) {
		centre := m.Centre(square)
		near := func(at physical.Point) bool { return at.Distance(centre) < 0.9*m.SquareMM }
		explained := slices.ContainsFunc(layout.Pieces, func(p physical.Placed) bool { return near(p.At) })
		for i := range roams {
			explained = explained || near(centre.NearestBetween(roams[max(0, i-1)], roams[i]))
		}
		if want[square] != physical.NoPiece {
			return fmt.Errorf("the %s is not felt on %v", want[square].Name(), square)
		} else if !explained {
			return fmt.Errorf("something is felt on %v, which should be empty", square)
		}
	}
	return nil
}

func (f *feeler) confirm(ctx context.Context, layout physical.Layout) error {
	if err := f.awaitCoil(ctx); err != nil {
		return err
	}
	_, err := f.await(ctx, mismatchTime, func(r sense.Reading) error { return f.misread(r, layout, nil) })
	return err
}

// look returns the reading while the piece in doubt is somewhere about a path, provided that all others are in place.
func (f *feeler) look(ctx context.Context, roams ...physical.Point) (sense.Reading, error) {
	if err := f.awaitCoil(ctx); err != nil {
		return sense.Reading{}, err
	}
	others := f.layout.With(f.away, physical.OffTable)
	return f.await(ctx, mismatchTime, func(r sense.Reading) error { return f.misread(r, others, roams) })
}

func (f *feeler) arrived(ctx context.Context, l *lane) (bool, error) {
	for began := time.Now(); ; {
		r, err := f.look(ctx, l.points(f.machine())...)
		if filled := r.Squares[l.end()].Filled(); err != nil || filled || time.Since(began) >= scanTime {
			return filled, err
		}
		if err := sleep.For(ctx, steadyTime); err != nil {
			return false, err
		}
	}
}

// retrieve combs the lane. At each point where the reading allows the piece to be, the magnet comes on and goes to the
// nearest empty square, until the piece is felt there. A magnet that passes may shift the piece, so it tries twice.
func (f *feeler) retrieve(ctx context.Context, l *lane) (physical.Square, error) {
	m, index := f.machine(), f.away
	piece := f.layout.Pieces[index].Piece
	for _, stepMM := range []float64{0.7 * m.RadiusMM(piece), 0.35 * m.RadiusMM(piece)} {
		for _, at := range stepsAlong(l.points(m), stepMM) {
			r, err := f.look(ctx, l.points(m)...)
			if err != nil {
				return 0, err
			}
			empty, ok := f.nearestEmpty(r, l, at)
			if !ok || !f.mayBeAt(r, l, at, stepMM) {
				continue
			}
			if err := f.drag(ctx, f.through(index, at, m.Centre(empty)), m.Centre(empty)); err != nil {
				return 0, err
			}
			if r, err = f.look(ctx, l.points(m)...); err != nil || r.Squares[empty].Filled() {
				return empty, err
			}
		}
	}
	return 0, fmt.Errorf("the %s came off the magnet between %v and %v, and was not found again", piece.Name(), l.squares[0], l.end())
}

// mayBeAt reports whether a reading allows the lane's piece to be within half a step of a point.
func (f *feeler) mayBeAt(r sense.Reading, l *lane, at physical.Point, stepMM float64) bool {
	reachMM := f.launcher.Map.Tuning.ReachMM
	return !slices.ContainsFunc(l.squares, func(square physical.Square) bool {
		mm := f.machine().Centre(square).Distance(at)
		return r.Squares[square].Filled() && mm > reachMM+stepMM/2 || r.Squares[square] == sense.Empty && mm < 0.8*reachMM-stepMM/2
	})
}

// nearestEmpty leaves a run long enough to take up the lag, so that the piece arrives centred.
func (f *feeler) nearestEmpty(r sense.Reading, l *lane, at physical.Point) (nearest physical.Square, ok bool) {
	m, leastMM := f.machine(), math.Inf(1)
	for _, square := range l.squares {
		if mm := m.Centre(square).Distance(at); r.Squares[square] == sense.Empty && mm >= 2*m.Magnet.LagMM && mm < leastMM {
			nearest, leastMM, ok = square, mm, true
		}
	}
	return nearest, ok
}
