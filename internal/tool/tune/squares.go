package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"lodestone/internal/machine/calibration"
	"lodestone/physical"
)

const (
	roughMM    = 5    // how far off the calibration may be at the start
	leastLagMM = 0.3  // less than this is the measurement's own error
	maxScatter = 0.06 // of a square: how far a sensor may be from where the others put it
)

var alongX, alongY = physical.Point{X: 1}, physical.Point{Y: 1}

// finding is where a square's sensor is, by the calibration in force.
type finding struct {
	square                physical.Square
	expected, at          physical.Point
	reachMM, leastReachMM float64 // along the axis on which it is greater, and along the other
}

// chooseSquares returns three squares on the third rank and three on the sixth, wide apart. A middle one comes first,
// as it has the most room to measure the lag.
func (t *tuner) chooseSquares() (squares []physical.Square, err error) {
	for _, rank := range []int{2, 5} {
		var files []int
		for _, file := range []int{3, 1, 6, 4, 5, 2} {
			crowded := slices.ContainsFunc(files, func(other int) bool { return other >= file-1 && other <= file+1 })
			if !crowded && t.witness.sees(squareAt(file, rank)) {
				files, squares = append(files, file), append(squares, squareAt(file, rank))
			}
		}
		if len(files) < 2 {
			return nil, fmt.Errorf("sensors.masked leaves too few sensors on rank %d", rank+1)
		}
	}
	return squares, nil
}

// findSquares measures the squares' places, the lag and the reach, and puts them in force.
func (t *tuner) findSquares(ctx context.Context) error {
	squares, err := t.chooseSquares()
	if err != nil {
		return err
	}
	t.roughMM = roughMM
	var findings []finding
	last := finding{reachMM: t.launcher.Map.Tuning.ReachMM}
	for i, square := range squares {
		if last, err = t.findSquare(ctx, square, last, i == 0); err != nil {
			return err
		}
		findings = append(findings, last)
		off := last.at.Sub(last.expected)
		t.say("Square %d of %d: %v is %+.1f mm in X and %+.1f mm in Y from its place, and its sensor reaches %.1f mm.",
			i+1, len(squares), square, off.X, off.Y, last.reachMM)
	}
	t.roughMM = 0
	return t.adopt(ctx, findings)
}

// findSquare brings a pawn forward on to a square, and leaves it on the centre. The last finding is its first guess.
func (t *tuner) findSquare(ctx context.Context, square physical.Square, last finding, first bool) (f finding, err error) {
	m, shift := t.machine(), last.at.Sub(last.expected)
	home := squareAt(square.File(), map[int]int{2: 1, 5: 6}[square.Rank()])
	f = finding{square: square, expected: m.Centre(square), at: m.Centre(square).Add(shift), reachMM: last.reachMM}
	p := probe{tuner: t, square: square, index: t.pieceOn(home)}
	x, y := alongX.Scale(m.SquareMM/2), alongY.Scale(m.SquareMM/2)
	if err := t.drag(ctx, t.through(p.index, m.Centre(home).Add(shift), f.at), f.expected, f.at.Add(x), f.at.Sub(x), f.at, f.at.Add(y), f.at.Sub(y)); err != nil {
		return f, err
	}
	if err := t.witness.confirm(ctx, t.layout.With(p.index, f.expected)); err != nil {
		return f, t.notFollowed(t.layout.Pieces[p.index].Piece, err)
	}
	if first {
		if err := p.findLag(ctx, f.at, f.reachMM); err != nil {
			return f, err
		}
	}
	// Opposite edges are equally far from the centre, whatever the sensor's shape and however far the piece trails.
	var reachMM [2]float64
	for i, axis := range []physical.Point{alongX, alongY} {
		ahead, err := p.edge(ctx, f.at, axis, f.reachMM, outwards)
		if err != nil {
			return f, err
		}
		behind, err := p.edge(ctx, f.at, axis.Scale(-1), 2*f.reachMM-ahead, outwards)
		if err != nil {
			return f, err
		}
		f.at, f.reachMM = f.at.Add(axis.Scale((ahead-behind)/2)), (ahead+behind)/2
		reachMM[i] = f.reachMM
	}
	if err := t.drag(ctx, t.through(p.index, t.layout.Pieces[p.index].At, f.at), f.expected); err != nil {
		return f, err
	}
	if err := t.witness.confirm(ctx, t.layout.With(p.index, f.expected)); err != nil {
		return f, err
	}
	f.reachMM, f.leastReachMM = slices.Max(reachMM[:]), slices.Min(reachMM[:])
	t.layout = t.layout.Loosened(p.index) // until the calibration is known
	return f, t.settle(f.expected)
}

