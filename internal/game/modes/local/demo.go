package local

import (
	"context"
	"encoding/json"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
)

// resultShowTime is how long a finished demonstration stays up.
const resultShowTime = 8 * time.Second

// demo is the engine playing itself, game after game, until a person or a GUI takes over.
type demo struct {
	Mode
	games *game.Manager
	next  time.Time // when the next game begins; zero until this one's end is on show
}

// NewDemo returns the mode of StartDemo.
func NewDemo(games *game.Manager) game.Mode { return &demo{games: games} }

func (*demo) Name() string { return "demo" }

func (*demo) Restore(*game.Game, json.RawMessage) error { return game.ErrLapsed }

// StartDemo begins a demonstration.
func StartDemo(games *game.Manager) error {
	var astray bool // the last demonstration was probably ended in the middle of a drag
	games.View(func(t *game.Table) { astray = t.BoardStatus().Fault.Doubt != nil && t.Config.Backend.Simulated() })
	if astray {
		if err := games.Assume(games.Context(), rules.Start()); err != nil {
			return err
		}
	}
	return games.Do(beginDemo)
}

func beginDemo(t *game.Table) error {
	return t.Begin(rules.NewGame(rules.Start()), game.Setup{Mode: "demo", Players: game.Both(player.Engine)}, nil)
}

func (d *demo) Tick(t *game.Table, status board.Status) time.Time {
	if status.State == board.Waiting && t.Config.Backend.Simulated() { // there is no piece for anyone to fetch
		d.games.Go(func(ctx context.Context) { _ = d.games.Board().Resume(ctx, status.Fault.Number) })
	}
	switch {
	case !t.Game.Result.Over() || status.State != board.AtRest:
		d.next = time.Time{}
	case d.next.IsZero():
		d.next = time.Now().Add(resultShowTime)
	case !time.Now().Before(d.next):
		d.next = time.Time{}
		_ = beginDemo(t) // a board that has just stopped says why itself
	}
	return d.next
}
