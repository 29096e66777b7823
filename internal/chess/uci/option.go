package uci

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Option is an option as an engine declares it.
type Option struct {
	Name string
	Rest string // from the word "type" on
}

var (
	optionPattern  = regexp.MustCompile(`^option\s+name\s+(.+?)\s+(type\s+(?:check|spin|combo|button|string|filename|path)\b.*)`)
	defaultPattern = regexp.MustCompile(`\sdefault\b.*?(\s(?:min|max|var)\s|$)`)
	minPattern     = regexp.MustCompile(`\smin\s+(-?\d+)`)
	maxPattern     = regexp.MustCompile(`\smax\s+(-?\d+)`)
	varPattern     = regexp.MustCompile(`\svar\s`)
)

// ParseOption reads a line that declares an option.
func ParseOption(line string) (option Option, ok bool) {
	match := optionPattern.FindStringSubmatch(line)
	if match == nil {
		return Option{}, false
	}
	return Option{Name: match[1], Rest: match[2]}, true
}

// FindOption looks a name up in any letter case, as UCI asks.
func FindOption(options []Option, name string) (option Option, ok bool) {
	if i := slices.IndexFunc(options, func(o Option) bool { return strings.EqualFold(o.Name, name) }); i >= 0 {
		return options[i], true
	}
	return Option{}, false
}

// String returns the declaration.
func (o Option) String() string { return "option name " + o.Name + " " + o.Rest }

// WithDefault returns the option with another default.
func (o Option) WithDefault(value string) Option {
	if at := defaultPattern.FindStringSubmatchIndex(o.Rest); at != nil {
		o.Rest = o.Rest[:at[0]] + " default " + value + o.Rest[at[2]:]
	}
	return o
}

// Max returns the largest value of a spin option, or zero.
func (o Option) Max() int { return o.number(maxPattern) }

func (o Option) number(pattern *regexp.Regexp) (value int) {
	if match := pattern.FindStringSubmatch(o.Rest); match != nil {
		value, _ = strconv.Atoi(match[1])
	}
	return value
}

// Check returns an error that says what the option takes, unless it takes a value.
func (o Option) Check(value string) error {
	switch kind, _ := Split(strings.TrimPrefix(o.Rest, "type")); kind {
	case "check":
		if value != "true" && value != "false" {
			return errors.New("takes true or false")
		}
	case "spin":
		number, err := strconv.ParseFloat(value, 64)
		if least := o.number(minPattern); maxPattern.MatchString(o.Rest) && (err != nil || number < float64(least) || number > float64(o.Max())) {
			return fmt.Errorf("takes a number from %d to %d", least, o.Max())
		}
	case "combo":
		choices := varPattern.Split(o.Rest, -1)[1:]
		if !slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(strings.TrimSpace(choice), value) }) {
			return fmt.Errorf("takes one of %s", strings.Join(choices, ", "))
		}
	}
	return nil
}

// Setting is a setoption command.
type Setting struct {
	Name     string
	Value    string // with its inner spaces as they came, since it may be a path
	HasValue bool
}

var (
	namePattern  = regexp.MustCompile(`(?i)^name\s+(\S.*)`)
	valuePattern = regexp.MustCompile(`(?i)\svalue\b`)
)

// ParseSetting reads the arguments of a setoption command. A name such as "Pawn Value" may hold the keyword, so the
// name is the longest that is declared; failing that it ends at the first "value" in small letters, or else in any.
func ParseSetting(arguments string, declared []Option) (Setting, error) {
	match := namePattern.FindStringSubmatch(arguments)
	if match == nil {
		return Setting{}, errors.New("expected setoption name NAME value VALUE")
	}
	text := match[1]
	var readings, smallLettered []Setting
	for _, at := range valuePattern.FindAllStringIndex(text, maxKeywords) {
		if rest := text[at[1]:]; rest == "" || rest[0] == ' ' {
			reading := Setting{Name: strings.TrimSpace(text[:at[0]]), Value: strings.TrimSpace(rest), HasValue: true}
			if readings = append(readings, reading); strings.HasSuffix(text[:at[1]], "value") {
				smallLettered = append(smallLettered, reading)
			}
		}
	}
	readings = append(readings, Setting{Name: strings.TrimSpace(text)})
	for _, reading := range slices.Backward(readings) {
		if _, ok := FindOption(declared, reading.Name); ok {
			return reading, nil
		}
	}
	return append(smallLettered, readings...)[0], nil
}

// maxKeywords bounds the readings of one command that are tried.
const maxKeywords = 8

// String returns the command.
func (s Setting) String() string {
	if !s.HasValue {
		return "setoption name " + s.Name
	}
	return "setoption name " + s.Name + " value " + s.Value
}

// MaxOptions is how many options of an engine are kept.
const MaxOptions = 1000

// WithSetting puts a setting last in a list, in place of any of its name.
func WithSetting(settings []Setting, setting Setting) []Setting {
	settings = slices.DeleteFunc(settings, func(s Setting) bool { return strings.EqualFold(s.Name, setting.Name) })
	return append(settings[max(0, len(settings)-MaxOptions):], setting)
}
