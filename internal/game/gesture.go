package game

// What a person can say with the pieces alone, so that an evening needs no screen. Pieces are held up for a second:
//
//	the start position, less any pieces     a new game, whose first move takes that side
//	before it, the black king held up       "I play Black", and the engine begins
//	a king and its queen held up together   the same, with that side's pieces turned to White's usual place
//	the white queen on an empty rank        Choose
//	in a game, the opponent's king held up  Help
//	both kings held up, or the button       Yes
//
// tidy.go and kings.go have the two that end a game.

import (
	"errors"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/gesture"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// Gesture is the News of a Gestured event: one of the types below. The core gives them no meaning.
type Gesture interface{ gesture() }

// Choose is the white queen put on a square, from the start position. The gantry puts her back.
type Choose struct{ Square physical.Square }

// Help asks for a hint.
type Help struct{}

// Yes answers whatever has been asked. The event's Fault is the one that stood.
type Yes struct{ Button bool }

func (Choose) gesture() {}
func (Help) gesture()   {}
func (Yes) gesture()    {}

// House is how a game is played that the pieces begin. It holds until it is changed.
type House struct {
	TwoPlayers bool        `json:"two_players,omitempty"`
	Clock      TimeControl `json:"clock,omitzero"`
}

// What a client is told when the pieces replace its game.
var (
	errTidied  = errors.New("the pieces were put in the start position, so a new game has begun")
	errKings   = errors.New("the kings were put in the centre, so a new game has begun")
	errClaimed = errors.New("a king was held up to choose a side, so a new game has begun")
	errOdds    = errors.New("a move was made with pieces left off, so a game at odds has begun")
)

type gestureReader struct {
	history   gesture.History
	pressedAt time.Time // of the last press of the button that was dealt with
}

func (t *Table) tickGestures(status board.Status) (again time.Time) {
	felt, r, g := status.Felt, &t.gestures, &t.Game
	if felt == nil {
		return again
	}
	if pressed := felt.PressedAt; pressed.After(r.pressedAt) {
		if r.pressedAt = pressed; pressed.After(status.Fault.RaisedAt) {
			t.Publish(Event{Kind: Gestured, News: Yes{Button: true}, Fault: status.Fault})
		}
	}
	if felt.Problem != "" || status.State == board.Moving || status.State == board.Stopping || status.Fault.MagnetOn {
		r.history = gesture.History{}
		return again
	}
	standing, reading := g.orient(t.standing(status)), felt.Reading
	if g.Turned {
		reading = reading.Turned()
	}
	filled := filledIn(reading, standing)
	if held := r.history.Feel(time.Now(), filled); held != 0 {
		t.handleHeld(held, filled, standing, status)
	}
	opening, ok := r.history.Opening()
	if !ok || opening.Before == gesture.Filled(physical.StartPlacement()) || !t.mayOpenAtOdds(opening.Before, status) {
		return again
	} else if time.Now().Before(opening.Due) {
		return opening.Due
	}
	r.history = gesture.History{}
	t.openAtOdds(opening)
	return again
}

// filledIn takes a masked square to be as the record has it.
func filledIn(reading sense.Reading, standing physical.Placement) gesture.Squares {
	for square, cell := range reading.Squares {
		if cell != sense.Unknown {
			standing[square] = map[bool]physical.Piece{true: 'P'}[cell.Filled()]
		}
	}
	return gesture.Filled(standing)
}

func (t *Table) handleHeld(held, filled gesture.Squares, standing physical.Placement, status board.Status) {
	g := &t.Game
	unbegun := g.Both(player.Open) && g.Moves.Ply() == 0 && g.Moves.Position().Same(rules.Start()) && filled.IsStartAtOdds()
	if unbegun = unbegun && !status.Fault.Halted || t.mayOpenAtOdds(filled, status); unbegun {
		standing = physical.StartPlacement()
	}
	lifted := held.Keep(standing)
	pieces := slices.DeleteFunc(lifted[:], func(p physical.Piece) bool { return p == physical.NoPiece })
	slices.Sort(pieces)
	switch name := string(pieces); {
	case name == "Kk":
		t.Publish(Event{Kind: Gestured, News: Yes{}, Fault: status.Fault})
	case unbegun && (name == "k" || name == "kq" || name == "KQ"):
		t.claim(pieces[0].Colour(), len(pieces) == 2, filled, status)
	case name == physical.NewPiece(g.Moves.Position().Turn().Other(), physical.King).String() && t.reader.live && g.ToMove().IsPerson():
		t.Publish(Event{Kind: Gestured, News: Help{}})
	}
}

// claim begins a game against the engine for a person who has chosen a side.
func (t *Table) claim(side physical.Colour, turn bool, filled gesture.Squares, status board.Status) {
	g := &t.Game
	setup := Setup{Players: Both(player.Engine), Clock: g.House.Clock, Turned: g.Turned, cause: errClaimed}
	if setup.Players[side] = player.Hand; turn {
		setup.Turned = side == physical.Black
	}
	if position, err := startAtOdds(filled); !t.mayOpenAtOdds(filled, status) {
		_ = t.Begin(g.Moves, setup, nil) // a board that has stopped says why itself
	} else if err == nil {
		t.beginAsItStands(g.placement(position), position, setup)
	}
}

// mayOpenAtOdds reports whether pieces that stand so are a new game, and not the one in hand. The board may still be
// asking for those that are left off.
func (t *Table) mayOpenAtOdds(filled gesture.Squares, status board.Status) bool {
	f, p := status.Fault, t.Policy()
	waits := !f.Stands() || f.Kind == board.HelpNeeded && !f.Halted
	return filled.IsStartAtOdds() && filled != gesture.Filled(t.Game.Moves.Position().Placement()) && waits && p.Holds == nil && p.Locked == nil
}

func startAtOdds(filled gesture.Squares) (rules.Position, error) {
	return rules.ParseFEN(filled.Keep(physical.StartPlacement()).String() + " w KQkq")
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

// beginAsItStands begins a game on pieces that a person has arranged, whatever the board was doing or asking.
func (t *Table) beginAsItStands(standing physical.Placement, position rules.Position, setup Setup) {
	t.Replace(rules.NewGame(position), setup)
	t.SetMoves(t.Game.Moves, false)
	t.Board.AcceptTidying(standing)
	if standing != t.Game.placement(position) {
		t.Board.Add(t.Job(t.Game.Moves, nil))
	}
}

// chooses reports whether a move that is not legal is the white queen's choice from the menu.
func (t *Table) chooses(move rules.Move) bool {
	g, p := &t.Game, t.Policy()
	return g.Moves.Ply() == 0 && g.Moves.Position().Same(rules.Start()) && g.Moves.Position().Placement()[move.From] == 'Q' && p.Holds == nil && p.Locked == nil
}

// SeatByHand is Seat for a person who has made a move on the board, and so plays by the rules of the house.
func (t *Table) SeatByHand(side physical.Colour) {
	g := &t.Game
	open := g.Both(player.Open)
	if t.Seat(side, player.Hand); open && g.House.TwoPlayers {
		t.SetPlayers(Both(player.Hand))
	}
	if open && g.Moves.Ply() == 0 && !g.Clock.IsSet() {
		g.Clock = newClock(g.House.Clock)
	}
}
