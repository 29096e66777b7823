// Package gpio is the sensor for switches that are wired to the computer's own pins, as on a Raspberry Pi, through
// multiplexers or as a diode matrix.
//
// One scan serves both. For each row (or once, with none), and for each address on the select pins (or once), it reads
// the input pins. A diode matrix has rows and no select pins. Multiplexers have select pins, and their enable pins
// are the rows if several share an input pin.
package gpio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"lodestone/plugins/sensor"
)

// pins is a chip's lines, once they have been claimed.
type pins interface {
	Set(outputs []int) error
	Get(inputs []int) error
	Close() error
}

// request is the lines to claim.
type request struct {
	chip            string
	outputs, levels []int // and what each starts at
	inputs          []int
	pullUp          bool // or else down
}

type board struct {
	claim func(request) (pins, error)
	layout
}

// New returns the sensor.
func New() sensor.Sensor { return &board{claim: claim} }

func (b *board) Configure(config sensor.Config) (info sensor.Info, err error) {
	if b.layout, err = parseLayout(config); err != nil {
		return info, err
	}
	return sensor.Info{Name: fmt.Sprintf("%d switches on %s", b.count, b.chipName()), Button: len(b.button) > 0}, nil
}

func (b *board) Watch(ctx context.Context, report func(sensor.Reading)) error {
	chip, err := b.claim(request{
		chip: b.chip, outputs: slices.Concat(b.selects, b.rows), levels: b.levels(noRow, 0),
		inputs: slices.Concat(b.inputs, b.button), pullUp: b.active == 0,
	})
	if err != nil {
		return err
	}
	defer chip.Close()
	ticker := time.NewTicker(b.pollPeriod)
	defer ticker.Stop()
	for {
		reading, err := b.scan(chip)
		if err != nil {
			return fmt.Errorf("cannot scan the pins of %s: %w", b.chipName(), err)
		}
		report(reading)
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (b *board) chipName() string { return cmp.Or(b.chip, "the header") }

const noRow = -1

func (b *board) scan(chip pins) (sensor.Reading, error) {
	addresses := 1 << len(b.selects)
	reading := sensor.Reading{Inputs: make([]sensor.Input, b.capacity())}
	levels := make([]int, len(b.inputs)+len(b.button))
	for row := range max(1, len(b.rows)) {
		for address := range addresses {
			if err := chip.Set(b.levels(row, address)); err != nil {
				return reading, err
			}
			pause(b.settle)
			if err := chip.Get(levels); err != nil {
				return reading, err
			}
			for pin := range b.inputs {
				reading.Inputs[(row*len(b.inputs)+pin)*addresses+address] = sensor.Switch(levels[pin] == b.active)
			}
		}
	}
	reading.Inputs = reading.Inputs[:b.count]
	reading.Button = len(b.button) > 0 && levels[len(b.inputs)] == b.active
	return reading, chip.Set(b.levels(noRow, 0))
}

// levels returns the select pins and then the rows.
func (b *board) levels(row, address int) (levels []int) {
	for bit := range b.selects {
		levels = append(levels, address>>bit&1)
	}
	on := b.active
	if len(b.selects) > 0 {
		on = 0 // a multiplexer is enabled low
	}
	for i := range b.rows {
		if i == row {
			levels = append(levels, on)
		} else {
			levels = append(levels, 1-on)
		}
	}
	return levels
}

// pause spins through a short wait, since a sleep takes up to a millisecond.
func pause(d time.Duration) {
	const maxSpin = 50 * time.Microsecond
	if d > maxSpin {
		time.Sleep(d)
		return
	}
	for began := time.Now(); time.Since(began) < d; {
		continue
	}
}
