package pathing_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board/safety"
	"lodestone/internal/chess/rules"
	"lodestone/internal/dev/long"
	"lodestone/internal/machine/config"
	"lodestone/pathing"
	"lodestone/physical"
)

var machineCount = flag.Int("machines", 0, "the number of random machines to plan on")

var plannerNames = []string{"fast", "squares"}

func preset(t testing.TB, name string) *physical.Machine {
	t.Helper()
	c, err := config.Load("", name)
	require.NoError(t, err)
	return c.Machine
}

// board follows one layout through plans, and checks each.
type board struct {
	t       testing.TB
	machine *physical.Machine
	planner pathing.Planner
	layout  physical.Layout
}

func newBoard(t testing.TB, planner string, m *physical.Machine) *board {
	t.Helper()
	p, err := pathing.NewPlanner(planner, m)
	require.NoError(t, err)
	return &board{t, m, p, m.StartLayout()}
}

// reach plans for a placement, and requires a safe plan that gets there.
func (b *board) reach(want physical.Placement) physical.Plan {
	b.t.Helper()
	before, _ := b.machine.Survey(b.layout)
	plan, err := pathing.PlanWithHelp(b.machine, b.planner, b.layout, want)
	require.NoError(b.t, err, "from %v to %v", before, want)
	b.layout = b.layout.Handed(plan.Remove...)
	b.checkTruePlaces(plan.Drags)
	require.NoError(b.t, safety.Check(b.machine, b.layout, plan.Drags), "from %v to %v", before, want)
	b.layout = b.layout.After(plan.Drags...).Handed(plan.Return...)

	for _, square := range plan.StandIns {
		want[square] = physical.NewPiece(want[square].Colour(), physical.Pawn)
	}
	got, stored := b.machine.Survey(b.layout)
	require.Equal(b.t, want, got)
	onBoard := len(slices.DeleteFunc(got[:], func(p physical.Piece) bool { return p == physical.NoPiece }))
	onTable := slices.DeleteFunc(slices.Clone(b.layout.Pieces), func(p physical.Placed) bool { return !p.OnTable() })
	require.Len(b.t, stored, len(onTable)-onBoard, "every other piece is on a slot, or off the table")
	for i, drag := range plan.Drags {
		if slot, ok := b.machine.SlotUnder(drag.To); ok && !drag.Aside {
			require.True(b.t, b.machine.SlotTakes(slot, drag.Piece), "slot %d is kept for the other colour", slot+1)
		}
		again := slices.ContainsFunc(plan.Drags[i+1:], func(later physical.Drag) bool { return later.Index == drag.Index })
		require.Equal(b.t, again, drag.Aside)
	}
	return plan
}

// randomMachine has bases from tiny to as wide as a square allows, storage on any two sides that may be out of line
// with the board, travel that may leave no way round the outside, and perhaps lag. Unless it is to be plain, it may
// have each of the other features too.
func randomMachine(random *rand.Rand, plain bool) *physical.Machine {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	m := &physical.Machine{SquareMM: between(25, 60), ClearanceMM: between(0, 2)}
	widest := (m.SquareMM - m.ClearanceMM) * min(1, between(0.35, 1.1))
	narrowest := widest * min(1, between(0.6, 1.2))
	for kind := physical.Pawn; kind <= physical.King; kind++ {
		m.BaseMM[kind] = between(narrowest, widest)
	}
	m.BaseMM[physical.King] = widest
	m.Magnet = physical.Magnet{GrabSeconds: between(0, 0.3), ReleaseSeconds: between(0, 0.3), LagMM: max(0, between(-6, 6))}

	pitch, gap, shift := m.SquareMM, m.SquareMM, 0.0
	if random.IntN(2) == 0 {
		pitch, gap, shift = between(widest+m.ClearanceMM, m.SquareMM), m.SquareMM*between(1, 1.6), m.SquareMM*between(-0.5, 0.5)
	}
	for _, side := range random.Perm(4)[:2] {
		for n := range 16 {
			along, out := shift+pitch*float64(n%8), -gap-pitch*float64(n/8)
			if side%2 == 1 {
				out = 7*m.SquareMM - out
			}
			if side < 2 {
				along, out = out, along
			}
			m.Slots = append(m.Slots, physical.Point{X: along, Y: out})
		}
	}
	for i, slot := range random.Perm(len(m.Slots))[:random.IntN(3)] {
		m.Spares = append(m.Spares, physical.Placed{Piece: physical.Piece("Qq"[i]), At: m.Slots[slot]})
	}

	g := physical.Gantry{
		SpeedMMS: between(100, 400), DragSpeedMMS: between(40, 200), AccelerationMMS2: between(200, 2000),
		JunctionDeviationMM: max(0, between(-0.01, 0.1)),
	}
	margin := m.Magnet.LagMM + m.SquareMM*max(0, between(-0.3, 1.2))
	for _, p := range append(slices.Clone(m.Slots), m.Centre(0), m.Centre(63)) {
		g.Min = physical.Point{X: min(g.Min.X, p.X-margin), Y: min(g.Min.Y, p.Y-margin)}
		g.Max = physical.Point{X: max(g.Max.X, p.X+margin), Y: max(g.Max.Y, p.Y+margin)}
	}
	m.Gantry = g
	if !plain {
		addFeatures(random, m)
	}
	if m.Validate() != nil { // two areas met at a corner, say
		return randomMachine(random, plain)
	}
	return m
}

