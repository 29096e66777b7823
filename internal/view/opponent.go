package view

import (
	"context"
	"strings"
	"time"

	"lodestone/internal/engine"
	"lodestone/internal/rules"
	"lodestone/internal/uci"
)

const (
	thinkingTime = time.Second
	startingTime = 4 * time.Second // after which the built-in search stands in
	// A game that the engine plays against itself is given up after this many plies with no capture or pawn move.
	dullPlies = 30
)

// oppose makes the engine's moves, for as long as the board shows the visitor's game.
func (v *visitor) oppose(ctx context.Context) {
	defer close(v.done)
	path, err := engine.Find(v.Home, v.Config.Engine)
	if err != nil {
		path = engine.Builtin
		v.tell(err.Error())
	}
	opponent := engine.New(path)
	defer opponent.Close()
	for game := v.awaitTurn(ctx); game != nil; game = v.awaitTurn(ctx) {
		if game.Ply() < 2 {
			opponent.NewGame()
		}
		starting, cancel := context.WithTimeout(ctx, startingTime)
		if err := opponent.Ready(starting); err != nil {
			v.tell(err.Error())
		}
		cancel()
		line := opponent.Think(ctx, engine.Job{Game: game, Limits: uci.MoveTime(thinkingTime), Began: time.Now(), Info: func(info string) {
			if moves := uci.Variation(info); len(moves) > 0 {
				v.session.Expect(game.Position(), moves[0])
			} else if trouble, ok := strings.CutPrefix(info, "info string error: "); ok {
				v.tell(trouble)
			}
		}})
		_ = v.update(func() error { return v.reply(game, line) })
	}
}

func (v *visitor) tell(notice string) {
	_ = v.update(func() error { v.notice = notice; return nil })
}

// awaitTurn returns the game in which the engine is to move, or nil once the context has ended.
func (v *visitor) awaitTurn(ctx context.Context) *rules.Game {
	for ctx.Err() == nil {
		v.mu.Lock()
		status, boardChanged := v.Owner.Status()
		if status.Players > 0 || status.Game != v.game { // somebody else has taken the board
			v.enginePlays = [2]bool{}
		}
		game, changed := v.game, v.changed
		due := game != nil && status.Fault == "" && status.Stuck == "" && v.enginePlays[game.Position().Turn()]
		switch {
		case !due:
		case v.watching() && status.Jobs > 0:
			due = false
		case v.watching() && (outcome(game) != "" || game.Position().HalfMoves() >= dullPlies):
			v.show(rules.NewGame(rules.Start()))
			due = false
		default:
			due = outcome(game) == ""
		}
		v.mu.Unlock()
		if due {
			return game
		}
		select {
		case <-boardChanged:
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil
}

func (v *visitor) reply(game *rules.Game, line []rules.Move) error {
	if status, _ := v.Owner.Status(); status.Game != game || status.Players > 0 || !v.enginePlays[game.Position().Turn()] {
		return nil
	}
	next, err := game.Play(line[0])
	if err != nil {
		return err
	}
	if v.show(next); len(line) > 1 {
		v.session.Expect(next.Position(), line[1])
	}
	return nil
}

// outcome says how a game has ended, if it has.
func outcome(game *rules.Game) string {
	position := game.Position()
	switch over := len(position.Moves()) == 0; {
	case over && position.InCheck():
		return "Checkmate: " + position.Turn().Other().String() + " wins"
	case over:
		return "Stalemate"
	case position.HalfMoves() >= 100:
		return "Drawn by the fifty-move rule"
	}
	return ""
}
