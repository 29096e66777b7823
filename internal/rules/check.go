package rules

import (
	"slices"

	"lodestone/physical"
)

var (
	knightSteps = [...][2]int{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}
	kingSteps   = [...][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}
)

// kingAttacked is written here because the library tells of check only through a move's flags, which can be wrong.
func (p Position) kingAttacked(colour physical.Colour) bool {
	king := physical.Square(slices.Index(p.placement[:], physical.NewPiece(colour, physical.King)))
	knight := physical.NewPiece(colour.Other(), physical.Knight)
	for _, step := range knightSteps {
		if from, ok := physical.SquareAt(king.File()+step[0], king.Rank()+step[1]); ok && p.placement[from] == knight {
			return true
		}
	}
	for _, step := range kingSteps {
		piece, distance := p.firstAlong(king, step)
		if piece == physical.NoPiece || piece.Colour() == colour {
			continue
		}
		kind, diagonal := piece.Kind(), step[0] != 0 && step[1] != 0
		if kind == physical.Queen || kind == physical.Bishop && diagonal || kind == physical.Rook && !diagonal {
			return true
		}
		if distance == 1 && (kind == physical.King || kind == physical.Pawn && diagonal && step[1] == forward(colour)) {
			return true
		}
	}
	return false
}

func (p Position) firstAlong(from physical.Square, step [2]int) (physical.Piece, int) {
	for distance := 1; ; distance++ {
		square, ok := physical.SquareAt(from.File()+distance*step[0], from.Rank()+distance*step[1])
		if !ok {
			return physical.NoPiece, 0
		}
		if piece := p.placement[square]; piece != physical.NoPiece {
			return piece, distance
		}
	}
}
