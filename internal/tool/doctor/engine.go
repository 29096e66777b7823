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
	"lodestone/plugins/motion"
)

const (
	// engineGreetingTimeout is longer than most GUIs wait.
	engineGreetingTimeout = 15 * time.Second
	// slowEngineStart is a wait for the first move that would lose a fast game.
	slowEngineStart = 5 * time.Second

	engineFix = `set engine.path in the machine file to a UCI engine and any arguments that it needs, or to "builtin"`
)

// Engine starts the machine file's engine and runs a short search, since many engines fail only then.
func Engine(ctx context.Context, home string, c *config.Config) []motion.Finding {
	e := engine.Open(home, c.Engine)
	defer e.Close()
	switch {
	case e.Fallback() != nil:
		return engineProblem(e.Fallback())
	case c.Engine.Command == engine.Builtin:
		return []motion.Finding{{Message: "engine: the built-in search"}}
	case e.Path() == "":
		return []motion.Finding{{
			Severity: motion.Warning, Message: "Stockfish is not installed, so the weak built-in search plays",
			Fix: "install Stockfish, or set engine.path",
		}}
	}
	began := time.Now()
	greeting, cancel := context.WithTimeout(ctx, engineGreetingTimeout)
	defer cancel()
	description, err := e.Describe(greeting)
	if err != nil {
		return engineProblem(err)
	}
	findings := engineOptions(c.Engine.Options, description)
	line := e.Think(ctx, engine.Job{
		Game: rules.NewGame(rules.Start()), Limits: uci.Limits{Numbers: map[string]int64{"depth": 1}},
		Problem: func(problem error) { err = problem },
	})
	if err = cmp.Or(err, e.Fallback(), ctx.Err()); err != nil {
		return append(findings, engineProblem(err)...)
	}
	found := motion.Finding{Message: fmt.Sprintf("engine %s: %s, which opens with %s",
		e.Path(), textfile.Excerpt(cmp.Or(description.Name, "no name"), 80), rules.Start().SAN(line[0]))}
	if took := time.Since(began); took > slowEngineStart {
		found.Severity, found.Fix = motion.Warning, "give it a clock that allows for that, or the built-in search plays meanwhile"
		found.Message += fmt.Sprintf(" after %.0f s", took.Seconds())
	}
	return append(findings, found)
}

func engineProblem(err error) []motion.Finding {
	return []motion.Finding{{Severity: motion.Problem, Message: textfile.Printable(err.Error()), Fix: engineFix}}
}

func engineOptions(settings []uci.Setting, description engine.Description) (findings []motion.Finding) {
	for _, err := range description.Check(settings) {
		findings = append(findings, motion.Finding{
			Severity: motion.Warning, Message: textfile.Excerpt(err.Error(), 300), Fix: "correct [engine.options] in the machine file",
		})
	}
	if strength := description.Strength(settings); strength != "" {
		findings = append(findings, motion.Finding{
			Message: fmt.Sprintf("engine.options sets the strength (%s), in place of the levels", textfile.Excerpt(strength, 80)),
		})
	}
	return findings
}
