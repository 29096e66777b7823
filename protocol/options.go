package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/internal/board/gantry"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
	"lodestone/internal/machine/config"
)

const (
	defaultReadyWaitMS = 8000
	maxReadyWaitMS     = 600_000
	// greetingTimeout is how long uci waits for the engine's options. Every known GUI allows ten seconds.
	greetingTimeout = 9 * time.Second
	// aliasPrefix goes before the name of an engine's option that is also one of ours.
	aliasPrefix = "Engine "
)

type settings struct {
	choice     choice
	fault      error // of the choice that we started with, until it has been told
	readyWait  time.Duration
	level      int    // 0 leaves the search to the GUI's limits
	seed       uint64 // of a level's mistakes
	anticipate bool
	pondering  bool // the GUI may send its guesses as positions
	analysing  bool

	engine        config.Engine
	refusedEngine error         // why the last that the GUI named was not taken
	declared      []uci.Option  // by the engine, under the names that we offer
	relayed       []uci.Setting // to it
}

var ownOptions = []uci.Option{
	{Name: "Engine", Rest: "type string default <empty>"},
	{Name: "Level", Rest: fmt.Sprintf("type spin default 0 min 0 max %d", engine.MaxLevel)},
	{Name: "Machine", Rest: "type string default <empty>"},
	{Name: "Backend", Rest: "type string default <empty>"},
	{Name: "ReadyWait", Rest: fmt.Sprintf("type spin default %d min 0 max %d", defaultReadyWaitMS, maxReadyWaitMS)},
	{Name: "Anticipate", Rest: "type check default true"},
	{Name: "HandMoves", Rest: "type check default false"},
}

func isOwnOption(name string) bool {
	_, ok := uci.FindOption(ownOptions, name)
	return ok
}

func (c *conversation) startSettings() {
	c.settings = settings{readyWait: defaultReadyWaitMS * time.Millisecond, anticipate: true, seed: rand.Uint64()}
	_ = c.openEngine(config.Engine{}) // so that the chess goes on even if the machine file is bad
	c.settings.fault = c.choose(choice{})
}

func (c *conversation) saySettingsFault() {
	c.sayError(c.settings.fault)
	c.settings.fault = nil
}

func (c *conversation) uci(string) error {
	greet := func(err error) {
		c.say("id name Lodestone %s", c.Version)
		c.say("id author The Lodestone authors")
		for _, option := range c.options() {
			c.say("%v", option)
		}
		c.saySettingsFault()
		c.sayError(err)
		c.say("uciok")
	}
	if c.search != nil {
		greet(nil)
	} else {
		c.listEngineOptions(greet)
	}
	return nil
}

// listEngineOptions asks the engine for its options, and holds later input until it has called done.
func (c *conversation) listEngineOptions(done func(error)) {
	c.runTask(false, func(ctx context.Context) func() {
		ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
		defer cancel()
		description, err := c.engine.Describe(ctx)
		if err != nil {
			err = fmt.Errorf("%w; its options are not listed", err)
		}
		return func() {
			c.settings.declared = offered(description.Options)
			done(err)
		}
	})
}

func (c *conversation) options() []uci.Option { return slices.Concat(ownOptions, c.settings.declared) }

// offered returns an engine's options as the GUI is to see them.
func offered(declared []uci.Option) (options []uci.Option) {
	for _, option := range declared {
		if isOwnOption(option.Name) {
			option.Name = aliasPrefix + option.Name
		}
		if !slices.Contains([]string{"ponder", "uci_chess960", "uci_variant"}, strings.ToLower(option.Name)) {
			options = append(options, option)
		}
	}
	return options
}

func (c *conversation) changesEngine(arguments string) bool {
	setting, _ := uci.ParseSetting(arguments, c.options())
	return slices.Contains([]string{"engine", "machine", "backend"}, strings.ToLower(setting.Name))
}

func (c *conversation) setOption(arguments string) error {
	setting, err := uci.ParseSetting(arguments, c.options())
	if err != nil {
		return err
	}
	if !c.namesNoBackend(setting) || c.settings.declared != nil || c.engine.Path() == "" {
		return c.apply(setting)
	}
	// It may be meant for an engine, such as lc0, whose options have not been asked for since it was chosen.
	c.listEngineOptions(func(error) { c.sayError(c.apply(setting)) })
	return nil
}

// ownValue returns a setting's value as one of our own options takes it.
func ownValue(setting uci.Setting) string {
	value := setting.Value
	if len(value) >= 2 && value[0] == '"' && strings.IndexByte(value[1:], '"') == len(value)-2 { // as Windows copies a path
		value = value[1 : len(value)-1]
	}
	if value == "<empty>" {
		return ""
	}
	return value
}

func (c *conversation) namesNoBackend(setting uci.Setting) bool {
	value := ownValue(setting)
	if !strings.EqualFold(setting.Name, "Backend") || value == "" {
		return false
	}
	_, err := gantry.Command(c.Home, config.Program(c.Home, value))
	return err != nil
}

func (c *conversation) apply(setting uci.Setting) (err error) {
	if alias, ok := uci.FindOption(c.settings.declared, aliasPrefix+setting.Name); ok && isOwnOption(setting.Name) &&
		strings.Contains(alias.Rest+" ", " var "+setting.Value+" ") {
		return fmt.Errorf("the option %s is Lodestone's own; for the engine's, set %s", setting.Name, alias.Name)
	}
	value := ownValue(setting)
	s, was := &c.settings, c.settings.choice
	switch strings.ToLower(setting.Name) {
	case "engine":
		s.refusedEngine = nil
		return c.choose(choice{value, was.machine, was.backend})
	case "machine":
		return c.choose(choice{was.engine, value, was.backend})
	case "backend":
		return c.choose(choice{was.engine, was.machine, value})
	case "level":
		return s.setLevel(value)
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
	c.relay(setting)
	return nil
}

// relay passes a setting to the engine, under the engine's name for it.
func (c *conversation) relay(setting uci.Setting) {
	for _, own := range ownOptions {
		if strings.EqualFold(setting.Name, aliasPrefix+own.Name) {
			setting.Name = setting.Name[len(aliasPrefix):]
		}
	}
	if setting.HasValue { // a button is pressed only once
		c.settings.relayed = uci.WithSetting(c.settings.relayed, setting)
	}
	c.engine.Set(setting)
}

func (s *settings) setLevel(value string) error {
	level, err := strconv.Atoi(cmp.Or(value, "0"))
	if err != nil || level < 0 || level > engine.MaxLevel {
		return fmt.Errorf("the option Level takes 1 to %d, or 0 for full strength, not %.20q", engine.MaxLevel, value)
	}
	s.level = level
	return nil
}

func (s *settings) setReadyWait(value string) error {
	milliseconds, err := strconv.Atoi(cmp.Or(value, strconv.Itoa(defaultReadyWaitMS)))
	if err != nil || milliseconds < 0 || milliseconds > maxReadyWaitMS {
		return fmt.Errorf("the option ReadyWait takes milliseconds from 0 to %d, not %.20q", maxReadyWaitMS, value)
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
