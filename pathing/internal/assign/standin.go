package assign

import (
	"fmt"
	"slices"
	"strings"

	"lodestone/physical"
)

// standIn returns the wanted placement with pawns in place of the pieces that the set lacks.
func (t *Task) standIn(want physical.Placement) (physical.Placement, error) {
	var surplus [256]int
	for i, p := range t.From.Pieces {
		if t.usable(i) {
			surplus[p.Piece]++
		}
	}
	for _, piece := range want {
		surplus[piece]--
	}
	need := want
	for _, colour := range []physical.Colour{physical.White, physical.Black} {
		pawn := physical.NewPiece(colour, physical.Pawn)
		if surplus[pawn] < 0 {
			return need, fmt.Errorf("the set lacks %s", countOf(-surplus[pawn], pawn.Name()))
		}
		var lacking []string
		pawns := surplus[pawn]
		for kind := physical.King; kind > physical.Pawn; kind-- {
			if piece := physical.NewPiece(colour, kind); surplus[piece] < 0 {
				lacking, pawns = append(lacking, countOf(-surplus[piece], piece.Name())), pawns+surplus[piece]
				for _, square := range t.leftWithout(piece, squaresOf(want, piece)) {
					need[square], t.StandIns = pawn, append(t.StandIns, square)
				}
			}
		}
		if pawns < 0 {
			return need, fmt.Errorf("the set lacks %s, and has %s free to stand in",
				strings.Join(lacking, " and "), countOf(surplus[pawn], pawn.Name()))
		}
	}
	slices.Sort(t.StandIns)
	return need, nil
}

// leftWithout shares out too few real pieces among the squares that want them, and returns the other squares.
// A real piece keeps its square, and so does a pawn that already stands in.
func (t *Task) leftWithout(piece physical.Piece, squares []physical.Square) []physical.Square {
	board, _ := t.Machine.Survey(t.From)
	pawn, owned := physical.NewPiece(piece.Colour(), physical.Pawn), t.like(piece)
	served := match(len(owned), len(squares), func(n, s int) float64 {
		mm := t.wayMM(owned[n], squares[s])
		if mm > physical.CentredMM {
			mm += touchMM
		}
		if board[squares[s]] == pawn {
			mm += touchMM
		}
		return mm
	})
	var rest []physical.Square
	for s, square := range squares {
		if !slices.Contains(served, s) {
			rest = append(rest, square)
		}
	}
	return rest
}

func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
