package doctor

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
	"lodestone/internal/machine/config"
	"lodestone/internal/sys/textfile"
)

const (
	// engineGreetingTimeout is longer than most GUIs wait.
	engineGreetingTimeout = 15 * time.Second
	// slowEngineStart is a wait for the first move that would lose a fast game.
	slowEngineStart = 5 * time.Second

	engineFix = `set engine.path in the machine file to a UCI engine and any arguments that it needs, or to "builtin"`
)

// checkEngine starts the machine file's engine and runs a short search, since many engines fail only then.
func (r *run) checkEngine(ctx context.Context, settings config.Engine) {
	e := engine.Open(r.Home, settings)
	defer e.Close()
	err := e.Fallback()
	switch {
	case err != nil:
	case settings.Command == engine.Builtin:
		r.add(fine("engine: the built-in search"))
	case e.Path() == "":
		r.add(warning("Stockfish is not installed, so the weak built-in search plays", "install Stockfish, or set engine.path"))
	default:
		err = r.tryEngine(ctx, e, settings.Options)
	}
	if err != nil {
		r.add(problem(textfile.Printable(err.Error()), engineFix))
	}
}

func (r *run) tryEngine(ctx context.Context, e *engine.Engine, options []uci.Setting) error {
	began := time.Now()
	greeting, cancel := context.WithTimeout(ctx, engineGreetingTimeout)
	defer cancel()
	description, err := e.Describe(greeting)
	if err != nil {
		return err
	}
	for _, err := range description.Check(options) {
		r.add(warning(textfile.Excerpt(err.Error(), 300), "correct [engine.options] in the machine file"))
	}
	if strength := description.Strength(options); strength != "" {
		r.add(fine("engine.options sets the strength (%s), in place of the levels", textfile.Excerpt(strength, 80)))
	}
	line := e.Think(ctx, engine.Job{
		Game: rules.NewGame(rules.Start()), Limits: uci.Limits{Numbers: map[string]int64{"depth": 1}},
		Problem: func(problem error) { err = problem },
	})
	if err = cmp.Or(err, e.Fallback(), ctx.Err()); err != nil {
		return err
	}
	found := fine("engine %s: %s, which opens with %s",
		e.Path(), textfile.Excerpt(cmp.Or(description.Name, "no name"), 80), rules.Start().SAN(line[0]))
	if took := time.Since(began); took > slowEngineStart {
		found = warning(fmt.Sprintf("%s after %.0f s", found.Message, took.Seconds()),
			"give it a clock that allows for that, or the built-in search plays meanwhile")
	}
	r.add(found)
	return nil
}
