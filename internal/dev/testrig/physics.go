package testrig

import (
	"cmp"
	"math"
	"math/rand/v2"

	"lodestone/physical"
)

// Physics is what the machine file does not know of a real table. A limit of 0 is none. With it the magnet takes any
// piece whose base it is under, and may come on under none.
type Physics struct {
	LagMM       float64 // in place of the machine's
	HoldsMMS    float64 // above this speed a pawn comes off, at a random place, and other pieces above 90% of it
	HoldsMMS2   float64 // the same for the acceleration along the path, on a bare Table
	GrabSeconds float64 // after a shorter wait the piece stays behind
	NoiseMM     float64 // the standard deviation, on each axis, of where a piece comes to rest
	ScatterMM   float64 // the same for where each switch is mounted, and for its reach
	Seed        uint64
}

// physics is Physics at work.
type physics struct {
	Physics
	random   *rand.Rand
	switches [physical.Squares]struct {
		off     physical.Point
		reachMM float64
	}
	waited float64 // seconds since the magnet came on
}

func (t *table) setPhysics(p Physics) {
	t.physics = &physics{Physics: p, random: rand.New(rand.NewPCG(p.Seed, 0))}
	for i := range t.physics.switches {
		t.physics.switches[i].off, t.physics.switches[i].reachMM = t.physics.jitter(p.ScatterMM), t.physics.jitter(p.ScatterMM).X
	}
}

func (p *physics) jitter(mm float64) physical.Point {
	return physical.Point{X: p.random.NormFloat64(), Y: p.random.NormFloat64()}.Scale(mm)
}

func (t *table) lagMM() float64 {
	if t.physics != nil {
		return t.physics.LagMM
	}
	return t.machine.Magnet.LagMM
}

// strain decides where along a move its piece comes off, if the move is too much for it.
func (t *table) strain(m move, mm float64) {
	p, share := t.physics, 0.9
	if t.pieces[t.caught].Piece.Kind() == physical.Pawn {
		share = 1
	}
	switch {
	case !math.IsInf(t.grip.leftMM, 1) || mm == 0:
	case p.waited < p.GrabSeconds-1e-9:
		t.grip.leftMM = 0
	case m.speedMMS > share*cmp.Or(p.HoldsMMS, math.Inf(1)), m.accelerationMMS2 > share*cmp.Or(p.HoldsMMS2, math.Inf(1)):
		t.grip.leftMM = p.random.Float64() * mm
	}
}

// closed reports whether the switch of a square or a slot feels a piece, or the live coil. The squares come first.
func (t *table) closed(input int, at physical.Point) bool {
	reachMM := max(0.3*t.machine.SquareMM, t.machine.HandErrorMM+physical.CentredMM)
	if t.physics != nil && input < len(t.physics.switches) {
		at, reachMM = at.Add(t.physics.switches[input].off), reachMM+t.physics.switches[input].reachMM
	}
	for _, p := range t.pieces {
		if off := p.At.Sub(at); off.Dot(off) <= reachMM*reachMM {
			return true
		}
	}
	return t.magnetOn && t.head.Distance(at) <= reachMM
}
