package physical

import (
	"fmt"
	"slices"
	"strings"
)

// Placement says which piece is on each square.
type Placement [Squares]Piece

// StartPlacement returns the placement at the start of a game.
func StartPlacement() Placement {
	var p Placement
	copy(p[:], []Piece("RNBQKBNRPPPPPPPP"))
	copy(p[48:], []Piece("pppppppprnbqkbnr"))
	return p
}

// Turned returns the placement with the pieces turned round: a1's piece is on h8.
func (p Placement) Turned() Placement {
	slices.Reverse(p[:])
	return p
}

// Differences returns the squares on which two placements differ.
func (p Placement) Differences(q Placement) (squares []Square) {
	for square := range Squares {
		if p[square] != q[square] {
			squares = append(squares, square)
		}
	}
	return squares
}

// IsStart reports whether p is the start position, either way round.
func (p Placement) IsStart() bool { return p == StartPlacement() || p.Turned() == StartPlacement() }

// ParsePlacement reads the first field of a FEN.
func ParsePlacement(field string) (Placement, error) {
	var p Placement
	rows := strings.Split(field, "/")
	if len(rows) != 8 {
		return p, fmt.Errorf("it has %d ranks, not 8", len(rows))
	}
	for i, row := range rows {
		rank, file := 7-i, 0
		for _, r := range row {
			switch {
			case r >= '1' && r <= '8':
				file += int(r - '0')
			case r > 'z' || Piece(r).Kind() == Unknown:
				return Placement{}, fmt.Errorf("%+q on rank %d is not a piece", r, rank+1)
			default:
				if square, ok := SquareAt(file, rank); ok {
					p[square] = Piece(r)
				}
				file++
			}
		}
		if file != 8 {
			return Placement{}, fmt.Errorf("rank %d has %d squares, not 8", rank+1, file)
		}
	}
	return p, nil
}

// String returns the placement as the first field of a FEN.
func (p Placement) String() string {
	var text []byte
	for rank := 7; rank >= 0; rank-- {
		for file, piece := range p[rank*8:][:8] {
			switch {
			case piece != NoPiece:
				text = append(text, byte(piece))
			case file > 0 && p[rank*8+file-1] == NoPiece:
				text[len(text)-1]++
			default:
				text = append(text, '1')
			}
		}
		text = append(text, '/')
	}
	return string(text[:len(text)-1])
}
