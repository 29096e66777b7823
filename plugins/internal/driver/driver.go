// Package driver is the part of a hardware backend that is the same for every firmware: limits, time-outs, the
// confirmed position, parking, and getting the magnet off after a fault.
package driver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/limits"
	"lodestone/plugins/internal/link"
	"lodestone/plugins/motion"
)

// Driver is a motion.Backend, a motion.Checker and a motion.Switcher.
type Driver struct {
	kind     Kind
	config   motion.Config
	limits   limits.Limits
	writer   *gcode.Writer
	dial     link.Opener
	link     *link.Link
	firmware Firmware

	ready bool // open, and no call has been interrupted
	// magnetOn holds from the start of a drag until the controller has confirmed that the magnet is off.
	magnetOn bool
	gaveUp   time.Time // when a halt last failed
	unparked bool      // the head has left (0, 0), or may have
	head     motion.Point
	// origin is the controller's name for our (0, 0). Without homing it is wherever the head stood at Open. It is kept
	// here and not set with G92, which some firmwares store in their EEPROM.
	origin motion.Point
}

// New returns a driver for a kind of firmware.
func New(kind Kind) *Driver { return &Driver{kind: kind} }

// Open implements motion.Backend.
func (d *Driver) Open(ctx context.Context, config motion.Config) (motion.Info, error) {
	name, err := d.connect(ctx, config)
	if err != nil {
		return motion.Info{}, err
	}
	if config.Home {
		err = d.home(ctx)
	} else {
		d.origin, err = d.firmware.Prepare(ctx)
	}
	if err != nil {
		return motion.Info{}, d.interrupt(ctx, err)
	}
	d.writer, d.ready = gcode.NewWriter(d.firmware.Dialect(), GCode(config)), true
	return motion.Info{Controller: name, Head: d.head}, nil
}

// Check implements motion.Checker.
func (d *Driver) Check(ctx context.Context, config motion.Config) ([]motion.Finding, error) {
	name, err := d.connect(ctx, config)
	if err != nil {
		return nil, err
	}
	findings, err := d.firmware.Check(ctx)
	if err != nil {
		return nil, err
	}
	return append([]motion.Finding{{Message: name + " answers on " + config.Port}}, findings...), nil
}

// SwitchOff implements motion.Switcher.
func (d *Driver) SwitchOff(ctx context.Context, config motion.Config) error {
	if d.link != nil {
		return ErrOpen
	}
	if len(config.MagnetOff) == 0 && config.HostMagnet == (motion.HostMagnet{}) {
		return errors.New("magnet.off needs a command")
	}
	*d = Driver{kind: d.kind, config: config, dial: link.Redialer(ctx, config.Port, config.Baud)}
	_, err := d.redial(ctx)
	d.unparked = err == nil // or there would have been no cause to switch off
	return err
}

// ErrOpen refuses a second connection.
var ErrOpen = fmt.Errorf("%w: the controller is already open", motion.ErrRefused)

func (d *Driver) connect(ctx context.Context, config motion.Config) (string, error) {
	if d.link != nil {
		return "", ErrOpen
	}
	if err := d.kind.admit(config); err != nil {
		return "", err
	}
	machine, err := limits.New(config)
	if err == nil {
		err = link.CheckFree(config.Port)
	}
	if err != nil {
		return "", err
	}
	*d = Driver{kind: d.kind, config: config, limits: machine, dial: link.Redialer(ctx, config.Port, config.Baud)}
	name, err := d.redial(ctx)
	if errors.Is(err, ErrHomeFirst) { // Home and Prepare switch the magnet off, or fail
		return name, nil
	}
	return name, err
}

func (d *Driver) redial(ctx context.Context) (string, error) {
	d.hangUp()
	port, err := d.dial(ctx)
	if err != nil {
		return "", err
	}
	d.link, d.firmware = port, d.kind.Speak(port, d.config)
	name, err := d.firmware.Connect(ctx)
	if errors.Is(err, motion.ErrMagnetOn) {
		d.magnetOn, d.gaveUp = true, time.Now()
	}
	return name, err
}

func (d *Driver) hangUp() {
	if d.link != nil {
		d.link.Close()
	}
	d.link, d.firmware, d.ready = nil, nil, false
}

func (k Kind) admit(config motion.Config) error {
	if len(config.Options) > 0 {
		return fmt.Errorf("this backend takes no options; remove backend.options.%s", slices.Sorted(maps.Keys(config.Options))[0])
	}
	if (len(config.MagnetOn) == 0 || len(config.MagnetOff) == 0) && config.HostMagnet == (motion.HostMagnet{}) {
		return errors.New("magnet.on and magnet.off each need a command")
	}
	for _, word := range k.Stores {
		if gcode.Uses(slices.Concat(config.MagnetOn, config.MagnetOff), word) {
			return fmt.Errorf("remove %c%g from the magnet's commands: it would write the controller's EEPROM at every drag",
				word.Letter, word.Value)
		}
	}
	return nil
}

// Close implements motion.Backend. Every call leaves the magnet off if it can. If one could not, Close tries again,
// unless that was only a moment ago.
func (d *Driver) Close(ctx context.Context) error {
	defer d.hangUp()
	if d.magnetOn && (time.Since(d.gaveUp) < time.Second || d.halt(ctx) != nil) {
		return motion.WithMagnetOn(errUnconfirmed)
	}
	if d.config.Home {
		return nil
	}
	defer d.releaseMotors(ctx)
	if !d.ready || ctx.Err() != nil {
		return nil
	}
	var start motion.Point // which need not be within the travel
	if err := d.travel(ctx, start, d.limits.TravelSeconds(d.head, start)); err != nil {
		return fmt.Errorf("the head is not parked: %w", err)
	}
	return nil
}

// releaseMotors lets a person push a head that is not parked. Where that fails they can still cut the power.
func (d *Driver) releaseMotors(ctx context.Context) {
	if d.firmware != nil && d.unparked && d.gaveUp.IsZero() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), Timeout(d.config, 1))
		defer cancel()
		_ = d.firmware.Release(ctx)
	}
}
