package engine

// What the owner's [engine.options] mean to an engine.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lodestone/internal/chess/uci"
	"lodestone/internal/sys/textfile"
)

// The options by which an engine weakens itself.
const (
	skillOption       = "Skill Level"
	limitOption       = "UCI_LimitStrength"
	eloOption         = "UCI_Elo"
	temperatureOption = "Temperature"
)

// Description is what an engine says of itself.
type Description struct {
	Name    string
	Options []uci.Option
}

func (d Description) isLc0() bool { return strings.HasPrefix(strings.ToLower(d.Name), "lc0") }

// option finds an option. Since version 0.32, lc0 takes Temperature without listing it.
func (d Description) option(name string) (uci.Option, bool) {
	option, ok := uci.FindOption(d.Options, name)
	return option, ok || d.isLc0() && strings.EqualFold(name, temperatureOption)
}

// refusal says why a setting is not sent, if it has a value that its option does not take. Engines variously ignore,
// clamp or die of one. An option that is not listed is sent, since engines have hidden ones.
func (d Description) refusal(s uci.Setting) error {
	option, _ := d.option(s.Name)
	if err := option.Check(s.Value); err != nil {
		return fmt.Errorf("the engine's option %s %w, not %.40s, so that is not sent", option.Name, err, s.Value)
	}
	return nil
}

func (d Description) taken(settings []uci.Setting) []uci.Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s uci.Setting) bool { return d.refusal(s) != nil })
}

// accepted returns what an option of the engine's is set to, or nothing if it is not set to a value that it takes.
func (d Description) accepted(settings []uci.Setting, name string) string {
	for _, s := range d.taken(settings) {
		if _, known := d.option(name); known && strings.EqualFold(s.Name, name) {
			return s.Value
		}
	}
	return ""
}

// Strength says how some settings weaken the engine, as in "Elo 1350", or nothing if they do not.
func (d Description) Strength(settings []uci.Setting) string {
	number := func(name string) (float64, bool) {
		value, err := strconv.ParseFloat(d.accepted(settings, name), 64)
		return value, err == nil
	}
	if d.accepted(settings, limitOption) == "true" {
		if elo, ok := number(eloOption); ok {
			return fmt.Sprint("Elo ", elo)
		}
		return "its default Elo"
	}
	declared, _ := d.option(skillOption)
	if skill, ok := number(skillOption); ok && skill < float64(declared.Max()) {
		return fmt.Sprint("skill level ", skill)
	}
	if temperature, _ := number(temperatureOption); temperature > 0 && d.isLc0() {
		return fmt.Sprint("temperature ", temperature)
	}
	return ""
}

// Check names each setting that is unknown, out of range, or idle because of another.
func (d Description) Check(settings []uci.Setting) (problems []error) {
	_, canLimit := d.option(limitOption)
	limited := d.accepted(settings, limitOption) == "true"
	for _, s := range settings {
		_, known := d.option(s.Name)
		switch refusal := d.refusal(s); {
		case !known && d.isLc0():
			problems = append(problems, fmt.Errorf("the engine lists no option %.60q; with --show-hidden, lc0 lists all that it has", s.Name))
		case !known:
			problems = append(problems, fmt.Errorf("the engine has no option %.60q", s.Name))
		case refusal != nil:
			problems = append(problems, refusal)
		}
		switch {
		case !known:
		case strings.EqualFold(s.Name, eloOption) && canLimit && !limited:
			problems = append(problems, fmt.Errorf("%s does nothing without %s = true", eloOption, limitOption))
		case strings.EqualFold(s.Name, skillOption) && limited:
			problems = append(problems, fmt.Errorf("%s does nothing while %s is true", skillOption, limitOption))
		}
	}
	return problems
}

func (e *Engine) latestGreeting() Description {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.greeting
}

// Unsent names the first of the machine file's options that the engine was not sent, and that no GUI has set since.
func (e *Engine) Unsent() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.settings.Options {
		replaces := func(later uci.Setting) bool { return strings.EqualFold(later.Name, s.Name) }
		if err := e.greeting.refusal(s); err != nil && !slices.ContainsFunc(slices.Concat(e.sent, e.waiting), replaces) {
			return errors.New(textfile.Excerpt(err.Error(), 300))
		}
	}
	return nil
}

// Program returns the name that the real engine has given, or nothing if none has.
func (e *Engine) Program() string { return textfile.Excerpt(e.latestGreeting().Name, 80) }

// PlayerName says who plays at a level: the level, or the engine if the owner has set its strength in the level's place.
func (e *Engine) PlayerName(level int) string {
	strength := e.latestGreeting().Strength(e.settings.Options)
	if e.settings.Limit.Bounded() {
		strength = cmp.Or(strength, strings.TrimPrefix(e.settings.Limit.String(), "go "))
	}
	if strength == "" || e.Program() == "" {
		return fmt.Sprint("Lodestone level ", level)
	}
	return fmt.Sprintf("%s (%s)", e.Program(), strength)
}
