// Package local is the game that is played at the board itself, by people and the engine.
package local

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// Mode implements game.Mode. The other modes embed it.
type Mode struct{}

// Name implements game.Mode.
func (Mode) Name() string { return "local" }

// Policy refuses nothing.
func (Mode) Policy(*game.Table) game.Policy { return game.Policy{} }

// Tick has nothing to do.
func (Mode) Tick(*game.Table, board.Status) (again time.Time) { return again }

// Leave has nothing to close.
func (Mode) Leave(*game.Table) {}

// Save returns the game's State.
func (Mode) Save(g *game.Game) any { return g.State }

// Restore has nothing to read.
func (Mode) Restore(*game.Game, json.RawMessage) error { return nil }

// Handle implements game.Mode. A person who moves for a side that is nobody's takes it, and the engine the other.
func (Mode) Handle(t *game.Table, request game.Request) error {
	g := &t.Game
	switch r := request.(type) {
	case game.Move:
		switch mover, side := g.ToMove(), g.Moves.Position().Turn(); {
		case mover == player.Hand || mover == player.Page:
		case r.ByHand:
			t.SeatByHand(side)
		default:
			t.Seat(side, player.Page)
		}
		return t.Play(r)
	case game.TakeBack:
		return takeBack(t)
	}
	if g.Result.Over() {
		return game.ErrOver
	}
	result, err := concede(g, request)
	if err = cmp.Or(t.Policy().Fixed, err); err == nil { // it moves nothing, so it needs no working board
		t.End(result)
	}
	return err
}

func takeBack(t *game.Table) error {
	g := &t.Game
	ply, mover := g.Moves.Ply()-1, g.Moves.Position().Turn().Other()
	switch err := t.MayChange(); {
	case err != nil:
		return err
	case ply < 0:
		return errors.New("there is no move to take back")
	case t.Final():
		return game.ErrOver
	case !g.Players[mover].IsPerson() && !g.ToMove().IsPerson():
		t.Seat(mover, player.Page)
	case !g.Players[mover].IsPerson():
		ply--
	}
	t.Jump(g.Moves.At(ply), game.TookBack)
	return nil
}

// concede returns the result of a resignation, or of an agreed draw.
func concede(g *game.Game, request game.Request) (game.Result, error) {
	if r, ok := request.(game.Resign); ok {
		asking, _ := g.Person()
		side := *cmp.Or(r.Side, &asking)
		if !g.Players[side].IsPerson() {
			return game.Result{}, fmt.Errorf("no person plays %v", side)
		}
		return g.LossOf(side, game.Resignation), nil
	}
	if !g.Players[physical.White].IsPerson() || !g.Players[physical.Black].IsPerson() {
		return game.Result{}, errors.New("only two people can agree a draw")
	}
	return game.Result{Score: game.Draw, Reason: game.Agreement}, nil
}

// Swap has the engine take the side that is to move, and a person the other. A finished game stays as it is.
func Swap(games *game.Manager) error {
	return games.Do(func(t *game.Table) error {
		g := &t.Game
		if err := t.MayChange(); err != nil || g.Result.Over() {
			return err
		}
		_, person := g.Person()
		t.Seat(g.Moves.Position().Turn().Other(), person)
		t.Save()
		return nil
	})
}

// Watch has the engine play both sides, from here or in a new game if this one is over. If it does already, it stops.
func Watch(games *game.Manager) error {
	return games.Do(func(t *game.Table) error {
		g, players := &t.Game, game.Both(player.Engine)
		switch err := t.MayChange(); {
		case err != nil:
			return err
		case g.Result.Over():
			return t.Begin(rules.NewGame(rules.Start()), game.Setup{Players: players, Turned: g.Turned}, nil)
		case g.Players == players:
			players = game.Both(player.Open)
		}
		t.SetPlayers(players)
		t.Save()
		return nil
	})
}

// PlayOn carries on from the position in hand with other players. It takes the board from a GUI or a replay.
func PlayOn(games *game.Manager, setup game.Setup) error {
	if err := setup.Check(); err != nil {
		return err
	}
	return games.Do(func(t *game.Table) error {
		if game.ResultOf(t.Game.Moves).Over() {
			return game.ErrOver
		}
		return t.Begin(t.Game.Moves, setup, nil)
	})
}
