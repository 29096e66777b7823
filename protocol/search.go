package protocol

import (
	"context"
	"errors"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
)

// state says what will become of a search's move. Every go gets exactly one bestmove, before the next search starts.
type state int

const (
	playing   state = iota // the board carries it
	analysing              // it is only reported
	pondering              // not yet begun: we do not think on the opponent's time
	stopped                // it is only reported
)

type search struct {
	state   state
	game    *rules.Game
	limits  uci.Limits
	level   int // 0 for an analysis
	seed    uint64
	cancel  context.CancelFunc
	done    chan struct{} // closed once bestmove is out
	began   time.Time
	heading *rules.Game // of the conversation, when the search began
}

// endless reports whether only the GUI can end the search.
func (s *search) endless() bool {
	return s.state == pondering || s.limits.Infinite && s.state != stopped
}

func (c *conversation) think(arguments string) error {
	if c.game == nil {
		c.sayError(errors.New("there is nothing to search, as the last position was refused"))
		c.say("bestmove 0000")
		return nil
	}
	limits, err := uci.ParseLimits(arguments, c.game.Position())
	c.sayError(err)
	c.saySettingsFault()
	if !limits.Ponder {
		c.confirmGuess()
	}
	c.search = &search{state: pondering, game: c.game, limits: limits, done: make(chan struct{})}
	if !limits.Ponder {
		c.play()
	}
	return nil
}

func (c *conversation) ponderHit(string) error {
	if c.search != nil && c.search.state == pondering {
		if c.guess != nil {
			c.follow(c.guess)
		}
		c.play()
	}
	return nil
}

func (c *conversation) play() {
	if c.search.limits.Infinite || c.settings.analysing && !c.byHand() {
		c.begin(analysing)
		return
	}
	c.Board.Think(c.search.game.Position())
	c.begin(playing)
}

func (c *conversation) stop(string) error {
	if s := c.search; s != nil {
		if s.state == pondering {
			if c.guess == s.game {
				c.guess = nil
			}
			c.begin(stopped)
		}
		s.state = stopped
		s.cancel()
	}
	return nil
}

func (c *conversation) begin(as state) {
	s := c.search
	ctx, cancel := context.WithCancel(c.ctx)
	s.state, s.cancel, s.began, s.heading = as, cancel, c.clockAt, c.heading
	if as == playing {
		s.level, s.seed = c.settings.level, c.settings.seed
	}
	work := c.runEngine
	if c.byHand() {
		work = c.awaitHand
	}
	if as == stopped {
		cancel()
	}
	go func() {
		defer cancel()
		c.results <- work(ctx, s)
	}()
}

// runEngine runs outside the loop, and returns what the loop is to do at the end.
func (c *conversation) runEngine(ctx context.Context, s *search) (conclude func()) {
	line := c.engine.Think(ctx, engine.Job{
		Game: s.game, Limits: s.limits, Began: s.began, Level: s.level, Seed: s.seed,
		Info:    func(line string) { c.results <- func() { c.say("%s", line) } },
		Guess:   func(move rules.Move) { c.results <- func() { c.anticipate(move) } },
		Problem: func(err error) { c.results <- func() { c.sayError(err) } },
	})
	return func() { c.conclude(line) }
}

func (c *conversation) anticipate(move rules.Move) {
	if s := c.search; s.state == playing && c.settings.anticipate {
		c.Board.Expect(s.game.Position(), move)
	}
}

// conclude names no move to ponder on, so that no GUI sends its guess as a position.
func (c *conversation) conclude(line []rules.Move) {
	s := c.search
	c.search = nil
	defer close(s.done)
	if len(line) == 0 {
		c.say("bestmove 0000")
		return
	}
	c.say("bestmove %v", line[0])
	game, err := s.game.Play(line[0])
	if err != nil || s.state != playing || c.ctx.Err() != nil {
		return
	}
	c.played = game
	c.follow(game)
	if len(line) > 1 && c.settings.anticipate {
		c.Board.Expect(game.Position(), line[1])
	}
}
