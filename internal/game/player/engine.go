package player

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
	"lodestone/internal/engine/adaptive"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// maxStartTime is how long an engine may load before the built-in search stands in for a move.
const maxStartTime = 30 * time.Second

// Turn is all that the engine is told.
type Turn struct {
	Game      *rules.Game
	Guess     func(rules.Move) // may be given the likeliest move, at any time
	Level     int
	Strength  float64          // between two levels, in place of Level; or 0
	Left      [2]time.Duration // on each side's clock; zero with none
	Increment time.Duration
}

// EnginePlayer is the machine file's engine. It is safe for concurrent use.
type EnginePlayer struct {
	engine  *engine.Engine
	problem atomic.Pointer[error] // of the last search

	searching sync.Mutex
	start     *rules.Game // of the game last searched
	seed      uint64
}

// NewEngine starts nothing yet. The caller must call Close.
func NewEngine(home string, settings config.Engine) *EnginePlayer {
	return &EnginePlayer{engine: engine.Open(home, settings)}
}

// Choose returns a legal move. It returns false once the context has ended, or if it has no move to give.
func (p *EnginePlayer) Choose(ctx context.Context, turn Turn) (move rules.Move, ok bool) {
	p.searching.Lock()
	defer p.searching.Unlock()
	if ctx.Err() != nil {
		return move, false
	}
	if start := turn.Game.At(0); start != p.start {
		p.start, p.seed = start, rand.Uint64()
		p.engine.NewGame()
	}
	position := turn.Game.Position()
	job := engine.Job{Game: turn.Game, Level: turn.Level, Seed: p.seed, Guess: turn.Guess}
	if turn.Strength > 0 {
		job.Level = adaptive.ForMove(turn.Strength, p.seed, turn.Game.Ply())
	}
	var problem error
	job.Problem = func(err error) { problem = err }
	if turn.Left[position.Turn()] == 0 { // with a clock, the search itself knows how long it can wait
		starting, cancel := context.WithTimeout(ctx, maxStartTime)
		problem = p.engine.Ready(starting)
		cancel()
	} else {
		job.Limits = uci.Clocks(turn.Left[physical.White], turn.Left[physical.Black], turn.Increment)
	}
	line := p.engine.Think(ctx, job)
	if len(line) == 0 || ctx.Err() != nil {
		return move, false
	}
	p.problem.Store(&problem)
	return line[0], true
}

// Name says who plays at a level.
func (p *EnginePlayer) Name(level int) string { return p.engine.PlayerName(level) }

// Program returns the name that the real engine has given, if one has.
func (p *EnginePlayer) Program() string { return p.engine.Program() }

// Problem returns why the chosen engine is not the one playing, what went wrong in its last search, or which option
// it plays without.
func (p *EnginePlayer) Problem() error {
	var last error
	if stored := p.problem.Load(); stored != nil {
		last = *stored
	}
	return cmp.Or(p.engine.Fallback(), last, p.engine.Unsent())
}

// Close ends the engine's process, once any search has returned. The next turn starts it again.
func (p *EnginePlayer) Close() {
	p.searching.Lock()
	defer p.searching.Unlock()
	p.engine.Close()
}
