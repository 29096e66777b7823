package uci

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lodestone/internal/rules"
)

// Split returns a line's first word in lower case, and the rest.
func Split(line string) (command, arguments string) {
	line = strings.TrimSpace(line)
	if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		line, arguments = line[:i], strings.TrimSpace(line[i:])
	}
	return strings.ToLower(line), arguments
}

// Setting is a setoption command.
type Setting struct {
	Name     string
	Value    string // with its inner spaces as they came, since it may be a path
	HasValue bool
}

var (
	settingPattern = regexp.MustCompile(`(?i)^name\s+(.+?)(\s+value(?:\s+(.*))?)?$`)
	optionPattern  = regexp.MustCompile(`^option\s+name\s+(.+?)\s+type\s`)
)

// ParseSetting reads the arguments of a setoption command.
func ParseSetting(arguments string) (Setting, error) {
	match := settingPattern.FindStringSubmatch(arguments)
	if match == nil {
		return Setting{}, errors.New("expected setoption name NAME value VALUE")
	}
	return Setting{Name: strings.Join(strings.Fields(match[1]), " "), Value: match[3], HasValue: match[2] != ""}, nil
}

// String returns the command.
func (s Setting) String() string {
	if !s.HasValue {
		return "setoption name " + s.Name
	}
	return "setoption name " + s.Name + " value " + s.Value
}

// OptionName returns the name of the option that a line declares, or nothing if it declares none.
func OptionName(line string) string {
	if match := optionPattern.FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// Variation returns the first two moves of the principal variation, as far as an info line gives them.
func Variation(line string) (moves []rules.Move) {
	words := strings.Fields(line)
	if i := slices.Index(words, "string"); i >= 0 {
		words = words[:i]
	}
	if i := slices.Index(words, "multipv"); i >= 0 && i+1 < len(words) && words[i+1] != "1" {
		return nil
	}
	first := slices.Index(words, "pv") + 1
	if first == 0 {
		return nil
	}
	for _, word := range words[first:min(first+2, len(words))] {
		move, err := rules.ParseUCI(word)
		if err != nil {
			break
		}
		moves = append(moves, move)
	}
	return moves
}
