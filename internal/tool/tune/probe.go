package tune

import (
	"context"
	"fmt"
	"math"

	"lodestone/physical"
)

// The ways in which a piece may come to an edge of a sensor's reach.
const (
	outwards = 1.0
	inwards  = -1.0
)

const edgeMM = 0.25 // to within which an edge is found

// probe puts one pawn down about one square's sensor. The live coil reads as a piece, so it is felt only at rest.
type probe struct {
	*tuner
	square     physical.Square
	index      int
	extraLagMM float64 // by which the true lag may exceed the one in force
}

// feltAt puts the pawn down at a point, coming from far enough back along a heading to take up the lag.
func (p *probe) feltAt(ctx context.Context, at, heading physical.Point) (bool, error) {
	m, from := p.machine(), p.layout.Pieces[p.index].At
	runMM := 2*(m.Magnet.LagMM+p.extraLagMM) + 1
	d := p.through(p.index, from, at.Sub(heading.Scale(runMM)), at)
	if step := at.Sub(from); step.Dot(heading) > max(2*p.extraLagMM, 0.999*step.Length()) { // it is lined up already
		d = p.through(p.index, from, at)
	}
	if err := p.drag(ctx, d, m.Centre(p.square)); err != nil {
		return false, err
	}
	r, err := p.sensors.look(ctx, m.Centre(p.square), at)
	return r.Squares[p.square].Filled(), err
}

// edge returns how far from a point, in a direction, the sensor stops feeling the pawn. It steps away from a guess
// until it has crossed the edge, and then halves the gap.
func (p *probe) edge(ctx context.Context, from, direction physical.Point, guessMM, way float64) (float64, error) {
	squareMM := p.machine().SquareMM
	inside, outside := math.Inf(-1), math.Inf(1)
	for mm, stepMM := guessMM, 2*edgeMM; outside-inside > edgeMM+1e-9; stepMM = min(2*stepMM, 16*edgeMM) {
		if mm < -squareMM/4 || mm > squareMM*3/4 {
			return 0, fmt.Errorf("the sensor of %v has no edge to its reach; check it with `lodestone doctor`, or raise sensors.settle_ms", p.square)
		}
		felt, err := p.feltAt(ctx, from.Add(direction.Scale(mm)), direction.Scale(way))
		if err != nil {
			return 0, err
		}
		if felt {
			inside, mm = mm, min(mm+stepMM, (mm+outside)/2)
		} else {
			outside, mm = mm, max(mm-stepMM, (mm+inside)/2)
		}
	}
	return (inside + outside) / 2, nil
}

// findLag comes to one edge from both sides. A piece that trails further than was allowed for stops short both times,
// so the two edges lie apart by twice the error.
func (p *probe) findLag(ctx context.Context, centre physical.Point, edgeGuessMM float64) error {
	squareMM := p.machine().SquareMM
	p.extraLagMM = squareMM / 8
	for errorMM := p.extraLagMM; errorMM > 0.8*p.extraLagMM; { // a run-up that was too short shows less than the whole
		leaving, err := p.edge(ctx, centre, alongX, edgeGuessMM, outwards)
		if err != nil {
			return err
		}
		entering, err := p.edge(ctx, centre, alongX, leaving, inwards)
		if err != nil {
			return err
		}
		errorMM, edgeGuessMM = (leaving-entering)/2, (leaving+entering)/2
		tuning := p.launcher.Map.Tuning
		if math.Abs(errorMM) >= leastLagMM {
			tuning.LagMM = math.Round((tuning.LagMM+errorMM)*10) / 10
		}
		if tuning.LagMM < leastLagMM {
			tuning.LagMM = 0
		}
		if tuning.LagMM > squareMM/2 {
			return fmt.Errorf("the pawn trails the magnet by %g mm, which is over half a square", tuning.LagMM)
		}
		if err := p.retune(ctx, tuning); err != nil {
			return err
		}
	}
	p.extraLagMM = 0
	p.say("A piece trails the magnet by %g mm.", p.machine().Magnet.LagMM)
	return nil
}
