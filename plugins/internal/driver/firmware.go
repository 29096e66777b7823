package driver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// Firmware is the conversation with one kind of controller, over one link. Points are in the coordinates of its
// G-code. After an error only Halt is called.
type Firmware interface {
	// Connect takes over a controller in any state. It leaves it at rest with the magnet off, and returns its name.
	Connect(ctx context.Context) (string, error)
	// Check compares the controller's settings with the machine's. With Config.Fix it corrects those that it can.
	Check(ctx context.Context) ([]motion.Finding, error)
	// Prepare readies the controller for moves, without homing, and returns where the head is.
	Prepare(ctx context.Context) (motion.Point, error)
	// Home is Prepare with a homing cycle, which may take up to the time-out.
	Home(ctx context.Context, timeout time.Duration) (motion.Point, error)
	// Dialect is asked after Prepare or Home, by when the controller has shown it.
	Dialect() gcode.Dialect
	// Admit returns an error if the firmware knows that the head cannot go to a point.
	Admit(p motion.Point) error
	// Run streams a job, and returns where the controller says the head came to rest.
	Run(ctx context.Context, job Job) (motion.Point, error)
	// Halt stops the head and switches the magnet off. It returns nil only if the controller confirmed that.
	Halt(ctx context.Context) error
	// Release cuts the motors' current, so that a person can move the head. It is the last call on a connection, and
	// comes with the head at rest and the magnet off.
	Release(ctx context.Context) error
}

var (
	// ErrHomeFirst is the error of a Connect or a Halt that has stopped the controller, which refuses the magnet's
	// commands until it has homed.
	ErrHomeFirst = errors.New("the controller takes no commands until it has homed")
	// ErrRestarted is the error of a controller that has restarted unasked.
	ErrRestarted = errors.New("the controller restarted and lost its position; check its power supply, and that the coil has a flyback diode")
	// ErrMiscounted is the error of a controller whose acknowledgements do not match the lines sent.
	ErrMiscounted = errors.New("the controller acknowledged a line that it had not run; " +
		"check its cable, and that no other program has the port open")
)

// Kind describes a family of firmwares.
type Kind struct {
	Speak func(*link.Link, motion.Config) Firmware
	// Stores lists the G-code words that write to the controller's EEPROM.
	Stores []gcode.Word
}

// Job is one travel or one drag. Its last line is acknowledged only when all is done.
type Job struct {
	Grab, Move, Release []string // a travel has only Move
	Timeout             time.Duration
	// Released is called when the controller has acknowledged the commands that switch the magnet off.
	Released func()
}

// Timeout returns a time-out, as raised by the user.
func Timeout(config motion.Config, seconds float64) time.Duration {
	if config.TimeoutFactor > 0 {
		seconds *= config.TimeoutFactor
	}
	return limits.Duration(seconds)
}

// Overdue is the error of a controller that has not finished in time.
func Overdue(timeout time.Duration) error {
	return fmt.Errorf("the controller did not finish within %.1f s; run `lodestone doctor` to compare its speeds with "+
		"the machine file's, or raise backend.timeout_factor", timeout.Seconds())
}

// Warning returns a finding of that severity, as a list to join with others.
func Warning(message, fix string) []motion.Finding {
	return []motion.Finding{{Severity: motion.Warning, Message: message, Fix: fix}}
}

// Problem is Warning for a board that will not work.
func Problem(message, fix string) []motion.Finding {
	return []motion.Finding{{Severity: motion.Problem, Message: message, Fix: fix}}
}

// GCode returns the part of a backend's Config that its G-code depends on.
func GCode(c motion.Config) gcode.Config {
	return gcode.Config{
		SpeedMMS: c.SpeedMMS, DragSpeedMMS: c.DragSpeedMMS,
		AccelerationMMS2: c.AccelerationMMS2, DragAccelerationMMS2: c.DragAccelerationMMS2,
		JunctionDeviationMM: c.JunctionDeviationMM, CoreXY: c.CoreXY,
		MagnetOn: c.MagnetOn, MagnetOff: c.MagnetOff, GrabSeconds: c.GrabSeconds, ReleaseSeconds: c.ReleaseSeconds,
	}
}
