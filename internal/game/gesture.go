package game

// What a person can say with the pieces alone, so that an evening needs no screen. Pieces are held up for a second:
//
//	before a game, the black king held up   "I play Black", and the engine begins
//	a king and its queen held up together   the same, with that side's pieces turned to White's usual place
//	the white queen on an empty rank        Choose
//	in a game, the opponent's king held up  Help
//	both kings held up, or the button       Yes
//
// Each of the last three is published as the News of a Gestured event: the core gives them no meaning.
// odds.go has the start position with pieces left off, and tidy.go and kings.go the two gestures that end a game.

import (
	"errors"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/gesture"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// Choose is the white queen put on a square, from the start position. The gantry puts her back.
type Choose struct{ Square physical.Square }

// Help asks for a hint.
type Help struct{}

// Yes answers whatever has been asked. The event's Fault is the one that stood, since before the gesture began.
type Yes struct {
	Button  bool
	MidMove bool // the pieces show something other than the game
}

// House is how a game is played that the pieces begin. It holds until it is changed.
type House struct {
	TwoPlayers bool        `json:"two_players,omitempty"`
	Clock      TimeControl `json:"clock,omitzero"`
}

// What a client is told when the pieces replace its game.
var (
	errTidied     = errors.New("the pieces were put in the start position, so a new game has begun")
	errKings      = errors.New("the kings were put in the centre, so a new game has begun")
	errSideChosen = errors.New("a king was held up to choose a side, so a new game has begun")
)

// doublePressTime is too soon after a press of the button for a person to have heard another question.
const doublePressTime = 2 * time.Second

type gestureReader struct {
	history   gesture.History
	pressedAt time.Time // of the last press of the button that was dealt with
}

func (t *Table) tickGestures(status board.Status) (again time.Time) {
	felt, r, g := status.Felt, &t.gestures, &t.Game
	if felt == nil {
		return again
	}
	if felt.Problem != "" || status.State == board.Moving || status.State == board.Stopping || status.Fault.MagnetOn {
		r.history = gesture.History{}
		return again
	}
	s, standing := Status{Game: *g, Policy: t.Policy(), Board: status}, facing(t.standing(status), g.Turned)
	filled := g.filledIn(felt.Reading, standing)
	if hold := r.history.Feel(time.Now(), filled); hold.Squares != 0 {
		t.handleHold(hold, filled, standing, s)
		return again
	}
	return t.tickOdds(s, standing)
}

// tickButton comes after tickHand, which takes any press that confirms a move.
func (t *Table) tickButton(status board.Status) (again time.Time) {
	felt, last := status.Felt, t.gestures.pressedAt
	if felt == nil || !felt.PressedAt.After(last) {
		return again
	}
	if t.gestures.pressedAt = felt.PressedAt; felt.PressedAt.Sub(last) >= doublePressTime {
		standing := facing(t.standing(status), t.Game.Turned)
		t.sayYes(Yes{Button: true, MidMove: t.Game.filledIn(felt.Reading, standing) != gesture.Filled(standing)}, felt.PressedAt, status.Fault)
	}
	return again
}

// sayYes leaves out a gesture that began before the board stopped, and so cannot be an answer to that.
func (t *Table) sayYes(yes Yes, began time.Time, fault board.Fault) {
	if began.After(fault.RaisedAt) {
		t.Publish(Event{Kind: Gestured, News: yes, Fault: fault})
	}
}

// filledIn returns the game's squares on which a piece is felt. A masked one is taken to be as in a placement.
func (g *Game) filledIn(reading sense.Reading, masked physical.Placement) (filled gesture.Squares) {
	for square := range physical.Squares {
		if cell := reading.Squares[g.Square(square)]; cell.Filled() || cell == sense.Unknown && masked[square] != physical.NoPiece {
			filled |= 1 << square
		}
	}
	return filled
}

func (t *Table) handleHold(hold gesture.Hold, filled gesture.Squares, standing physical.Placement, s Status) {
	g, position := &t.Game, t.Game.Moves.Position()
	midMove, atOdds := filled != gesture.Filled(standing), s.mayOpenAtOdds(filled)
	unbegun := atOdds || g.Both(player.Open) && g.atStart() && filled == gesture.Start
	switch {
	case unbegun:
		standing = physical.StartPlacement()
	case s.Board.Fault.SetUp:
		standing = position.Placement()
	case t.reader.shown != nil:
		standing = t.reader.shown.Position().Placement()
	}
	switch pieces := hold.Squares.Pieces(standing); {
	case len(pieces) != hold.Squares.Count():
	case string(pieces) == "Kk":
		t.sayYes(Yes{MidMove: midMove}, hold.Began, s.Board.Fault)
	case unbegun && (string(pieces) == "k" || string(pieces) == "kq" || string(pieces) == "KQ"):
		t.chooseSide(pieces[0].Colour(), len(pieces) == 2, filled, atOdds)
	case len(pieces) == 1 && pieces[0] == physical.NewPiece(position.Turn().Other(), physical.King) && !midMove && t.reader.live && g.ToMove().IsPerson():
		t.Publish(Event{Kind: Gestured, News: Help{}})
	}
}

// chooseSide begins a game against the engine for a person who has chosen a side.
func (t *Table) chooseSide(side physical.Colour, turn bool, filled gesture.Squares, atOdds bool) {
	g := &t.Game
	setup := Setup{Players: Both(player.Engine), Clock: g.House.Clock, Turned: g.Turned, cause: errSideChosen}
	if setup.Players[side] = player.Hand; turn {
		setup.Turned = side == physical.Black
	}
	if !atOdds {
		_ = t.Begin(g.Moves, setup, nil) // a board that has stopped says why itself
	} else if position, err := startAtOdds(filled); err == nil {
		t.beginAsItStands(g.placement(position), position, setup)
	}
}

// beginAsItStands begins a game on pieces that a person has arranged, whatever the board was doing or asking.
func (t *Table) beginAsItStands(standing physical.Placement, position rules.Position, setup Setup) {
	t.Replace(rules.NewGame(position), setup)
	t.SetMoves(t.Game.Moves, false)
	t.showFrom(standing)
}

// showFrom records that a person has arranged the pieces, and has the gantry bring the game's position about from there.
func (t *Table) showFrom(standing physical.Placement) {
	t.Board.AcceptTidying(standing)
	if standing != t.Game.placement(t.Game.Moves.Position()) {
		t.Board.Add(t.Job(t.Game.Moves, nil))
	}
}

// isMenuChoice reports whether a move that is not legal is the white queen's choice from the menu.
func (t *Table) isMenuChoice(move rules.Move) bool {
	return t.Game.atStart() && physical.StartPlacement()[move.From] == 'Q' && t.Policy().open()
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
