// Package engine chooses moves. It runs a real UCI engine, watches it, and falls back on the built-in search, so that
// a legal move always comes in time.
package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lodestone/internal/uci"
)

const (
	greetingTime = 30 * time.Second // some engines load a large network first
	mostFailures = 2                // in a row, after which the built-in search plays the rest of the game
	quitTime     = 200 * time.Millisecond
)

var (
	errDied     = errors.New("has ended")
	errStarting = errors.New("is not ready yet")
	errLate     = errors.New("did not answer in time")
)

// Engine is one engine, which is started at the first need and again after a failure. Set and NewGame may be called
// at any time; the other methods one at a time.
type Engine struct {
	path     string
	process  *process
	sent     []uci.Setting // to this or an earlier process
	synced   bool          // the process has been sent all of those
	failures int

	mu      sync.Mutex
	waiting []uci.Setting
	newGame bool
}

// New returns the engine at a path that Find gave.
func New(path string) *Engine { return &Engine{path: path} }

// Switch changes to another engine, which is given the options set so far.
func (e *Engine) Switch(path string) {
	if path != e.path {
		e.Close()
		e.path, e.failures = path, 0
	}
}

// Set passes an option on, before the next search.
func (e *Engine) Set(setting uci.Setting) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiting = replaced(e.waiting, setting)
}

func replaced(settings []uci.Setting, setting uci.Setting) []uci.Setting {
	settings = slices.DeleteFunc(settings, func(s uci.Setting) bool { return strings.EqualFold(s.Name, setting.Name) })
	return append(settings[max(0, len(settings)-mostOptions):], setting)
}

// NewGame says that the next search is of another game.
func (e *Engine) NewGame() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.newGame = true
}

// Describe returns the engine's name and the lines that declare its options. If the context ends first, there are none.
func (e *Engine) Describe(ctx context.Context) (name string, options []string, err error) {
	if err := e.Ready(ctx); err != nil || e.process == nil || !e.process.greeted {
		return "", nil, err
	}
	return e.process.name, e.process.options, nil
}

// Ready starts the engine and lets it take in its options, off the clock. A slow one carries on after the context ends.
func (e *Engine) Ready(ctx context.Context) error {
	if err := e.prepare(ctx); err != nil && !errors.Is(err, errLate) {
		return e.fail(err)
	}
	return nil
}

// prepare leaves the process idle and up to date, or leaves none if the built-in search is to play.
func (e *Engine) prepare(ctx context.Context) (err error) {
	e.mu.Lock()
	if e.newGame {
		e.failures = 0
	}
	e.mu.Unlock()
	if e.path == Builtin || e.failures >= mostFailures {
		e.takeWaiting()
		return nil
	}
	if e.process == nil {
		if e.process, err = launch(e.path); err != nil {
			return fmt.Errorf("did not start: %w", err)
		}
		e.synced = false
	}
	p := e.process
	if err := e.await(ctx, func() bool { return p.greeted && !p.owes }); err != nil {
		if errors.Is(err, errLate) && !p.greeted && time.Since(p.started) > greetingTime {
			return errors.New("does not answer uci")
		}
		return err
	}
	if lines := e.takeWaiting(); len(lines) > 0 {
		for _, line := range lines {
			p.send(line)
		}
		p.ping()
		return e.await(ctx, func() bool { return p.pings == 0 })
	}
	return nil
}

// takeWaiting returns the lines that bring the process up to date.
func (e *Engine) takeWaiting() (lines []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	due := e.waiting
	if !e.synced {
		due = slices.Concat(e.sent, due)
	}
	for _, setting := range due {
		lines = append(lines, setting.String())
		if setting.HasValue { // a button is pressed only once
			e.sent = replaced(e.sent, setting)
		}
	}
	if e.newGame {
		lines = append(lines, "ucinewgame")
	}
	e.waiting, e.newGame, e.synced = nil, false, true
	return lines
}

// await reads until a condition holds. What has already arrived is read in any case, so that none of it is credited
// to the next search.
func (e *Engine) await(ctx context.Context, holds func() bool) error {
	for backlog := len(e.process.lines); backlog > 0 || !holds(); backlog-- {
		done := ctx.Done()
		if backlog > 0 {
			done = nil
		}
		select {
		case line, ok := <-e.process.lines:
			if !ok {
				return errDied
			}
			e.process.note(line)
		case <-done:
			return errLate
		}
	}
	return nil
}

// fail ends the process, and says what went wrong.
func (e *Engine) fail(err error) error {
	if e.process != nil {
		e.process.end(0)
		e.process = nil
	}
	if e.failures++; e.failures >= mostFailures {
		err = fmt.Errorf("%w; the built-in search plays the rest of this game", err)
	}
	return e.named(err)
}

func (e *Engine) named(err error) error {
	return fmt.Errorf("the engine %s %w", filepath.Base(e.path), err)
}

// Close ends the engine's process.
func (e *Engine) Close() {
	if e.process != nil {
		e.process.end(quitTime)
		e.process = nil
	}
}
