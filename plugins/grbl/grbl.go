// Package grbl is the backend for GRBL 1.1, FluidNC and grblHAL, over a serial port or TCP.
package grbl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/physical"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// New returns the backend. It is also a motion.Checker and a motion.Switcher.
func New() motion.Backend {
	return driver.New(driver.Kind{
		Stores: []gcode.Word{{Letter: 'G', Value: 10}, {Letter: 'G', Value: 28.1}, {Letter: 'G', Value: 30.1}},
		Speak: func(port *link.Link, config motion.Config) driver.Firmware {
			return &controller{link: port, config: config, writer: gcode.NewWriter(gcode.GRBL, driver.GCode(config)), settings: map[int]float64{}}
		},
	})
}

// controller is one connection. It never sends $# or $N, which write the EEPROM of a new board.
type controller struct {
	link   *link.Link
	config motion.Config
	writer *gcode.Writer

	banner     string
	bannerless bool // the last reset brought none
	flavour    flavour
	build      string // the letters of its build options, if they have been read
	settings   map[int]float64
	fluid      fluidState
	axes       [2]axis

	status  status          // the latest
	offset  *physical.Point // of work from machine coordinates, in the units of reports; nil until one gives it
	rested  time.Time       // when the head's position was last confirmed
	homing  bool
	foundOn bool // a status report has shown the magnet's output on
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
	settingTopSpeed     = 30
	settingLaser        = 32
	settingSleep        = 62
	settingRate         = 110
	settingAcceleration = 120
	settingTravel       = 130
)

func (c *controller) Prepare(ctx context.Context) (motion.Point, error) {
	if err := c.vet(ctx); err != nil {
		return motion.Point{}, err
	}
	if err := c.switchOff(ctx); err != nil {
		return motion.Point{}, err
	}
	if err := c.accelerate(ctx, c.config.AccelerationMMS2); err != nil {
		return motion.Point{}, err
	}
	if err := c.learnOffset(ctx); err != nil {
		return motion.Point{}, err
	}
	return c.position(ctx)
}

// vet fails if the controller is set so that no drag could be made safely.
func (c *controller) vet(ctx context.Context) error {
	if err := c.identify(ctx); err != nil {
		return err
	}
	for _, finding := range slices.Concat(c.fluidFindings(), c.laserFindings(), c.hardDragFindings()) {
		if finding.Severity == motion.Problem {
			return fmt.Errorf("%s; %s", finding.Message, finding.Fix)
		}
	}
	return nil
}

func (c *controller) learnOffset(ctx context.Context) error {
	// Reports give the offset only now and then, but within thirty. A firmware that never gives one has none.
	const offsetEvery = 30
	for i := 0; i <= offsetEvery && c.offset == nil; i++ {
		if err := c.ask(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *controller) Home(ctx context.Context, timeout time.Duration) (motion.Point, error) {
	if _, err := c.catchUp(); err != nil {
		return motion.Point{}, err
	}
	if err := c.vet(ctx); err != nil {
		return motion.Point{}, err
	}
	c.homing = true
	if err := c.stream(ctx, []command{{line: "$H"}}, timeout, timeout); err != nil { // ? goes unanswered meanwhile
		return motion.Point{}, err
	}
	c.homing = false
	if err := c.ask(ctx); err != nil {
		return motion.Point{}, err
	}
	if c.status.name() == "Alarm" {
		return motion.Point{}, errors.New("the controller is still locked after homing; check the homing switches")
	}
	at, err := c.Prepare(ctx)
	c.locateAxes(at)
	return at, err
}

func (c *controller) Run(ctx context.Context, job driver.Job) (motion.Point, error) {
	err := c.checkUndisturbed(ctx)
	if err == nil && job.Release != nil {
		err = c.drag(ctx, job)
	} else if err == nil {
		err = c.stream(ctx, plain(job.Move), job.Timeout, c.answerTime())
	}
	if err != nil {
		return motion.Point{}, err
	}
	return c.position(ctx)
}

func (c *controller) drag(ctx context.Context, job driver.Job) error {
	if err := c.accelerate(ctx, c.config.DragAccelerationMMS2); err != nil {
		return err
	}
	release := plain(job.Release)
	release[max(0, len(c.config.MagnetOff)-1)].done = job.Released
	// The replies to $G prove that the magnet's commands were run, and that every "ok" so far answered a line.
	commands := slices.Concat(plain(job.Grab), []command{confirm(c.config.MagnetOn)}, plain(job.Move),
		release, []command{confirm(c.config.MagnetOff)})
	if err := c.stream(ctx, commands, job.Timeout, c.answerTime()); err != nil {
		return err
	}
	return c.accelerate(ctx, c.config.AccelerationMMS2)
}

// checkUndisturbed makes sure that nothing has happened to the controller since the last call. A restart need not
// announce itself: its banner can be lost, reworded or left out. But none is over as soon as the next call of a plan.
func (c *controller) checkUndisturbed(ctx context.Context) error {
	const quickestRestart = 20 * time.Millisecond
	before := c.work()
	strange, err := c.catchUp()
	if err != nil || !strange && time.Since(c.rested) < quickestRestart {
		return err
	}
	at, err := c.position(ctx)
	if at != before && err == nil || c.status.name() == "Alarm" {
		return driver.ErrRestarted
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
			c.rested = time.Now()
			return c.work(), nil
		}
		if err := c.status.fault(); err != nil {
			return motion.Point{}, err
		}
		if err := c.listen(ctx, time.Now().Add(brakePoll), func(reply) bool { return false }); !errors.Is(err, link.ErrQuiet) {
			return motion.Point{}, err
		}
	}
	return motion.Point{}, driver.ErrMiscounted
}

func (c *controller) work() motion.Point {
	at := c.status.at
	if !c.status.isWork && c.offset != nil {
		at = at.Sub(*c.offset)
	}
	return motion.Point(at.Scale(c.unitMM()))
}

// workOffset returns where the origin of work coordinates is, in the machine's millimetres.
func (c *controller) workOffset() physical.Point {
	if c.offset == nil {
		return physical.Point{}
	}
	return c.offset.Scale(c.unitMM())
}

// unitMM is the unit of reports. Settings are in millimetres regardless.
func (c *controller) unitMM() float64 {
	if c.settings[settingInches] != 0 {
		return 25.4
	}
	return 1
}
