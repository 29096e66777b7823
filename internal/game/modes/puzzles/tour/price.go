package tour

import (
	"math"
	"math/bits"
	"slices"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// shape is a placement as a set of squares for each colour and kind of piece.
type shape [2 * physical.King]rules.Squares

func shapeOf(placement physical.Placement) (s shape) {
	for square, piece := range placement {
		if piece != physical.NoPiece {
			s[int(piece.Colour())*int(physical.King)+int(piece.Kind())-1] |= 1 << square
		}
	}
	return s
}

// drags returns the fewest drags that turn one shape into another.
func drags(from, to *shape) (count int) {
	for i := range from {
		count += max(bits.OnesCount64(uint64(from[i]&^to[i])), bits.OnesCount64(uint64(to[i]&^from[i])))
	}
	return count
}

// prices estimates gantry seconds in a microsecond, where the planner takes many milliseconds. It heeds no obstacles.
type prices struct {
	across [physical.Squares][physical.Squares]float64 // a drag, and the empty travel to its start
	stored [physical.Squares]float64                   // the same between a square and storage, either way
}

func pricesOf(m *physical.Machine) *prices {
	const (
		travelSquares        = 1.5 // from the end of one drag to the start of the next, in a well-ordered plan
		storageTravelSquares = 2.5
	)
	travel := func(squares float64) float64 {
		return m.Gantry.TravelSeconds(physical.Point{}, physical.Point{X: squares * m.SquareMM})
	}
	drag := func(mm float64) float64 { return m.DragSeconds([]physical.Point{{}, {X: mm}}) }
	var p prices
	var byOffset [8][8]float64
	for files := range 8 {
		for ranks := range 8 {
			byOffset[files][ranks] = travel(travelSquares) + drag(math.Hypot(float64(files), float64(ranks))*m.SquareMM)
		}
	}
	for from := range physical.Squares {
		for to := range physical.Squares {
			files, ranks := from.File()-to.File(), from.Rank()-to.Rank()
			p.across[from][to] = byOffset[max(files, -files)][max(ranks, -ranks)]
		}
		p.stored[from] = travel(storageTravelSquares) + drag(storageMM(m, m.Centre(from)))
	}
	return &p
}

// storageMM returns how far a piece is likely to go to or from storage, where the nearest slots are often no use.
func storageMM(m *physical.Machine, from physical.Point) float64 {
	if len(m.Slots) == 0 {
		return 4 * m.SquareMM
	}
	ways := make([]float64, len(m.Slots))
	for i, slot := range m.Slots {
		ways[i] = from.Distance(slot)
	}
	slices.Sort(ways)
	return ways[len(ways)/4]
}

// seconds pairs like pieces with the squares that want them, the nearest first. The rest go to or come from storage.
func (p *prices) seconds(from, to *shape) (total float64) {
	for i := range from {
		leave, fill := from[i]&^to[i], to[i]&^from[i]
		for leave != 0 && fill != 0 {
			least, bestFrom, bestTo := math.Inf(1), physical.Square(0), physical.Square(0)
			for a := range leave.All() {
				for b := range fill.All() {
					if p.across[a][b] < least {
						least, bestFrom, bestTo = p.across[a][b], a, b
					}
				}
			}
			total, leave, fill = total+least, leave&^rules.Only(bestFrom), fill&^rules.Only(bestTo)
		}
		for square := range (leave | fill).All() {
			total += p.stored[square]
		}
	}
	return total
}
