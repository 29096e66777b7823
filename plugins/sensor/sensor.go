// Package sensor is the kit for writing a Lodestone sensor plugin. A sensor knows its inputs, and nothing of chess.
// Implement Sensor, and call Serve from main.
package sensor

import (
	"context"
	"fmt"
	"strings"
)

// Sensor reads one board. Its methods are called one at a time, Configure first.
//
// Report what the hardware says, as soon as it says it. Lodestone corrects the wiring order and the polarity, and
// waits for contacts to settle. An error's text is shown to the user, so it should say what happened and what to do.
type Sensor interface {
	// Configure checks and keeps the settings, and touches no hardware. An error means that they can never work.
	Configure(config Config) (Info, error)
	// Watch connects, reports a reading as soon as it has one, and then reports at least every change. It lets go of
	// the hardware and returns when the context is cancelled, or when the hardware cannot be read. The board then
	// counts as unplugged until the next reading, and Watch is called again shortly.
	//
	// Report may be called from any goroutine until Watch returns, and does not keep the reading.
	Watch(ctx context.Context, report func(Reading)) error
}

type complaintKey struct{}

// WithComplaints returns a context for Watch whose complaints go to a function. Serve uses it, and so may a test.
func WithComplaints(ctx context.Context, take func(error)) context.Context {
	return context.WithValue(ctx, complaintKey{}, take)
}

// Complain tells the user why there is no reading, while the Watch that has this context goes on. The board counts as
// unplugged until the next reading.
func Complain(ctx context.Context, why error) {
	if complain, ok := ctx.Value(complaintKey{}).(func(error)); ok {
		complain(why)
	}
}

// Config is what a sensor is told of the machine file.
type Config struct {
	Port    string // a serial device, or tcp://host:port
	Baud    int
	Options map[string]string // the machine file's [sensors.options]
	Slots   int               // how many slots have a sensor
}

// Info is what a sensor says of itself.
type Info struct {
	Name   string // for people, such as "6 multiplexers"
	Tells  Tells  // the most that a reading may tell
	Button bool   // there may be a confirm button
}

// Tells is how much a sensor knows of a piece.
type Tells int

// Each tells more than the one before.
const (
	Occupancy Tells = iota
	Colour
	Piece
)

// Squares is how many inputs the squares take.
const Squares = 64

// Reading is the whole board at one moment.
type Reading struct {
	// Inputs has the 64 squares (a1, b1, ... h8, if the wiring is regular), then the Config's slots.
	Inputs []Input
	Button bool // the confirm button is down
}

// Input is what one sensor feels: one of the constants, or a piece's FEN letter.
type Input byte

// The inputs that are not FEN letters.
const (
	Unknown  Input = '?'
	Empty    Input = '.'
	Occupied Input = '1'
	White    Input = '+'
	Black    Input = '-'
)

// Switch returns the input of a sensor that is only on or off.
func Switch(on bool) Input {
	if on {
		return Occupied
	}
	return Empty
}

// Tells returns how much the input says, and false if it is no input.
func (i Input) Tells() (Tells, bool) {
	switch i {
	case Unknown, Empty, Occupied:
		return Occupancy, true
	case White, Black:
		return Colour, true
	}
	return Piece, strings.IndexByte("PNBRQKpnbrqk", byte(i)) >= 0
}

// Check says what is wrong with a reading of a board with that many sensed slots.
func (r Reading) Check(slots int) error {
	if len(r.Inputs) != Squares+slots {
		return fmt.Errorf("a reading has %d inputs, and not %d", len(r.Inputs), Squares+slots)
	}
	for n, input := range r.Inputs {
		if _, ok := input.Tells(); !ok {
			return fmt.Errorf("input %d of a reading is %+q, which is none of ? . 1 + - or a FEN letter", n, rune(input))
		}
	}
	return nil
}
