package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/engine"
	"lodestone/internal/uci"
)

const (
	defaultReadyWaitMS = 8000
	mostReadyWaitMS    = 600_000
)

type settings struct {
	choice     choice
	fault      error // of the choice that we started with, until it has been told
	readyWait  time.Duration
	anticipate bool
	pondering  bool // the GUI may send its guesses as positions
	analysing  bool
}

// choice holds the three options that name files.
type choice struct{ engine, machine, backend string }

var ownOptions = []string{
	"option name Engine type string default <empty>",
	"option name Machine type string default <empty>",
	"option name Backend type string default <empty>",
	fmt.Sprintf("option name ReadyWait type spin default %d min 0 max %d", defaultReadyWaitMS, mostReadyWaitMS),
	"option name Anticipate type check default true",
	"option name HandMoves type check default false",
}

func (c *conversation) startSettings() {
	c.settings = settings{readyWait: defaultReadyWaitMS * time.Millisecond, anticipate: true}
	if path, err := engine.Find(c.Home, ""); err == nil {
		c.engine.Switch(path) // so that the chess goes on even if the machine file is bad
	}
	c.settings.fault = c.choose(choice{})
}

func (c *conversation) tellSettingsFault() {
	c.complain(c.settings.fault)
	c.settings.fault = nil
}

func (c *conversation) uci(string) error {
	greet := func(options []string, err error) {
		c.say("id name Lodestone %s", c.Version)
		c.say("id author The Lodestone authors")
		for _, line := range slices.Concat(ownOptions, slices.DeleteFunc(slices.Clone(options), hidden)) {
			c.say("%s", line)
		}
		c.tellSettingsFault()
		c.complain(err)
		c.say("uciok")
	}
	if c.search != nil {
		greet(nil, nil)
		return nil
	}
	c.runErrand(false, func(ctx context.Context) func() {
		ctx, cancel := context.WithTimeout(ctx, engineTime)
		defer cancel()
		_, options, err := c.engine.Describe(ctx)
		return func() { greet(options, err) }
	})
	return nil
}

// hidden reports whether an option of the engine's is kept from the GUI.
func hidden(line string) bool {
	names := []string{"", "Ponder", "UCI_Chess960", "UCI_Variant"}
	for _, own := range ownOptions {
		names = append(names, uci.OptionName(own))
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, uci.OptionName(line)) })
}

func changesEngine(arguments string) bool {
	setting, _ := uci.ParseSetting(arguments)
	return slices.Contains([]string{"engine", "machine", "backend"}, strings.ToLower(setting.Name))
}

func (c *conversation) setOption(arguments string) error {
	setting, err := uci.ParseSetting(arguments)
	if err != nil {
		return err
	}
	value := setting.Value
	if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' { // as Windows copies a path
		value = value[1 : len(value)-1]
	}
	if value == "<empty>" {
		value = ""
	}
	s, was := &c.settings, c.settings.choice
	switch strings.ToLower(setting.Name) {
	case "engine":
		return c.choose(choice{value, was.machine, was.backend})
	case "machine":
		return c.choose(choice{was.engine, value, was.backend})
	case "backend":
		return c.choose(choice{was.engine, was.machine, value})
	case "readywait":
		return s.setReadyWait(value)
	case "anticipate":
		return setFlag(&s.anticipate, setting.Name, cmp.Or(value, "true"))
	case "handmoves":
		var on bool
		if err = setFlag(&on, setting.Name, value); err == nil {
			c.Board.SetHandMoves(on)
		}
		return err
	case "ponder":
		return setFlag(&s.pondering, setting.Name, value)
	case "uci_chess960", "uci_variant":
		if !slices.Contains([]string{"", "false", "chess", "standard"}, strings.ToLower(value)) {
			return errors.New("only standard chess is supported, not Chess960 or other variants")
		}
		return nil
	case "uci_analysemode":
		s.analysing = strings.EqualFold(value, "true")
	}
	c.engine.Set(setting)
	return nil
}

func (c *conversation) choose(wanted choice) error {
	path, err := engine.Find(c.Home, wanted.engine)
	if err != nil {
		return err
	}
	was := c.settings.choice
	named, err := c.Board.Choose(cmp.Or(wanted.machine, c.Machine), cmp.Or(wanted.backend, c.Backend))
	// A bad machine file is no reason to refuse an engine.
	if err != nil && (wanted.engine == was.engine || wanted.machine != was.machine) {
		return err
	}
	c.settings.choice = wanted
	if err == nil {
		c.settings.fault = nil
	}
	if wanted.engine == "" {
		if path, err = engine.Find(c.Home, named); err != nil {
			path, err = engine.Builtin, fmt.Errorf("%w; the built-in search plays instead", err)
		}
		c.engine.Switch(path)
		return err
	}
	c.engine.Switch(path)
	return nil
}

func (s *settings) setReadyWait(value string) error {
	milliseconds, err := strconv.Atoi(cmp.Or(value, strconv.Itoa(defaultReadyWaitMS)))
	if err != nil || milliseconds < 0 || milliseconds > mostReadyWaitMS {
		return fmt.Errorf("the option ReadyWait takes milliseconds from 0 to %d, not %.20q", mostReadyWaitMS, value)
	}
	s.readyWait = time.Duration(milliseconds) * time.Millisecond
	return nil
}

func setFlag(flag *bool, name, value string) error {
	on, err := strconv.ParseBool(strings.ToLower(cmp.Or(value, "false")))
	if err != nil {
		return fmt.Errorf("the option %s takes true or false, not %.20q", name, value)
	}
	*flag = on
	return nil
}
