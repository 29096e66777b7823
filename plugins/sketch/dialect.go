package sketch

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"lodestone/plugins/motion"
)

// exampleOptions describes the firmware in examples/firmware. They hold unless the machine file gives `go`.
var exampleOptions = map[string]string{
	"go": "go {x} {y} {speed} {acceleration}", "go_reply": "at {x} {y}",
	"home": "home", "home_reply": "at {x} {y}",
	"zero": "zero", "zero_reply": "ok",
	"stop": "!", "stop_reply": "stopped",
	"magnet_reply": "ok", "coil_timeout": "true",
	"error":    "error*",
	"greeting": "lodestone firmware *",
}

// command is a line to send, and the reply to expect. Either may be absent.
type command struct {
	text  string
	reply *pattern
}

func (c command) exists() bool { return c.text != "" }

func (c command) holds(placeholder string) bool { return strings.Contains(c.text, placeholder) }

// dialect is how one firmware is spoken to: the machine file's [backend.options], checked.
type dialect struct {
	goTo, wait, home, zero, stop command
	on, off                      []command
	busy, failure, greeting      *pattern
	lineEnd                      string
	coilTimeout                  bool // the firmware switches the magnet off by itself

	// The machine file's millimetres are offset + unit * the firmware's numbers.
	unit, offset motion.Point
	decimals     int
	strayMM      float64 // 0 if the firmware keeps to a straight line
}

func newDialect(config motion.Config) (*dialect, error) {
	if len(config.MagnetOff) == 0 && config.HostMagnet == (motion.HostMagnet{}) {
		return nil, errors.New("magnet.on and magnet.off each need a command")
	}
	o := options{values: map[string]string{}}
	if _, own := config.Options["go"]; !own {
		maps.Copy(o.values, exampleOptions)
	}
	maps.Copy(o.values, config.Options)

	unit := o.number("unit_mm", 1)
	d := &dialect{
		goTo: o.command("go", "x", "y", "dx", "dy", "speed", "acceleration"),
		wait: o.command("wait"), home: o.command("home"), zero: o.command("zero"), stop: o.command("stop"),
		busy: o.pattern("busy_reply"), failure: o.pattern("error"), greeting: o.pattern("greeting"),
		lineEnd: o.lineEnd(), coilTimeout: o.flag("coil_timeout"),
		unit:    motion.Point{X: o.number("x_unit_mm", unit), Y: o.number("y_unit_mm", unit)},
		offset:  motion.Point{X: o.number("x_offset_mm", 0), Y: o.number("y_offset_mm", 0)},
		strayMM: o.number("stray_mm", 0),
	}
	decimals := o.number("decimals", max(0, math.Ceil(math.Log10(100*d.largerUnit()))))
	if d.decimals = int(decimals); decimals != math.Trunc(decimals) || decimals < 0 || decimals > 9 {
		o.fail("decimals", "is %g: it must be a whole number from 0 to 9", decimals)
	}
	magnetReply := o.pattern("magnet_reply")
	for _, line := range config.MagnetOn {
		d.on = append(d.on, command{line, magnetReply})
	}
	for _, line := range config.MagnetOff {
		d.off = append(d.off, command{line, magnetReply})
	}
	if len(o.values) > 0 { // first, as a misspelt key explains a missing one
		return nil, fmt.Errorf("backend.options.%s is not an option of the sketch backend", slices.Min(slices.Collect(maps.Keys(o.values))))
	}
	if o.err != nil {
		return nil, o.err
	}
	return d, d.validate()
}