func addFeatures(random *rand.Rand, m *physical.Machine) {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	sometimes := func() bool { return random.IntN(5) < 2 }
	g := &m.Gantry
	g.CoreXY, g.StopsAtCorners, m.HandErrorMM = sometimes(), sometimes(), between(0, m.SquareMM/6)
	if sometimes() {
		g.DragAccelerationMMS2 = between(100, g.AccelerationMMS2)
	}
	if sometimes() {
		m.Magnet.KeepOutMM = between(0.3, 0.95) * (m.SquareMM - m.Magnet.LagMM)
	}
	if sometimes() {
		m.Magnet.MaxOnSeconds = between(2.5, 5)
	}
	if sometimes() {
		m.Slots, m.Spares = m.Slots[:max(0, random.IntN(40)-10)], nil
	}
	if sometimes() {
		m.SlotColours = map[int]physical.Colour{}
		for slot := range m.Slots {
			if colour := random.IntN(3); colour < 2 {
				m.SlotColours[slot] = physical.Colour(colour)
			}
		}
	}
	if len(m.Slots) < 30 && !sometimes() {
		x := -m.SquareMM * between(0.5, 1.5)
		bin := physical.Bin{From: physical.Point{X: x, Y: m.SquareMM * between(0, 7)}}
		bin.To = physical.Point{X: x, Y: max(bin.From.Y, m.SquareMM*between(0, 7))}
		m.Bins, g.Min.X = []physical.Bin{bin}, min(g.Min.X, x-m.Magnet.LagMM)
	}
}

// loosen has a person touch some pieces, and take one away.
func (b *board) loosen(random *rand.Rand) {
	for range 8 {
		b.layout = b.layout.Loosened(random.IntN(len(b.layout.Pieces)))
	}
	b.layout = b.layout.With(random.IntN(len(b.layout.Pieces)), physical.OffTable)
}

// checkTruePlaces puts each loose piece somewhere within the hand error, and requires that the drags are safe from
// there too. The check of a layout with no loose piece knows nothing of the margins that are being tested.
func (b *board) checkTruePlaces(drags []physical.Drag) {
	m, layout := b.machine, b.layout
	for n, drag := range drags {
		exact := physical.Layout{Pieces: slices.Clone(layout.Pieces)}
		for i := range exact.Pieces {
			if layout.Loose(i) && i != drag.Index {
				sin, cos := math.Sincos(float64(7*i + n))
				exact.Pieces[i].At = exact.Pieces[i].At.Add(physical.Point{X: cos, Y: sin}.Scale(m.HandErrorMM))
			}
		}
		if drag.From != drag.To && !slices.Equal(exact.Pieces, layout.Pieces) {
			require.NoError(b.t, safety.Check(m, exact, []physical.Drag{drag}))
		}
		if limit := m.Magnet.MaxOnSeconds; limit > 0 {
			require.Less(b.t, m.DragSeconds(drag.Path)-m.Magnet.ReleaseSeconds, limit-0.2)
		}
		layout = layout.After(drag)
	}
}

// crowded puts so many pieces of the set close together: on random squares among the first few of some sweep.
func crowded(random *rand.Rand, pieces int) (placement physical.Placement) {
	set := []physical.Piece("QRRBBNNPPPPPPPPqrrbbnnpppppppp")
	random.Shuffle(len(set), func(i, j int) { set[i], set[j] = set[j], set[i] })
	set = append(set[:pieces-2], 'K', 'k')
	room := pieces + random.IntN(12)
	first, byFiles := random.IntN(64-room+1), random.IntN(2) == 0
	for i, n := range random.Perm(room)[:pieces] {
		if n += first; byFiles {
			n = n%8*8 + n/8
		}
		placement[n] = set[i]
	}
	return placement
}

// scatter puts a few pieces down anywhere that is free, as a person might.
func (b *board) scatter(random *rand.Rand) {
	m := b.machine
	for range 30 {
		i := random.IntN(len(b.layout.Pieces))
		at := m.A1.Add(physical.Point{X: random.Float64(), Y: random.Float64()}.Scale(7 * m.SquareMM))
		if !slices.ContainsFunc(b.layout.Pieces, func(other physical.Placed) bool {
			return other.At.Distance(at) < max(m.RadiusMM(other.Piece)+m.RadiusMM(b.layout.Pieces[i].Piece)+m.ClearanceMM, m.Magnet.ReachMM())
		}) {
			b.layout = b.layout.With(i, at)
		}
	}
}

func TestRandomMachines(t *testing.T) {
	plainSeeds := []uint64{51, 112, 202} // lag, with bases as wide as a square
	seeds := slices.Clone(plainSeeds)
	for seed := range uint64(cmp.Or(*machineCount, long.Count(t, 1, 8))) {
		if !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	for _, seed := range seeds {
		for _, name := range plannerNames {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 1))
				b := newBoard(t, name, randomMachine(random, slices.Contains(plainSeeds, seed)))
				for ply, step := range rules.RandomGame(random, 40).Since(0) {
					if ply%8 == 7 && b.machine.HandErrorMM > 0 {
						b.loosen(random)
					}
					b.reach(step.Position().Placement())
				}
				b.reach(crowded(random, 32))
				b.reach(crowded(random, 2)) // fills the storage
				b.scatter(random)
				if b.machine.HandErrorMM > 0 {
					b.loosen(random)
				}
				b.reach(physical.StartPlacement())
			})
		}
	}
}
