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

	"lodestone/internal/chess/uci"
	"lodestone/internal/engine/bareking"
	"lodestone/internal/machine/config"
)

const (
	greetingTimeout = time.Minute // some engines load a large network first
	quitTimeout     = 200 * time.Millisecond
	maxFailures     = 2 // in a row, after which the built-in search plays the rest of the game
)

var (
	errStarting = errors.New("is not ready yet")
	errLate     = errors.New("did not answer in time")
	errNotUCI   = errors.New("does not answer uci")
)

// Engine is one engine, which is started at the first need and again after a failure. Set, NewGame, Fallback, Unsent,
// Program and PlayerName may be called at any time; the other methods one at a time.
type Engine struct {
	home     string
	command  command
	settings config.Engine
	process  *process
	sent     []uci.Setting // through Set, to this or an earlier process
	failures int
	endings  bareking.Solver

	mu       sync.Mutex
	waiting  []uci.Setting
	newGame  bool // the process is yet to be told
	forgiven bool // failures are yet to be forgotten
	fallback error
	greeting Description // of the latest process, with its own defaults
}

// Open finds an engine, and starts nothing yet. If there is no such engine the built-in search plays, and Fallback
// says why. The caller must call Close.
func Open(home string, settings config.Engine) *Engine {
	if !filepath.IsAbs(settings.Dir) {
		settings.Dir = home
	}
	found, err := findCommand(settings.Dir, strings.TrimSpace(settings.Command))
	return &Engine{home: home, command: found, settings: settings, fallback: err}
}

// Path returns the engine's program, or nothing for the built-in search.
func (e *Engine) Path() string { return e.command.path }

// Fallback returns why the chosen engine is not the one playing, or nil if it is.
func (e *Engine) Fallback() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.fallback
}

func (e *Engine) setFallback(err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.fallback = err
}

// Set passes an option on, before the next search.
func (e *Engine) Set(setting uci.Setting) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiting = uci.WithSetting(e.waiting, setting)
}

// NewGame says that the next search is of another game. An engine that had failed gets another chance.
func (e *Engine) NewGame() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.newGame, e.forgiven = true, true
}

// Describe starts the engine, and waits for its answer to uci until the context ends. The options have the machine
// file's values as their defaults, since GUIs send defaults back.
func (e *Engine) Describe(ctx context.Context) (Description, error) {
	err := e.start(ctx)
	switch {
	case errors.Is(err, errLate):
		return Description{}, e.named(fmt.Errorf("has not answered uci yet%s", e.process.lastWords()))
	case err != nil:
		return Description{}, e.fail(err)
	case e.process == nil:
		return Description{}, nil
	}
	options := slices.Clone(e.process.Options)
	for _, setting := range e.process.taken(e.settings.Options) {
		if i := slices.IndexFunc(options, func(o uci.Option) bool { return strings.EqualFold(o.Name, setting.Name) }); i >= 0 {
			options[i] = options[i].WithDefault(setting.Value)
		}
	}
	return Description{Name: e.process.Name, Options: options}, nil
}

// Ready starts the engine and lets it take in its options, off the clock. A slow one carries on after the context ends.
func (e *Engine) Ready(ctx context.Context) error {
	if err := e.prepare(ctx); err != nil && !errors.Is(err, errLate) {
		return e.fail(err)
	}
	return nil
}

// start leaves a process that has answered uci, or none if the built-in search is to play.
func (e *Engine) start(ctx context.Context) (err error) {
	e.mu.Lock()
	if e.forgiven {
		e.failures, e.forgiven = 0, false
	}
	e.mu.Unlock()
	if e.command.path == "" || e.failures >= maxFailures || e.banned() {
		return nil
	}
	if e.process == nil {
		if e.process, err = launch(e.command); err != nil {
			return err
		}
	}
	p := e.process
	greeting, cancel := context.WithDeadline(ctx, p.started.Add(greetingTimeout))
	defer cancel()
	err = p.await(greeting, func() bool { return p.greeted })
	if errors.Is(err, errLate) && time.Since(p.started) >= greetingTimeout {
		return fmt.Errorf("%w%s", errNotUCI, p.lastWords())
	}
	if err == nil {
		e.mu.Lock()
		e.greeting = p.Description
		e.mu.Unlock()
	}
	return err
}

// prepare is like start, and leaves the process idle and up to date.
func (e *Engine) prepare(ctx context.Context) error {
	if err := e.start(ctx); err != nil || e.process == nil {
		return err
	}
	p := e.process
	if err := p.await(ctx, func() bool { return !p.owes }); err != nil {
		return err
	}
	lines := e.takeWaiting()
	if p.synced && len(lines) == 0 { // a new one is pinged anyway: some engines load only when asked if they are ready
		return nil
	}
	for _, line := range lines {
		p.send(line)
	}
	p.synced = true
	p.ping()
	return p.await(ctx, func() bool { return p.pings == 0 })
}

// takeWaiting returns the lines that bring the process up to date.
func (e *Engine) takeWaiting() (lines []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	due := e.waiting
	if !e.process.synced {
		due = slices.Concat(e.process.taken(e.settings.Options), e.sent, due)
	}
	for _, setting := range due {
		lines = append(lines, setting.String())
	}
	for _, setting := range e.waiting {
		if setting.HasValue { // a button is pressed only once
			e.sent = uci.WithSetting(e.sent, setting)
		}
	}
	if e.newGame {
		lines = append(lines, "ucinewgame")
	}
	e.waiting, e.newGame = nil, false
	return lines
}

// fail ends the process, and says what went wrong.
func (e *Engine) fail(err error) error {
	if e.process != nil {
		e.process.end(0)
		e.process = nil
	}
	e.failures++
	if errors.Is(err, errNotUCI) { // a second wait would be as long
		e.failures = maxFailures
	}
	if e.failures >= maxFailures {
		err = fmt.Errorf("%w; the built-in search plays the rest of this game", err)
	}
	err = e.named(err)
	e.setFallback(err)
	return err
}

func (e *Engine) named(err error) error {
	return fmt.Errorf("the engine %s %w", filepath.Base(e.command.path), err)
}

// Close ends the engine's process.
func (e *Engine) Close() {
	if e.process != nil {
		e.process.end(quitTimeout)
		e.process = nil
	}
}
