// Package grbl is the backend for GRBL 1.1, FluidNC and grblHAL, over a serial port or TCP.
package grbl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/gcode"
	"lodestone/physical"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// New returns the backend. It is also a motion.Checker.
func New() motion.Backend {
	return driver.New(driver.Kind{
		Dialect: gcode.GRBL,
		Stores:  []gcode.Word{{Letter: 'G', Value: 10}, {Letter: 'G', Value: 28.1}, {Letter: 'G', Value: 30.1}},
		Speak: func(port *link.Link, config motion.Config) driver.Firmware {
			return &controller{link: port, config: config, writer: gcode.NewWriter(gcode.GRBL, config), settings: map[int]float64{}}
		},
	})
}

// controller is one connection. It never sends $I, $# or $N, which write the EEPROM of a new board.
type controller struct {
	link   *link.Link
	config motion.Config
	writer *gcode.Writer

	banner   string
	settings map[int]float64
	status   status          // the latest
	offset   *physical.Point // of work from machine coordinates, in the units of reports; nil until one gives it
	switches [2]homingSwitch
}

// Numbers of settings. Those of the Y axis follow X's.
const (
	settingIdleDelay    = 1
	settingJunction     = 11
	settingInches       = 13
	settingSoftLimits   = 20
	settingHoming       = 22
	settingHomingInvert = 23
	settingPullOff      = 27
	settingLaser        = 32
	settingRate         = 110
	settingAcceleration = 120
	settingTravel       = 130
)

func (c *controller) Prepare(ctx context.Context) (motion.Point, error) {
	if err := c.readSettings(ctx); err != nil {
		return motion.Point{}, err
	}
	if finding, ok := c.laserFinding(); ok && finding.Severity == motion.Problem {
		return motion.Point{}, fmt.Errorf("%s; %s", finding.Message, finding.Fix)
	}
	if err := c.switchOff(ctx); err != nil {
		return motion.Point{}, err
	}
	// Reports give the offset only now and then, but within thirty. A firmware that never gives one has none.
	const offsetEvery = 30
	for range offsetEvery {
		if at, err := c.position(ctx); err != nil || c.offset != nil {
			return at, err
		}
	}
	return c.position(ctx)
}

func (c *controller) readSettings(ctx context.Context) error {
	if len(c.settings) > 0 {
		return nil
	}
	return c.send(ctx, "$$")
}

func (c *controller) Home(ctx context.Context, timeout time.Duration) (motion.Point, error) {
	if _, err := c.catchUp(); err != nil {
		return motion.Point{}, err
	}
	if err := c.stream(ctx, []command{{line: "$H"}}, timeout, timeout); err != nil { // ? goes unanswered meanwhile
		return motion.Point{}, err
	}
	if err := c.ask(ctx); err != nil {
		return motion.Point{}, err
	}
	if c.status.state == "Alarm" {
		return motion.Point{}, errors.New("the controller is still locked after homing; check the homing switches")
	}
	at, err := c.Prepare(ctx)
	c.locateSwitches(at)
	return at, err
}

func (c *controller) Run(ctx context.Context, job driver.Job) (motion.Point, error) {
	if err := c.checkUndisturbed(ctx); err != nil {
		return motion.Point{}, err
	}
	commands := plain(job.Move)
	if job.Release != nil {
		// The queries prove that the magnet's commands were run, and that every "ok" so far answered a line.
		release := plain(job.Release)
		release[len(c.config.MagnetOff)-1].done = job.Released
		commands = slices.Concat(plain(job.Grab), []command{query(c.config.MagnetOn)}, commands,
			release, []command{query(c.config.MagnetOff)})
	}
	if err := c.stream(ctx, commands, job.Timeout, c.answerTime()); err != nil {
		return motion.Point{}, err
	}
	return c.position(ctx)
}

// checkUndisturbed makes sure that nothing has happened to the controller since the last call.
func (c *controller) checkUndisturbed(ctx context.Context) error {
	before := c.work()
	strange, err := c.catchUp()
	if err != nil || !strange {
		return err
	}
	at, err := c.position(ctx) // it was noise, or a banner that the user has reworded
	if err == nil && at != before {
		return driver.Restarted()
	}
	return err
}

// position returns where the head rests, in work coordinates.
func (c *controller) position(ctx context.Context) (motion.Point, error) {
	const tries = 5 // a firmware with several threads may acknowledge the barrier just before its state changes
	for range tries {
		if err := c.ask(ctx); err != nil {
			return motion.Point{}, err
		}
		if c.status.state == "Idle" {
			return c.work(), nil
		}
		if err := c.status.trouble(); err != nil {
			return motion.Point{}, err
		}
		if err := c.listen(ctx, time.Now().Add(brakePoll), func(reply) bool { return false }); !errors.Is(err, link.ErrQuiet) {
			return motion.Point{}, err
		}
	}
	return motion.Point{}, driver.Miscounted()
}

func (c *controller) work() motion.Point {
	at := c.status.at
	if !c.status.isWork && c.offset != nil {
		at = at.Sub(*c.offset)
	}
	return motion.Point(at.Scale(c.unitMM()))
}

// unitMM is the unit of reports. Settings are in millimetres regardless.
func (c *controller) unitMM() float64 {
	if c.settings[settingInches] != 0 {
		return 25.4
	}
	return 1
}
