package protocol

import (
	"context"
	"sync"
	"time"
)

const (
	// engineTime is how long uci and isready wait for the engine. Every known GUI allows ten seconds.
	engineTime = 4 * time.Second
	// hurryTime is how much longer isready waits once the GUI has gone on without it.
	hurryTime = 300 * time.Millisecond
)

// errand is a command that is waiting for the board or the engine. Later input waits for it.
type errand struct{ hurry func() }

// runErrand does some work in a goroutine, and then runs the function it returns in the loop.
func (c *conversation) runErrand(mayHurry bool, work func(context.Context) func()) {
	ctx, cancel := context.WithCancel(c.ctx)
	c.errand = &errand{hurry: func() {}}
	if mayHurry {
		c.errand.hurry = sync.OnceFunc(func() { time.AfterFunc(hurryTime, cancel) })
	}
	go func() {
		defer cancel()
		report := work(ctx)
		c.results <- func() {
			c.errand, c.clockAt = nil, time.Now()
			report()
		}
	}()
}

func (c *conversation) isReady(string) error {
	if c.search != nil {
		c.say("readyok")
		return nil
	}
	c.tellSettingsFault()
	moved, deadline := c.moved, time.Now().Add(c.settings.readyWait)
	c.runErrand(true, func(ctx context.Context) func() {
		engineCtx, cancel := context.WithTimeout(ctx, engineTime)
		defer cancel()
		err := c.engine.Ready(engineCtx)
		if moved {
			boardCtx, cancel := context.WithDeadline(ctx, deadline)
			defer cancel()
			_ = c.Board.Wait(boardCtx) // the board reports its own faults, once
		}
		return func() {
			c.complain(err)
			c.say("readyok")
		}
	})
	return nil
}

func (c *conversation) wait(arguments string) error {
	if err := noArguments("wait", arguments); err != nil {
		return err
	}
	searched := make(chan struct{})
	if c.search != nil && !c.search.endless() {
		searched = c.search.done
	} else {
		close(searched)
	}
	c.runErrand(false, func(ctx context.Context) func() {
		<-searched
		err := c.Board.Wait(ctx)
		return func() {
			if c.complain(err); err != nil {
				c.say("unsettled")
			} else {
				c.say("settled")
			}
		}
	})
	return nil
}
