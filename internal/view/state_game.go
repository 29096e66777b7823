package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

var sides = []physical.Colour{physical.White, physical.Black}

type gameState struct {
	Moves    []notedMove       `json:"moves"`   // the last 600
	Last     string            `json:"last"`    // move, as in e2e4
	Legal    []string          `json:"legal"`   // that a person may play now
	Castles  map[string]string `json:"castles"` // those of Legal, by the squares of king and rook
	Caption  string            `json:"caption"`
	Playable bool              `json:"playable"`
	Watching bool              `json:"watching"`

	Mode       string       `json:"mode"`
	State      any          `json:"state"`  // of that mode
	Number     int          `json:"number"` // changes with each game
	FEN        string       `json:"fen"`
	Turn       string       `json:"turn"`
	Check      string       `json:"check"`  // the king's square
	Result     string       `json:"result"` // the score, once the pieces show it
	Over       bool         `json:"over"`
	InProgress bool         `json:"inProgress"` // it has moves and no result, so ask before ending it
	Final      bool         `json:"final"`      // no takeback can undo how it ended
	Locked     bool         `json:"locked"`     // a GUI has the board
	Turned     bool         `json:"turned"`     // the pieces are turned round, so the game's a1 is the table's h8
	Level      int          `json:"level"`
	Adaptive   bool         `json:"adaptive"` // the level follows the person's results
	Seats      []seat       `json:"seats"`    // White's first
	Clock      *clockState  `json:"clock"`
	Replay     *replayState `json:"replay"`
}

type seat struct {
	Side      string      `json:"side"`
	Kind      player.Kind `json:"kind"` // empty until someone moves
	Person    bool        `json:"person"`
	Name      string      `json:"name"`
	GivenName string      `json:"givenName"` // that a person chose, if any
}

type clockState struct {
	Left    [2]float64 `json:"left"` // in real seconds, White's first
	Running bool       `json:"running"`
	Side    string     `json:"side"` // whose runs
	Held    bool       `json:"held"`
}

type replayState struct {
	Title  string      `json:"title"`
	Moves  []notedMove `json:"moves"`
	Ply    int         `json:"ply"`
	Plies  int         `json:"plies"`
	Paused bool        `json:"paused"`
}

func describeGame(s game.Status, sheets *scoreSheets) gameState {
	g, position := &s.Game, s.Game.Moves.Position()
	described := gameState{
		Moves: sheets.played.follow(g.Moves), Legal: []string{}, Castles: map[string]string{}, Caption: caption(s),
		Playable: s.Policy.Locked == nil && !s.Board.Fault.Stands(), Watching: g.Both(player.Engine),
		Mode: g.Mode, State: g.State, Number: g.Number, FEN: s.FEN, Turn: position.Turn().String(), Over: g.Result.Over(), Final: s.Final(),
		InProgress: s.InProgress() && s.Policy.Holds == nil, Locked: s.Policy.Locked != nil, Turned: g.Turned, Level: g.Level, Adaptive: g.Adaptive,
		Seats: each(sides, func(side physical.Colour) seat { return describeSeat(g, side) }),
	}
	if g.Moves.Ply() > 0 {
		described.Last = g.Moves.Last().String()
	}
	if s.Refusal() == nil {
		described.Legal, described.Castles = each(position.Moves(), rules.Move.String), castles(position)
	}
	if position.InCheck() && s.Board.Jobs == 0 {
		described.Check = position.King(position.Turn()).String()
	}
	if resultShows(s) {
		described.Result = g.Result.Score
	}
	if c := g.Clock; c.IsSet() {
		described.Clock = &clockState{[2]float64{c.Left[0].Seconds(), c.Left[1].Seconds()}, c.Running, runningSide(g).String(), c.Held && !g.Result.Over()}
	}
	if r := replay.Of(g); r.Script != nil {
		described.Replay = &replayState{r.Title, sheets.script.follow(r.Script), s.Ply, r.Plies, r.Paused}
	}
	return described
}

func describeSeat(g *game.Game, side physical.Colour) seat {
	kind, name := g.Players[side], words.Capital(side.String())
	switch kind {
	case player.Engine:
		name = fmt.Sprint("Engine, level ", g.Level)
		if g.Adaptive {
			name += ", adapting"
		}
	case player.Hand:
		name += ", by hand"
	case player.GUI:
		name += ", in a GUI"
	}
	described := seat{Side: side.String(), Kind: kind, Person: kind.IsPerson(), Name: cmp.Or(g.Names[side], name)}
	if described.Person {
		described.GivenName = g.Names[side]
	}
	return described
}

func castles(position rules.Position) map[string]string {
	found := map[string]string{}
	for _, text := range []string{"e1a1", "e1h1", "e8a8", "e8h8"} {
		toRook, _ := rules.ParseUCI(text)
		if move := position.Resolve(toRook); move != toRook && slices.Contains(position.Moves(), move) {
			found[text] = move.String()
		}
	}
	return found
}

// resultShows holds a mate or a stalemate back until the pieces stand in it.
func resultShows(s game.Status) bool {
	return s.Game.Result.Over() && (s.Board.Jobs == 0 || !s.Game.Moves.Outcome().Over())
}

func caption(s game.Status) string {
	g, refusal := &s.Game, s.Refusal()
	switch {
	case resultShows(s):
		return words.Result(g.Result)
	case s.Policy.Caption != "" && !s.Board.Fault.Stands():
		return s.Policy.Caption
	case lichessCaption(s) != "":
		return lichessCaption(s)
	case s.Board.Fault.Stands() || s.Board.State == board.Stopping:
		return "Waiting for the board"
	case errors.Is(refusal, game.ErrSettingUp):
		return "Setting up"
	case s.Policy.Locked != nil:
		return "Following a GUI"
	case replay.Of(g).Script != nil:
		return replayCaption(s)
	case g.Result.Over():
		return "Making the move"
	case g.Both(player.Engine):
		return "The engine plays itself"
	case s.Policy.Paused:
		return "The engine waits"
	case errors.Is(refusal, game.ErrNotYours):
		return "The engine is thinking"
	case refusal != nil:
		return words.Capital(refusal.Error())
	}
	return turnCaption(g, s.Board.Felt != nil)
}

func replayCaption(s game.Status) string {
	switch r := replay.Of(&s.Game); {
	case s.Ply == r.Plies && s.Board.Jobs == 0:
		return "The replay has ended"
	case r.Paused:
		return "The replay is paused"
	}
	return "Replaying"
}

func turnCaption(g *game.Game, felt bool) string {
	switch position := g.Moves.Position(); {
	case position.InCheck():
		return fmt.Sprintf("Your move: %v is in check", position.Turn())
	case g.ToMove() == player.Hand && felt:
		return fmt.Sprintf("Your move: move a %v piece", position.Turn())
	case g.ToMove() == player.Hand:
		return fmt.Sprintf("Your move: move a %v piece, and enter it here", position.Turn())
	default:
		return fmt.Sprintf("Your move: pick a %v piece", position.Turn())
	}
}
