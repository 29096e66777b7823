package protocol

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"lodestone/internal/chess/rules"
)

func (c *conversation) newGame(string) error {
	c.confirmGuess()
	c.note, c.settings.seed = "", rand.Uint64()
	c.engine.NewGame()
	c.Board.NewGame()
	return c.stop("")
}

func (c *conversation) position(arguments string) error {
	game, err := rules.ParseGame(arguments, cmp.Or(c.game, c.heading))
	if c.game, c.guess = game, nil; err != nil {
		c.game = nil
		return err
	}
	if note := rules.Note(arguments); note != "" && note != c.note { // a GUI repeats its FEN with every move
		c.note = note
		c.say("info string %s", note)
	}
	// Only the go that follows shows whether a reply to our move has been played or is a guess to ponder on.
	if c.settings.pondering && c.heading == c.played && game.Follows(c.heading) {
		c.guess = game
	} else {
		c.follow(game)
	}
	return c.stop("")
}

func (c *conversation) confirmGuess() {
	if c.guess != nil && c.search == nil {
		c.follow(c.guess)
	}
}

func (c *conversation) follow(game *rules.Game) {
	c.heading, c.guess, c.moved = game, nil, true
	c.Board.Follow(game)
}

func (c *conversation) move(arguments string) error {
	game, err := c.withMove("move", arguments)
	if err != nil {
		return err
	}
	c.say("move %v %v", game.Last(), c.heading.Position().Placement()[game.Last().From].Kind())
	c.game = game
	c.follow(game)
	return c.stop("")
}

// withMove returns the game that the board is heading for, with one more move.
func (c *conversation) withMove(command, text string) (*rules.Game, error) {
	if text == "" {
		return nil, fmt.Errorf("expected a move, as in %s e2e4", command)
	}
	move, err := c.heading.Position().ParseMove(rules.FoldCase(text))
	if err != nil {
		return nil, err
	}
	return c.heading.Play(move)
}