// validate makes sure that the end of every move, and the magnet's going off, are confirmed by a reply.
func (d *dialect) validate() error {
	const maxResolutionMM, minUnitMM, minStrayMM = 0.5, 1e-6, 0.1
	switch {
	case d.goTo.holds("{x}") != d.goTo.holds("{y}"), d.relative() != d.goTo.holds("{dy}"), d.goTo.holds("{x}") == d.relative():
		return errors.New(`backend.options.go needs {x} and {y}, as in "goto {x} {y}", or else {dx} and {dy} for a move by so much`)
	case min(math.Abs(d.unit.X), math.Abs(d.unit.Y)) < minUnitMM:
		return errors.New("backend.options.unit_mm, x_unit_mm and y_unit_mm cannot be 0")
	case d.resolutionMM() > maxResolutionMM:
		return fmt.Errorf("backend.options.decimals is %d, which rounds a place to %g mm; raise it", d.decimals, d.resolutionMM())
	case d.strayMM != 0 && d.strayMM < minStrayMM:
		return fmt.Errorf("backend.options.stray_mm is %g: it must be 0, or at least %g", d.strayMM, minStrayMM)
	case d.wait.exists() && d.wait.reply == nil:
		return errors.New("backend.options.wait needs wait_reply, the line that says that the head is at rest")
	case d.wait.exists():
		return nil
	case d.busy != nil:
		return errors.New("backend.options.busy_reply is an answer to wait, which is missing")
	case d.goTo.reply == nil:
		return errors.New("nothing says when a move has ended: give backend.options.wait, or a go_reply that comes on arrival")
	case d.home.exists() && d.home.reply == nil:
		return errors.New("nothing says when homing has ended: give backend.options.wait, or home_reply")
	case len(d.off) > 0 && d.off[0].reply == nil:
		return errors.New("nothing says that the magnet is off: give backend.options.wait, or magnet_reply")
	}
	return nil
}

// validateStart makes sure that the head's place can be known once the controller is open.
func (d *dialect) validateStart(homes bool) error {
	switch {
	case homes && !d.home.exists():
		return errors.New("backend.options.home is missing: give the firmware's command, or set backend.home = false")
	case homes:
		return nil
	case !d.zero.exists() && d.greeting == nil && !d.relative():
		return errors.New("with backend.home = false the firmware must learn that the head is at (0, 0): " +
			"give backend.options.zero, or greeting if opening the port restarts it")
	case d.offset != motion.Point{}:
		return errors.New("with backend.home = false the head starts at (0, 0): remove backend.options.x_offset_mm and y_offset_mm")
	}
	return nil
}

func (d *dialect) largerUnit() float64 { return max(math.Abs(d.unit.X), math.Abs(d.unit.Y)) }

func (d *dialect) resolutionMM() float64 { return d.largerUnit() / math.Pow10(d.decimals) }

// relative reports whether the firmware is told how far to go, and not where.
func (d *dialect) relative() bool { return d.goTo.holds("{dx}") }

// canBeAsked reports whether the firmware answers any command that moves nothing.
func (d *dialect) canBeAsked() bool { return d.wait.exists() || d.stop.reply != nil || len(d.off) > 0 }

// goCommand spells a move in the firmware's units. A relative one runs between places that have been rounded, so that
// the errors do not add up, and is no command at all if they are the same.
func (d *dialect) goCommand(from motion.Point, m move) command {
	scale := math.Pow10(d.decimals)
	round := func(n float64) float64 { return math.Round(n*scale)/scale + 0 } // adding 0 turns -0 into 0
	spell := func(n float64) string { return strconv.FormatFloat(round(n), 'f', d.decimals, 64) }
	inUnits := func(p motion.Point) motion.Point {
		return motion.Point{X: round((p.X - d.offset.X) / d.unit.X), Y: round((p.Y - d.offset.Y) / d.unit.Y)}
	}
	start, end := inUnits(from), inUnits(m.to)
	if d.relative() && start == end {
		return command{}
	}
	return command{reply: d.goTo.reply, text: strings.NewReplacer(
		"{x}", spell(end.X), "{y}", spell(end.Y), "{dx}", spell(end.X-start.X), "{dy}", spell(end.Y-start.Y),
		"{speed}", spell(max(m.speedMMS/d.largerUnit(), 1/scale)),
		"{acceleration}", spell(max(m.accelerationMMS2/d.largerUnit(), 1/scale)),
	).Replace(d.goTo.text)}
}

func (d *dialect) toMM(p motion.Point) motion.Point {
	return motion.Point{X: d.offset.X + p.X*d.unit.X, Y: d.offset.Y + p.Y*d.unit.Y}
}

// knows reports whether a line means anything to the backend. Readings and a firmware's chatter do not.
func (d *dialect) knows(line string) bool {
	patterns := []*pattern{d.goTo.reply, d.wait.reply, d.home.reply, d.zero.reply, d.stop.reply, d.busy, d.failure, d.greeting}
	for _, c := range d.off {
		patterns = append(patterns, c.reply)
	}
	return slices.ContainsFunc(patterns, func(p *pattern) bool { return p.matches(line) })
}
