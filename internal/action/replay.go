package action

import (
	"strings"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/words"
)

// The actions of a replay.
var (
	// Replay plays a game as far as it can be read, and replies at once with what was wrong with it.
	Replay = query("replay", LargeBody, startReplay)
	Pause  = command("pause", 0, func(c Call, b PauseBody) error { return replay.Pause(c.Games, b.Paused) })
	Step   = command("step", 0, step)

	// ReplayToEnd tells the client of each move, and returns once the last is shown.
	ReplayToEnd = command("replay-to-end", SocketOnly, replayToEnd)
	// PauseOwn pauses the replay that the client started, if that is still the game in hand.
	PauseOwn = button("pause-own", SocketOnly, func(c Call) error { return replay.PauseOwn(c.Client.Session) })
)

// PauseBody pauses a replay, or lets it go on.
type PauseBody struct {
	Paused bool `json:"paused"`
}

// StepBody moves through a replay.
type StepBody struct {
	Plies int  `json:"plies"` // backwards if negative
	To    *int `json:"to"`    // a ply to go to, in place of that
}

// ScriptBody is a game to replay from a ply.
type ScriptBody struct {
	Game   string // as in a position command
	From   int
	Replay replay.Replay
}

// Noted is a reply that may have something to tell.
type Noted struct {
	Note string `json:"note"`
}

func step(c Call, b StepBody) error {
	if b.To != nil {
		return replay.GoTo(c.Games, *b.To)
	}
	return replay.Step(c.Games, b.Plies)
}

// ReplayOf returns the replay of a game, as far as it can be played. One that stops short has no result.
func ReplayOf(g *pgn.Game, title string, pause time.Duration) replay.Replay {
	r := replay.Replay{Script: g.Played(), Names: [2]string{g.Tag("White"), g.Tag("Black")}, Title: title, Pause: pause}
	if g.Err == nil && r.Script.Ply() == len(g.Moves) {
		r.Result = g.Score()
	}
	return r
}

func startReplay(c Call, b PGNBody) (reply Noted, err error) {
	if b.Kept != 0 {
		if b.File, err = c.Games.Archive().Text(b.Kept); err != nil {
			return reply, err
		}
	}
	g, err := b.chosen()
	if err != nil {
		return reply, err
	}
	script, notes := g.Played(), g.Notes
	if script.Ply() < len(g.Moves) {
		notes = append(notes, "the replay stops at a null move, after "+words.Count(script.Ply(), "half-move"))
	} else if g.Err != nil {
		notes = append(notes, "the replay stops at "+g.Err.Error())
	}
	err = replay.Start(c.Games, ReplayOf(g, listed(g).Players, time.Second), 0)
	return Noted{strings.Join(notes, "; ")}, err
}

func replayToEnd(c Call, b ScriptBody) (err error) {
	if b.Replay.Script, err = rules.ParseGame(b.Game, nil); err != nil {
		return err
	}
	return replay.Play(c, c.Client.Session, b.Replay, b.From)
}
