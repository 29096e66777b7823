package game

// A start position with pieces left off is a game at odds, from its first move. Until each side has moved twice, pieces
// that are put back join the game again, since they may only have been late or have fallen.

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/gesture"
	"lodestone/physical"
)

// maxRejoinPly is the last at which a piece that was left off may come back.
const maxRejoinPly = 3

var errOdds = errors.New("a move was made with pieces left off, so a game at odds has begun")

// Rejoined is the kind of the event for pieces that have come back into a game at odds.
const Rejoined EventKind = "rejoined"

func startAtOdds(filled gesture.Squares) (rules.Position, error) {
	return rules.ParseFEN(filled.Keep(physical.StartPlacement()).String() + " w KQkq")
}

// LeftOff returns the pieces that a game at odds is played without.
func (g *Game) LeftOff() []physical.Piece {
	first := g.Moves.At(0).Position()
	filled := gesture.Filled(first.Placement())
	if !filled.IsStartAtOdds() || filled.Keep(physical.StartPlacement()) != first.Placement() {
		return nil
	}
	return (^filled).Pieces(physical.StartPlacement())
}

// MayGiveOdds reports whether a first move would begin a game at odds, with the pieces as they stand.
func (s Status) MayGiveOdds() bool {
	if s.Board.Felt == nil || s.Ply > 0 {
		return false
	}
	filled := s.Game.filledIn(s.Board.Felt.Reading, s.Game.Moves.Position().Placement())
	return filled != gesture.Start && s.mayOpenAtOdds(filled)
}

// mayOpenAtOdds reports whether pieces that stand so are a new game, and not the one in hand with some of them in the
// air. The board may still be asking for those that are left off.
func (s Status) mayOpenAtOdds(filled gesture.Squares) bool {
	f, inGame := s.Board.Fault, gesture.Filled(s.Game.Moves.Position().Placement())
	waits := !f.Stands() || f.Kind == board.HelpNeeded && !f.Halted
	inPlay := !s.Game.Result.Over() && (s.Game.Moves.Ply() > 0 || !inGame.IsStartAtOdds())
	ofGame := filled == inGame || inPlay && filled&^inGame == 0
	return filled.IsStartAtOdds() && !ofGame && waits && s.Policy.open()
}

// tickOdds looks at a board that has stood still for long enough.
func (t *Table) tickOdds(s Status, standing physical.Placement) (again time.Time) {
	history := &t.gestures.history
	filled, steadyAt := history.Latest()
	opening, opened := history.Opening()
	opened = opened && opening.Before != gesture.Start && s.mayOpenAtOdds(opening.Before) && filled != gesture.Filled(standing)
	fuller, rejoined := s.withPiecesBack(filled, standing)
	switch {
	case !opened && !rejoined:
		return again
	case time.Now().Before(steadyAt):
		return steadyAt
	case rejoined:
		t.rejoin(fuller, filled, standing)
	default:
		t.openAtOdds(opening)
	}
	*history = gesture.History{}
	return again
}

func (t *Table) openAtOdds(o gesture.Opening) {
	g, move := &t.Game, rules.Move{From: o.From, To: o.To}
	position, err := startAtOdds(o.Before)
	if err != nil || !slices.Contains(position.Moves(), move) {
		return
	}
	setup := Setup{Turned: g.Turned, cause: errOdds}
	if g.Moves.Ply() == 0 && t.mode() == t.modes[0] && g.Players[physical.White].IsPerson() { // it was only waiting for this
		setup.Players, setup.Names, setup.Clock, setup.Sequel = g.Players, g.Names, g.Clock.TimeControl, true
	}
	t.Replace(rules.NewGame(position), setup)
	t.Board.AcceptTidying(g.placement(position))
	_ = t.mode().Handle(t, Move{move, true}) // it is legal, in a game that refuses none
}

// withPiecesBack returns the game as it would have gone with the pieces that have been put back on their squares.
func (s Status) withPiecesBack(filled gesture.Squares, standing physical.Placement) (*rules.Game, bool) {
	g, p := &s.Game, s.Policy
	had, back := gesture.Filled(g.Moves.At(0).Position().Placement()), filled&^gesture.Filled(standing)
	switch {
	case g.Moves.Ply() == 0, g.Moves.Ply() > maxRejoinPly, g.Result.Over(), p.Fixed != nil, p.Locked != nil, p.Unkept:
		return nil, false
	case back == 0, back&(had|^gesture.Start) != 0, gesture.Filled(standing)&^filled != 0, len(g.LeftOff()) == 0:
		return nil, false
	case s.Board.Fault.Stands() && !onlyHandsStopGantry(s.Board):
		return nil, false
	}
	first, err := startAtOdds(had | back)
	if err != nil {
		return nil, false
	}
	fuller := rules.NewGame(first)
	for ply := range g.Moves.Ply() {
		if fuller, err = fuller.Play(g.Moves.At(ply + 1).Last()); err != nil {
			return nil, false
		}
	}
	return fuller, true
}

// rejoin leaves the gantry any reply that the pieces have held up.
func (t *Table) rejoin(fuller *rules.Game, filled gesture.Squares, standing physical.Placement) {
	g, start := &t.Game, physical.StartPlacement()
	for square := range physical.Squares {
		if filled.Has(square) && standing[square] == physical.NoPiece {
			standing[square] = start[square]
		}
	}
	g.Moves = fuller // the clocks stay as they are
	t.SetMoves(fuller, false)
	t.showFrom(facing(standing, g.Turned))
	t.Publish(Event{Kind: Rejoined, News: Speech{Text: "The game goes on with what you have put back."}})
}
