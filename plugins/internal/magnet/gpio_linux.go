package magnet

import (
	"context"
	"errors"
	"fmt"

	"github.com/warthog618/go-gpiocdev"

	"lodestone/plugins/internal/header"
	"lodestone/plugins/motion"
)

type gpio struct {
	motion.GPIOMagnet
	line *gpiocdev.Line
}

func openGPIO(config motion.GPIOMagnet) (output, error) {
	options := []gpiocdev.LineReqOption{gpiocdev.WithConsumer("lodestone magnet"), gpiocdev.AsOutput(0)}
	if config.ActiveLow {
		options = append(options, gpiocdev.AsActiveLow)
	}
	g := &gpio{GPIOMagnet: config}
	var err error
	if g.Chip, err = header.GPIO(config.Chip); err != nil {
		return nil, fmt.Errorf("magnet.gpio: %w", err)
	}
	if g.line, err = gpiocdev.RequestLine(g.Chip, config.Line, options...); err != nil {
		return nil, fmt.Errorf("cannot open %v (%w); check magnet.gpio, that no other program has the line, "+
			"and that you are in the group that owns the chip, often gpio", g, err)
	}
	return g, nil
}

func (g *gpio) set(_ context.Context, on bool) error {
	want := 0
	if on {
		want = 1
	}
	if err := g.line.SetValue(want); err != nil {
		return err
	}
	have, err := g.line.Value()
	if err == nil && have != want {
		return errors.New("the line does not read as it was set; check for a short circuit")
	}
	return err
}

func (g *gpio) close() { _ = g.line.Close() }

func (g *gpio) String() string { return fmt.Sprintf("line %d of %s", g.Line, g.Chip) }
