package game

import (
	"slices"

	"lodestone/physical"
)

// HandAsks returns what each place must hold for play to go on, where hands have left the board wrong and it has not
// stopped. A stopped board has its own Asks.
func (s Status) HandAsks(m *physical.Machine) (asks []physical.Placed) {
	felt, illegal := s.Board.Felt, s.Hand.Illegal
	if felt == nil || inTrouble(s.Board.Fault) || illegal != nil && illegal.PutBack {
		return nil
	}
	places := slices.Clone(felt.Wrong)
	if illegal == nil && anySquare(m, places) { // a move is being made
		return nil
	} else if illegal != nil {
		squares := illegal.Squares
		if illegal.Move != nil { // a piece that it took must come back too, though that square feels right
			squares = append(slices.Clip(squares), illegal.Move.To)
		}
		for _, square := range squares {
			if at := m.Centre(s.Game.Square(square)); !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	for _, at := range places {
		asks = append(asks, physical.Placed{Piece: s.Board.Layout.PieceOn(at), At: at})
	}
	return asks
}

// anySquare reports whether any of some places is a square, and not a slot.
func anySquare(m *physical.Machine, places []physical.Point) bool {
	return slices.ContainsFunc(places, func(at physical.Point) bool { _, ok := m.SquareUnder(at); return ok })
}
