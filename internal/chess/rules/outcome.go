package rules

import "lodestone/physical"

// Ending is the rule by which a game is over.
type Ending int

// The endings. The last two end the game at once, with no claim.
const (
	NotOver Ending = iota
	Checkmate
	Stalemate
	InsufficientMaterial
	DeadPosition // behind a wall of pawns
	ThreefoldRepetition
	FiftyMoves
)

func (e Ending) String() string {
	return [...]string{"none", "checkmate", "stalemate", "insufficient material", "dead position", "threefold repetition", "fifty moves"}[e]
}

// Outcome is how a game stands by the rules alone.
type Outcome struct {
	Ending Ending
	Winner physical.Colour // only of a checkmate
}

// Over reports whether the game has ended.
func (o Outcome) Over() bool { return o.Ending != NotOver }

// Result returns the outcome as PGN writes it.
func (o Outcome) Result() string {
	switch o.Ending {
	case NotOver:
		return "*"
	case Checkmate:
		return [...]string{physical.White: "1-0", physical.Black: "0-1"}[o.Winner]
	}
	return "1/2-1/2"
}

// Outcome judges the last position. It looks back at most 100 plies.
func (g *Game) Outcome() Outcome {
	const fiftyMovesPlies = 100
	p := g.position
	switch stuck := len(p.Moves()) == 0; {
	case stuck && p.InCheck():
		return Outcome{Ending: Checkmate, Winner: p.turn.Other()}
	case stuck:
		return Outcome{Ending: Stalemate}
	case !p.CanMate(physical.White) && !p.CanMate(physical.Black):
		return Outcome{Ending: InsufficientMaterial}
	case p.walledOff(physical.White) && p.walledOff(physical.Black):
		return Outcome{Ending: DeadPosition}
	case p.halfMoves >= fiftyMovesPlies:
		return Outcome{Ending: FiftyMoves}
	case g.occurrences() >= 3:
		return Outcome{Ending: ThreefoldRepetition}
	}
	return Outcome{}
}

// occurrences counts the last position. Nothing before the last capture or pawn move can equal it.
func (g *Game) occurrences() (count int) {
	for earlier := g; earlier != nil && g.ply-earlier.ply <= g.position.HalfMoves(); earlier = earlier.previous {
		if earlier.position.Same(g.position) {
			count++
		}
	}
	return count
}

// CanMate reports whether a side has the material to mate, given the worst play of the other.
func (p Position) CanMate(colour physical.Colour) bool {
	var own, other [physical.King + 1]int
	var bishopsOn [2]int // by the square's colour, of both sides
	for square, piece := range p.placement {
		if piece == physical.NoPiece {
			continue
		}
		if piece.Colour() == colour {
			own[piece.Kind()]++
		} else {
			other[piece.Kind()]++
		}
		if piece.Kind() == physical.Bishop {
			bishopsOn[physical.Square(square).Colour()]++
		}
	}
	// A lone minor piece mates only a king that is hemmed in by a piece of its own, which cannot parry the check.
	switch knights, bishops := own[physical.Knight], own[physical.Bishop]; {
	case own[physical.Pawn]+own[physical.Rook]+own[physical.Queen] > 0, knights > 0 && knights+bishops > 1:
		return true
	case knights == 1:
		return other[physical.Pawn]+other[physical.Knight]+other[physical.Bishop]+other[physical.Rook] > 0
	case bishops > 0:
		return min(bishopsOn[0], bishopsOn[1]) > 0 || other[physical.Pawn]+other[physical.Knight] > 0
	}
	return false
}