// adopt puts the findings in force, and centres the pawns by them.
func (t *tuner) adopt(ctx context.Context, findings []finding) error {
	m, was := t.machine(), t.launcher.Map.Tuning
	place, tuning := fit(findings), was
	tuning.ReachMM, t.leastReachMM = 0, math.Inf(1)
	for _, f := range findings {
		if mm := place(f.expected).Distance(f.at); mm > maxScatter*m.SquareMM {
			return fmt.Errorf("the sensor of %v is %.1f mm from where the others put it; check that it is under the centre, "+
				"and that no belt slips", f.square, mm)
		}
		t.leastReachMM = min(t.leastReachMM, f.leastReachMM)
		tuning.ReachMM = max(tuning.ReachMM, math.Ceil(f.reachMM*10)/10)
	}
	for i, corner := range calibration.CornerCentres(m) {
		tuning.Corners[i] = t.launcher.Map.ToController(place(corner))
	}
	if was.ShiftMM(tuning) < physical.CentredMM { // and a travel that ends on a square would lose it
		tuning.Corners = was.Corners
	}
	if _, err := t.launcher.Map.With(tuning); err != nil {
		return fmt.Errorf("with the squares where they were found, %w; widen gantry.min_mm and gantry.max_mm, or move the board", err)
	}
	return t.retune(ctx, tuning)
}

// fit returns the map from expected places to found ones, by least squares. It scales, turns and skews only if that
// explains clearly more than chance would, since far from the middle those would magnify the sensors' own scatter.
func fit(findings []finding) func(physical.Point) physical.Point {
	n := float64(len(findings))
	var middle, shift physical.Point
	for _, f := range findings {
		middle, shift = middle.Add(f.expected.Scale(1/n)), shift.Add(f.at.Sub(f.expected).Scale(1/n))
	}
	var xx, xy, yy float64
	var byX, byY physical.Point
	for _, f := range findings {
		p, off := f.expected.Sub(middle), f.at.Sub(f.expected).Sub(shift)
		xx, xy, yy = xx+p.X*p.X, xy+p.X*p.Y, yy+p.Y*p.Y
		byX, byY = byX.Add(off.Scale(p.X)), byY.Add(off.Scale(p.Y))
	}
	determinant := xx*yy - xy*xy
	perX, perY := byX.Scale(yy).Sub(byY.Scale(xy)).Scale(1/determinant), byY.Scale(xx).Sub(byX.Scale(xy)).Scale(1/determinant)

	shifted := func(p physical.Point) physical.Point { return p.Add(shift) }
	whole := func(p physical.Point) physical.Point {
		return shifted(p).Add(perX.Scale(p.X - middle.X)).Add(perY.Scale(p.Y - middle.Y))
	}
	var shiftedSum, wholeSum float64 // of squared errors
	for _, f := range findings {
		shiftedSum += math.Pow(shifted(f.expected).Distance(f.at), 2)
		wholeSum += math.Pow(whole(f.expected).Distance(f.at), 2)
	}
	const addedTerms, leastF = 4, 2
	if (shiftedSum-wholeSum)/addedTerms > leastF*wholeSum/(2*n-6) {
		return whole
	}
	return shifted
}
