package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/machine/config"
)

// Analysis is what an engine makes of a position.
type Analysis struct {
	Score uci.Score    // for the side to move
	Line  []rules.Move // legal, and empty only if there is no move
}

// Effort bounds an analysis by whichever comes first: the nodes on a quick computer, and the time on a slow one.
type Effort struct {
	Nodes int64
	Time  time.Duration
}

// patience is how many times its time a search gets, if it did not see as far as the reply at first.
const patience = 8

// Analyst scores positions at full strength, in a process of its own. Its methods are called one at a time.
type Analyst struct{ engine *Engine }

// OpenAnalyst takes the owner's engine, without the options that weaken it or give it more than one thread. An engine
// with a fixed limit, such as Maia, is made to be weak, so Stockfish stands in if it is installed. The caller must
// call Close.
func OpenAnalyst(home string, settings config.Engine) *Analyst {
	if stockfish := Open(home, config.Engine{}); settings.Limit.Bounded() && settings.Command != Builtin && stockfish.Path() != "" {
		return &Analyst{stockfish}
	}
	dropped := []string{skillOption, limitOption, eloOption, temperatureOption, "MultiPV", "Threads"}
	settings.Limit = uci.Limits{}
	settings.Options = slices.DeleteFunc(slices.Clone(settings.Options), func(s uci.Setting) bool {
		return slices.ContainsFunc(dropped, func(name string) bool { return strings.EqualFold(name, s.Name) })
	})
	return &Analyst{Open(home, settings)}
}

// Name says which engine has analysed.
func (a *Analyst) Name() string {
	if a.engine.Path() == "" {
		return "the weak built-in search"
	}
	return cmp.Or(a.engine.Program(), "the engine")
}

// Analyse searches a game's last position. An engine that fails is an error: no weaker one's score is passed off as its.
func (a *Analyst) Analyse(ctx context.Context, game *rules.Game, effort Effort) (Analysis, error) {
	position := game.Position()
	switch {
	case position.Mated():
		return Analysis{Score: -uci.Checkmate}, nil
	case len(position.Moves()) == 0:
		return Analysis{}, nil
	case a.engine.Path() == "" && a.engine.Fallback() != nil:
		return Analysis{}, a.engine.Fallback()
	}
	if err := a.engine.Ready(ctx); err != nil { // off the search's time
		return Analysis{}, err
	}
	best, err := a.search(ctx, game, effort)
	if starved := best.Depth < 2 && !best.Score.IsMate(); starved && err == nil { // a busy computer may have let it do nothing
		effort.Time *= patience
		best, err = a.search(ctx, game, effort)
	}
	if err != nil {
		return Analysis{}, err
	}
	analysis := Analysis{Score: best.Score, Line: legalPart(position, best.Moves)}
	if len(analysis.Line) == 0 {
		return Analysis{}, a.engine.named(fmt.Errorf("gives no score after %v", effort.Time))
	}
	return analysis, nil
}

// search returns the engine's last word on its best line.
func (a *Analyst) search(ctx context.Context, game *rules.Game, effort Effort) (best uci.Info, problem error) {
	limits := uci.MoveTime(effort.Time)
	limits.Numbers["nodes"], limits.Overrun = effort.Nodes, true
	a.engine.Think(ctx, Job{Game: game, Limits: limits, Problem: func(err error) { problem = err }, Info: func(line string) {
		if info := uci.ParseInfo(line); info.Rank == 1 && info.Scored && len(info.Moves) > 0 && (!info.Bound || !best.Scored) {
			best = info
		}
	}})
	return best, cmp.Or(ctx.Err(), problem, a.engine.Fallback())
}

// Close ends the engine's process. The next analysis starts it again, and forgets its failures.
func (a *Analyst) Close() {
	a.engine.Close()
	a.engine.NewGame()
}
