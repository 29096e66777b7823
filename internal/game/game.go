// Package game is the one game that has the board: its moves, seats, clocks and result, and keeping it. It knows chess,
// and no millimetres. Whatever differs between kinds of game belongs to a Mode (mode.go), which works on the Table
// (table.go, moves.go). People reach it through the Manager (actions.go, enter.go, assume.go) or the sensors (hand.go), and hear of
// it through a Session (session.go, event.go).
package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/internal/sys/textfile"
	"lodestone/physical"
)

// Setup is how a game is to be played.
type Setup struct {
	Players  [2]player.Kind // by colour
	Names    [2]string      // of the people among them, where they are known
	Level    int            // of the engine; 0 for the one in force
	Adaptive bool           // the level follows the person's results, in later games too, until one is chosen
	Clock    TimeControl
	Turned   bool // the pieces are turned round, with Black on ranks 1 and 2

	Mode   string `json:"-"` // by default the first
	State  any    `json:"-"` // that mode's
	Sequel bool   `json:"-"` // whoever attends the last game attends this one, and is not told that it was replaced

	adjust func(*Game) // before it is first saved
	cause  error       // why it replaces the last game, if no client asked for it
}

// Check returns an error if no game can be played so.
func (s Setup) Check() error {
	for _, kind := range s.Players {
		if !kind.IsPerson() && kind != player.Engine {
			return fmt.Errorf("a player is hand, page or engine, not %.20q", kind)
		}
	}
	if (s.Players[0] == player.Open) != (s.Players[1] == player.Open) {
		return errors.New("name a player for each side, or for neither")
	}
	return cmp.Or(CheckLevel(cmp.Or(s.Level, 1)), checkName(s.Names[0]), checkName(s.Names[1]), s.Clock.check())
}

// CheckLevel returns an error if the engine has no such level.
func CheckLevel(level int) error {
	if level < 1 || level > config.MaxLevel {
		return fmt.Errorf("the level is from 1 to %d, not %d", config.MaxLevel, level)
	}
	return nil
}

// checkName refuses what a kept game could not give back as it was.
func checkName(name string) error {
	const most = 40
	if utf8.RuneCountInString(name) > most || name != textfile.Printable(name) || strings.ContainsAny(name, "{}/") {
		return fmt.Errorf("%.50q is no name: one has at most %d printable characters, and none of { } /", name, most)
	}
	return nil
}

// Game is a game at one moment.
type Game struct {
	Number   int         // rises with each game of this process
	Moves    *rules.Game `json:"-"`
	Players  [2]player.Kind
	Names    [2]string // of the players, where they are known
	Level    int
	Adaptive bool
	Clock    Clock
	Turned   bool
	House    House
	Result   Result
	Mode     string
	State    any // its mode's. Every Status shares it, so replace it and never edit it

	Key          archive.Key    `json:"-"` // with when it began
	Kept         *rules.Game    `json:"-"` // the moves that the archive has
	HandSides    [2]bool        `json:"-"` // by colour: it is moved by hand, whoever has the seat
	lastByHand   bool           // the last move was made on the board
	notes        []archive.Note // of the first plies
	program      string         // the engine that has played in it, by its own name
	machineLevel int            // that of the machine file when Level was chosen

	boardWhenSaved string // of a game read after a restart: the placement that the board had been asked for until then
}

// Square turns a square of the game into the board's, or the other way.
func (g *Game) Square(s physical.Square) physical.Square {
	if g.Turned {
		return physical.Squares - 1 - s
	}
	return s
}

// placement returns a position as it stands on the board.
func (g *Game) placement(position rules.Position) physical.Placement {
	return facing(position.Placement(), g.Turned)
}

// facing converts a placement or a reading between a game's squares and the board's, either way.
func facing[T interface{ Turned() T }](squares T, turned bool) T {
	if turned {
		return squares.Turned()
	}
	return squares
}

// atStart reports whether the game is in the start position, with no move made.
func (g *Game) atStart() bool { return g.Moves.Ply() == 0 && g.Moves.Position().Same(rules.Start()) }

// ToMove returns the kind of player whose turn it is.
func (g *Game) ToMove() player.Kind { return g.Players[g.Moves.Position().Turn()] }

// Both reports whether both sides have players of a kind.
func (g *Game) Both(kind player.Kind) bool { return g.Players == Both(kind) }

// Both returns two seats with players of one kind.
func Both(kind player.Kind) [2]player.Kind { return [2]player.Kind{kind, kind} }

// HasPerson reports whether a person has taken a seat.
func (g *Game) HasPerson() bool {
	return slices.Contains(g.Players[:], player.Hand) || slices.Contains(g.Players[:], player.Page)
}

// Person returns the side and the kind of the person who is asking: the only one, or else the one to move.
func (g *Game) Person() (physical.Colour, player.Kind) {
	side := g.Moves.Position().Turn()
	if !g.Players[side].IsPerson() && g.Players[side.Other()].IsPerson() {
		side = side.Other()
	}
	if g.Players[side] == player.Hand {
		return side, player.Hand
	}
	return side, player.Page
}

// Reason is how a game ended: one of these, or the name of a rules.Ending.
type Reason string

// The endings that the moves do not show.
const (
	Resignation Reason = "resignation"
	FlagFall    Reason = "time"
	Agreement   Reason = "agreement"
	Reported    Reason = "report" // its record or its server does not say how
)

// The scores, as PGN writes them.
const (
	WhiteWins = "1-0"
	BlackWins = "0-1"
	Draw      = "1/2-1/2"
	NoScore   = "*" // of a game that was given up
)

// Result is how a game ended. It is zero while the game goes on.
type Result struct {
	Score  string
	Reason Reason
}

// Over reports whether the game has ended.
func (r Result) Over() bool { return r != Result{} }

// LossOf returns a win for the other side or, if no series of legal moves would let that mate, a draw.
func (g *Game) LossOf(side physical.Colour, reason Reason) Result {
	if !g.Moves.Position().CanWin(side.Other()) {
		return Result{Draw, reason}
	}
	return Result{[...]string{physical.White: BlackWins, physical.Black: WhiteWins}[side], reason}
}

// ResultOf returns the result that the moves show, if any.
func ResultOf(moves *rules.Game) Result {
	if outcome := moves.Outcome(); outcome.Over() {
		return Result{outcome.Result(), Reason(outcome.Ending.String())}
	}
	return Result{}
}

// ReportedResult returns the result of a game whose score is known from elsewhere.
func ReportedResult(score string, moves *rules.Game) Result {
	switch shown := ResultOf(moves); score {
	case shown.Score:
		return shown
	case WhiteWins, BlackWins, Draw:
		return Result{score, Reported}
	}
	return Result{NoScore, Reported}
}

// SameMoves reports whether two games have the same start and the same moves.
func SameMoves(a, b *rules.Game) bool { return a.Ply() == b.Ply() && a.Extends(b) }

// SharedPlies returns how many moves two games with the same start have in common.
func SharedPlies(a, b *rules.Game) int {
	for b = b.At(a.Ply()); b.Ply() > 0 && !a.Extends(b); {
		b = b.At(b.Ply() - 1)
	}
	return b.Ply()
}
