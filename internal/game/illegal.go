package game

import (
	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/recognise"
	"lodestone/physical"
)

// rejectIllegal names an illegal move and, where it is plain what went where, has the gantry put it back and point at
// what was wrong with it.
func (t *Table) rejectIllegal(e recognise.Illegal) {
	g, illegal, move := &t.Game, &Illegal{Squares: e.Squares}, rules.Move{From: e.From, To: e.To}
	position := g.Moves.Position()
	if e.From != e.To {
		illegal.Move, illegal.Why = &move, whyIllegal(g.Moves, move, e.Why)
	}
	// Where nobody plays by hand, the move may be one that the person is about to enter elsewhere. After the game, they
	// may be tidying up.
	illegal.PutBack = e.Plain && t.reader.options.ByHand != [2]bool{} && !g.Result.Over() && !t.Config.PersonDrags()
	chooses := e.Plain && t.isMenuChoice(move)
	if chooses {
		t.Publish(Event{Kind: Gestured, News: Choose{e.To}})
		if !illegal.PutBack {
			t.setHand(Hand{Illegal: &Illegal{Squares: e.Squares}})
		}
	} else if t.setHand(Hand{Illegal: illegal}); illegal.Move != nil && !g.Result.Over() {
		t.reader.refused = illegal
	}
	if !illegal.PutBack {
		return
	}
	right := g.placement(position)
	wrong := right
	wrong[g.Square(e.From)], wrong[g.Square(e.To)] = physical.NoPiece, right[g.Square(e.From)]
	t.Board.Add(board.Job{Want: wrong, HandFrom: &right, Move: true})
	t.Board.Add(board.Job{Want: right, Move: true, Yields: true, HandNext: true})
	t.reader.live = false
	if position.InCheck() || g.Moves.ExposesKing(move) {
		t.Board.Point(g.Square(position.King(position.Turn())))
	} else if !chooses {
		t.Board.Point(g.Square(e.From))
	}
}

func whyIllegal(g *rules.Game, m rules.Move, refusal error) string {
	p := g.Position()
	castles := p.Placement()[m.From] == physical.NewPiece(p.Turn(), physical.King) && m.From%56 == 4 && (m.To == m.From+2 || m.To == m.From-2)
	switch {
	case castles && p.InCheck():
		return "you may not castle out of check"
	case castles:
		return "you may not castle once the king or that rook has moved, or across an attacked square"
	case g.ExposesKing(m) && p.InCheck():
		return "your king would still be in check"
	case g.ExposesKing(m):
		return "your king would be in check"
	}
	return refusal.Error()
}
