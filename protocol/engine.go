package protocol

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"

	"lodestone/internal/engine"
	"lodestone/internal/machine/config"
	"lodestone/internal/sys/textfile"
)

// choice holds the three options that name files.
type choice struct{ engine, machine, backend string }

// choose changes nothing if the engine that the GUI names cannot be found.
func (c *conversation) choose(wanted choice) error {
	was := c.settings.choice
	if wanted.engine != was.engine {
		if err := engine.Open(c.Home, config.Engine{Command: wanted.engine}).Fallback(); err != nil {
			c.settings.refusedEngine = err
			return err
		}
	}
	machine := cmp.Or(wanted.machine, c.Machine)
	named, err := c.Board.Choose(machine, cmp.Or(wanted.backend, c.Backend))
	// A bad machine file is no reason to refuse an engine.
	if err != nil && (wanted.engine == was.engine || wanted.machine != was.machine) {
		return err
	}
	c.settings.choice = wanted
	if err == nil {
		c.settings.fault = nil
	}
	// The machine file's options and limit are for its own engine, so they go to no other.
	settings := config.Engine{Command: cmp.Or(wanted.engine, named)}
	if file, err := config.Load(c.Home, machine); err == nil && file.Engine.Command == settings.Command {
		settings = file.Engine
	}
	return c.openEngine(settings)
}

// openEngine gives a new engine the options that the GUI has set so far. It keeps a running one that would not change.
func (c *conversation) openEngine(settings config.Engine) error {
	if c.engine != nil {
		if reflect.DeepEqual(settings, c.settings.engine) && c.engine.Path() != "" {
			return nil
		}
		c.engine.Close()
	}
	c.engine, c.settings.engine, c.settings.declared = engine.Open(c.Home, settings), settings, nil
	if c.byHand() { // no engine is to be started
		c.engine = engine.Open(c.Home, config.Engine{Command: engine.Builtin})
	}
	for _, setting := range c.settings.relayed {
		c.engine.Set(setting)
	}
	if err := c.engine.Fallback(); err != nil {
		return fmt.Errorf("%w; the built-in search plays instead", err)
	}
	return nil
}

func (c *conversation) byHand() bool { return c.settings.engine.Command == engine.Hand }

// reportEngine tells the board and the home whenever the chosen engine stops or starts being the one that plays.
func (c *conversation) reportEngine() {
	problem := textfile.Printable(c.engineProblem())
	if problem == c.reported {
		return
	}
	c.withdraw()
	c.reported, c.withdraw = problem, engine.Post(c.Home, problem)
	if reporter, ok := c.Board.(EngineReporter); ok {
		reporter.ReportEngine(problem)
	}
}

func (c *conversation) engineProblem() string {
	switch refused, fallback, unsent := c.settings.refusedEngine, c.engine.Fallback(), c.engine.Unsent(); {
	case c.byHand() && c.handFault != nil:
		return c.handFault.Error()
	case refused != nil && c.byHand():
		return fmt.Sprintf("%v; moves are still made by hand", refused)
	case refused != nil && fallback == nil && c.engine.Path() != "":
		return fmt.Sprintf("%v; %s plays instead", refused, filepath.Base(c.engine.Path()))
	case refused != nil:
		return fmt.Sprintf("%v; the built-in search plays instead", refused)
	case fallback != nil:
		return fallback.Error()
	case unsent != nil:
		return unsent.Error()
	}
	return ""
}
