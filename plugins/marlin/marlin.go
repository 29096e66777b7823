// Package marlin is the backend for Marlin 2, over a serial port or TCP.
package marlin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// New returns the backend. It is also a motion.Checker.
func New() motion.Backend {
	return driver.New(driver.Kind{
		Dialect: gcode.Marlin,
		Stores:  []gcode.Word{{Letter: 'M', Value: 500}},
		Speak: func(port *link.Link, config motion.Config) driver.Firmware {
			return &controller{link: port, config: config, writer: gcode.NewWriter(gcode.Marlin, config)}
		},
	})
}

const answerSeconds = 4 // for what a controller does at once; M410 takes one

// controller is one connection.
type controller struct {
	link   *link.Link
	config motion.Config
	writer *gcode.Writer

	number int // of the last line sent
	fence  *fence
}

func (c *controller) answerTime() time.Duration { return driver.Patience(c.config, answerSeconds) }

// Connect cannot run half a line from an earlier Lodestone: it would have a number, but no checksum.
func (c *controller) Connect(ctx context.Context) (string, error) {
	for deadline := time.Now().Add(c.link.BootTime); ; {
		line, err := c.link.Read(ctx, deadline)
		if errors.Is(err, link.ErrQuiet) || parse(line).kind == replyStart {
			break
		} else if err != nil {
			return "", err
		}
	}
	err := c.Halt(ctx)
	if errors.Is(err, link.ErrQuiet) { // it may have been starting up
		err = c.Halt(ctx)
	}
	if errors.Is(err, link.ErrQuiet) {
		return "", c.link.Unanswered("Marlin 2")
	} else if err != nil {
		return "", err
	}
	said, err := c.ask(ctx, "M115")
	return firmwareName(said), err
}

// Halt drops the queued moves and switches the magnet off. M112 would leave it on. The first M410 has no number, as
// only then does Marlin act on it ahead of the queue; the second drops a move that was waiting for room.
func (c *controller) Halt(ctx context.Context) error {
	if err := c.link.Write("\nM410\n"); err != nil {
		return err
	}
	_, release := c.writer.PauseSeconds()
	_, err := c.run(ctx, exchange{
		lines:   slices.Concat([]string{fmt.Sprint("M110 N", c.number+1)}, c.config.MagnetOff, []string{"M410", "M400"}),
		timeout: driver.Patience(c.config, answerSeconds+release), halting: true,
	})
	return err
}

// Prepare also keeps the motors powered: by default they let go after two idle minutes.
func (c *controller) Prepare(ctx context.Context) (motion.Point, error) {
	if _, err := c.ask(ctx, "M84 S0"); err != nil {
		return motion.Point{}, err
	}
	return c.moveAndLocate(ctx, exchange{lines: c.writer.Preamble(), timeout: c.answerTime()})
}

func (c *controller) Home(ctx context.Context, timeout time.Duration) (motion.Point, error) {
	if _, err := c.run(ctx, exchange{lines: append(c.writer.Preamble(), "G28 X Y", "M400"), timeout: timeout}); err != nil {
		return motion.Point{}, err
	}
	said, err := c.ask(ctx, "M211")
	if err != nil {
		return motion.Point{}, err
	}
	c.fence = readFence(said)
	return c.Prepare(ctx)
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
		e.released, e.releasedAfter = job.Released, len(job.Grab)+len(job.Move)+len(c.config.MagnetOff)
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
			return at, nil
		}
	}
	return motion.Point{}, errors.New("the controller did not report its position; keep its cable away from the motors and the coil")
}

// ask returns what the controller says to lines that move nothing. It need not know them.
func (c *controller) ask(ctx context.Context, lines ...string) ([]string, error) {
	return c.run(ctx, exchange{lines: lines, timeout: c.answerTime(), optional: true})
}
