package gui

import (
	"context"
	"errors"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/follow"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// ErrBenched says why the board does not show a client's game.
var ErrBenched = errors.New("another game has the board, so this one plays on without it")

// Client is a session that may send positions. Only the methods that take a context block.
type Client struct {
	*game.Session
	mode *mode

	// The rest is under the manager's lock.
	seat     *follow.Seat
	playsIn  int // the number of the last game in which it had a seat
	awaiting int // calls that wait for a move by hand
}

// Join is the manager's. The caller must call Leave.
func Join(games *game.Manager, planner string) (*Client, error) {
	session, err := games.Join(planner)
	if err != nil {
		return nil, err
	}
	c := &Client{Session: session, mode: game.Find[*mode](games)}
	games.View(func(*game.Table) {
		c.seat = c.mode.arbiter.Join()
		c.mode.clients[c.seat] = c
		c.Wants = func(e game.Event) bool {
			return e.Kind == game.BoardDid && e.Game == c.playsIn || e.Kind == game.Felt && c.awaiting > 0
		}
	})
	return c, nil
}

// Leave is the session's. The last client to leave a game leaves its seats open.
func (c *Client) Leave() {
	c.Games.Update(func(t *game.Table) {
		c.mode.arbiter.Leave(c.seat)
		delete(c.mode.clients, c.seat)
		if t.Game.Mode == name && t.Policy().Locked == nil {
			t.Game.Players = game.Both(player.Open)
		}
	})
	c.Session.Leave()
}

func (c *Client) seated() bool { return c.mode.arbiter.Seated(c.seat) }

// SetHandMoves says whether the client's opponent moves their own pieces.
func (c *Client) SetHandMoves(on bool) { c.Games.View(func(*game.Table) { c.seat.HandMoves = on }) }

// NewGame says that the next position is of another game. It moves nothing.
func (c *Client) NewGame() { c.Games.View(func(*game.Table) { c.seat.NewGame() }) }

// Follow asks for a game's last position.
func (c *Client) Follow(moves *rules.Game) {
	c.Games.Update(func(t *game.Table) {
		c.HasGame = true
		c.mode.carryOut(t, c.mode.arbiter.Follow(c.seat, moves, forArbiter(t)))
	})
}

// Think says that the client's engine plays a side, and is choosing a move for it.
func (c *Client) Think(side physical.Colour) {
	c.Games.Update(func(t *game.Table) {
		c.mode.carryOut(t, c.mode.arbiter.Think(c.seat, side, forArbiter(t)))
		if c.seated() {
			t.Game.Names[side] = "Lodestone"
		}
	})
}

// Expect names the likeliest next move in a position. It is ignored unless that is the board's.
func (c *Client) Expect(position rules.Position, move rules.Move) {
	c.Games.View(func(t *game.Table) {
		if c.seated() && t.Game.Moves.Position().Same(position) && !c.seat.MovesByHand(position.Turn()) {
			t.Expect(position, move, c.Session)
		}
	})
}

// AwaitHandMove returns the move that a person makes on the board in a game that the client has sent.
func (c *Client) AwaitHandMove(ctx context.Context, moves *rules.Game) (move rules.Move, err error) {
	if err := c.Games.Do(func(t *game.Table) error {
		if !t.Config.Sensors.Present() {
			return game.ErrNoSensors
		}
		c.awaiting++
		if side := moves.Position().Turn(); c.seated() {
			t.Game.Names[side], t.Game.HandSides[side] = "Player", true
		}
		return nil
	}); err != nil {
		return move, err
	}
	defer c.Games.Update(func(*game.Table) { c.awaiting-- })
	status, err := c.Games.Await(ctx, func(now game.Status) bool { return !game.SameMoves(now.Game.Moves, moves) })
	switch {
	case err != nil:
		return move, err
	case !status.Game.Moves.Extends(moves):
		return move, game.ErrTaken
	}
	return status.Game.Moves.At(moves.Ply() + 1).Last(), nil
}

// Rest blocks until the board is at rest, or says why it cannot get there.
func (c *Client) Rest(ctx context.Context) error {
	var benched bool
	if c.Games.View(func(*game.Table) { benched = c.seat.Benched }); benched {
		return ErrBenched
	}
	return c.Games.Board().Wait(ctx)
}

// Wait is Rest, but also says so if the position is not the client's.
func (c *Client) Wait(ctx context.Context) error {
	for {
		var wasJoining bool
		_, gameChanged, _ := c.Games.Status()
		c.Games.View(func(*game.Table) { wasJoining = c.seat.Joining })
		if err := c.Rest(ctx); err != nil {
			return err
		}
		if !wasJoining {
			return c.Games.Do(c.displaced)
		}
		select { // it is soon known whether the client catches up
		case <-gameChanged:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *Client) displaced(t *game.Table) error {
	own, shown := c.seat.Game, t.Game.Moves
	switch {
	case c.seat.Benched:
		return ErrBenched
	case own == nil && c.Attends() > 0 && c.Attends() != t.Game.Number:
		return game.ErrTaken
	case own == nil, own.Position().Placement() == shown.Position().Placement(), c.seated() && shown.Extends(own):
		return nil
	}
	return game.ErrTaken
}
