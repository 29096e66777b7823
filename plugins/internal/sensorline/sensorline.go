// Package sensorline reads the lines of text in which boards report their squares. docs/sensors.md lists the forms.
//
// A line is taken only if the whole of it is right, so boot chatter, other replies and torn lines change nothing.
package sensorline

import (
	"slices"
	"strings"
	"unicode"

	"lodestone/physical"
	"lodestone/plugins/sensor"
)

// Parser reads the lines of one connection. Make a new one after reconnecting.
type Parser struct {
	Slots int // how many inputs follow the squares

	inputs []sensor.Input // nil until the whole board has been seen
	form   *form          // the board's, once a line has shown it
	sample string         // the last line of that form
}

// Parse reports what a line says, if anything, and returns whether it is a sensor's line. A press of the button is two
// readings. A single square or the button reports nothing until the whole board has been seen.
func (p *Parser) Parse(line string, report func(sensor.Reading)) bool {
	line = strings.TrimSpace(line)
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "button":
		if rest == "" && p.Ready() {
			report(sensor.Reading{Inputs: slices.Clone(p.inputs), Button: true})
		}
		if rest != "" {
			return false
		}
	case "pieceup", "piecedown":
		square, err := physical.ParseSquare(strings.TrimSpace(rest))
		if err != nil {
			return false
		}
		if p.Ready() {
			p.inputs[square] = sensor.Switch(word == "piecedown")
		}
	default:
		inputs := p.board(line)
		if inputs == nil {
			return false
		}
		p.inputs = inputs
	}
	if p.Ready() {
		report(sensor.Reading{Inputs: slices.Clone(p.inputs)})
	}
	return true
}

// Ready reports whether the whole board has been seen.
func (p *Parser) Ready() bool { return p.inputs != nil }

// board reads the whole board. A line of another form than the last is believed only if it cannot be an accident.
func (p *Parser) board(line string) []sensor.Input {
	if p.form != nil {
		if inputs := p.form.read(line, p.Slots); inputs != nil {
			p.sample = line
			return inputs
		}
	}
	for _, f := range forms {
		inputs := f.read(line, p.Slots)
		if inputs == nil {
			continue
		}
		// A row of dots, or of single digits, may be an empty board, but may as well be part of a banner.
		digitRow := f.list && !slices.ContainsFunc(fields(line), func(field string) bool { return len(field) > 1 })
		doubtful := digitRow || !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		switch {
		case digitRow && !strings.Contains(line, ","): // one rank of a diagram
			return nil
		case p.form != nil && (doubtful || f.list && !p.form.list || p.mayBeTail(line)):
			return nil
		case !doubtful:
			p.form, p.sample = f, line
		}
		return inputs
	}
	return nil
}

// mayBeTail reports whether a line could be one of the board's own form that has lost its start.
func (p *Parser) mayBeTail(line string) bool {
	for lost := 1; lost < len(p.sample); lost++ {
		if p.form.read(p.sample[:lost]+line, p.Slots) != nil {
			return true
		}
	}
	return false
}
