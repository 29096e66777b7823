// Package marlin is the backend for Marlin 2, over a serial port or TCP.
package marlin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// New returns the backend. It is also a motion.Checker.
func New() motion.Backend {
	foundBaud := new(int)
	return driver.New(driver.Kind{
		Stores: []gcode.Word{{Letter: 'M', Value: 500}},
		Speak: func(port *link.Link, config motion.Config) driver.Firmware {
			return &controller{link: port, config: config, writer: gcode.NewWriter(gcode.Marlin, driver.GCode(config)), foundBaud: foundBaud}
		},
	})
}

const (
	answerSeconds = 4            // for what a controller does at once; each M410 takes one
	homeCommand   = "G28 R0 X Y" // without R0 it raises Z, which may be what lifts the magnet
)

// controller is one connection.
type controller struct {
	link      *link.Link
	config    motion.Config
	writer    *gcode.Writer
	foundBaud *int // on this connection or an earlier one; 0 if it was not searched for

	number   int      // of the last line sent
	identity []string // the reply to M115
	fence    *fence
	at       motion.Point

	// What Halt needs to know of the exchange that it interrupts.
	activity   activity
	unacked    []string
	miscounted bool // so unacked is unsure
}

func (*controller) Dialect() gcode.Dialect { return gcode.Marlin }

func (c *controller) answerTime() time.Duration { return driver.Timeout(c.config, answerSeconds) }

// Prepare sets the motion limits, which a stock build forgets whenever its port opens.
func (c *controller) Prepare(ctx context.Context) (motion.Point, error) {
	// By default the motors let go after two idle minutes.
	if _, err := c.ask(ctx, append(gcode.MarlinLimits(driver.GCode(c.config)), "M84 S0")...); err != nil {
		return motion.Point{}, err
	}
	return c.moveAndLocate(ctx, exchange{lines: c.writer.Preamble(), timeout: c.answerTime()})
}

func (c *controller) Home(ctx context.Context, timeout time.Duration) (motion.Point, error) {
	if _, err := c.Prepare(ctx); err != nil {
		return motion.Point{}, err
	}
	if _, err := c.run(ctx, exchange{lines: []string{homeCommand, "M400"}, timeout: timeout}); err != nil {
		if c.activity == homing {
			err = fmt.Errorf("%w. Marlin stops homing only by shutting down: unless the controller restarts when its "+
				"port opens, as an Arduino does, press its reset button", err)
		}
		return motion.Point{}, err
	}
	said, err := c.ask(ctx, "M211")
	if err != nil {
		return motion.Point{}, err
	}
	c.fence = readFence(said)
	return c.moveAndLocate(ctx, exchange{timeout: c.answerTime()})
}

// Admit matters because Marlin silently bends a move that crosses a software endstop.
func (c *controller) Admit(p motion.Point) error {
	if c.fence != nil && !c.fence.holds(p) {
		return fmt.Errorf("%v is beyond the controller's software endstops, %v to %v; "+
			"narrow gantry.min_mm and gantry.max_mm, or run `lodestone calibrate`", p, c.fence.min, c.fence.max)
	}
	return nil
}

func (c *controller) Run(ctx context.Context, job driver.Job) (motion.Point, error) {
	e := exchange{lines: slices.Concat(job.Grab, job.Move, job.Release), timeout: job.Timeout}
	if job.Release != nil {
		// A fan command is acknowledged long before it takes effect, so a barrier follows the off commands.
		e.urgent = len(job.Grab) + len(job.Move) + len(c.config.MagnetOff)
		e.lines = slices.Insert(e.lines, e.urgent, c.writer.Barrier())
		e.released, e.due = job.Released, pace(c.config, c.at, e.lines)
	}
	return c.moveAndLocate(ctx, e)
}

func (c *controller) moveAndLocate(ctx context.Context, e exchange) (motion.Point, error) {
	e.lines = append(e.lines, "M114")
	said, err := c.run(ctx, e)
	if err != nil {
		return motion.Point{}, err
	}
	for _, line := range slices.Backward(said) {
		if at, ok := readPosition(line); ok {
			c.at = at
			return at, nil
		}
	}
	return motion.Point{}, errors.New("the controller did not report its position; keep its cable away from the motors and the coil")
}

// ask returns what the controller says to lines that move nothing. It need not know them.
func (c *controller) ask(ctx context.Context, lines ...string) ([]string, error) {
	return c.run(ctx, exchange{lines: lines, timeout: c.answerTime(), optional: true})
}
