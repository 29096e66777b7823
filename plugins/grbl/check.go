package grbl

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

// tolerance is the share by which a setting may differ from the machine file's value.
const tolerance = 0.02

// Check sends each finding's command once if it is to fix them, and checks again, which can bring further ones to light.
// What came of each stands before the last check's findings.
func (c *controller) Check(ctx context.Context) (outcomes []motion.Finding, err error) {
	sent := map[string]bool{"": true}
	for {
		findings, err := c.findings(ctx)
		before := len(outcomes)
		for _, f := range findings {
			if c.config.Fix && !sent[f.Command] {
				sent[f.Command] = true
				outcomes = append(outcomes, c.fix(ctx, f.Command))
			}
		}
		if len(outcomes) == before {
			return append(outcomes, findings...), err
		}
	}
}

func (c *controller) findings(ctx context.Context) ([]motion.Finding, error) {
	if err := c.identify(ctx); err != nil {
		return nil, err
	}
	if err := c.learnOffset(ctx); err != nil {
		return nil, err
	}
	travel, err := c.travelFindings(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Concat(c.fluidFindings(), c.idleFindings(), c.inchFindings(), c.laserFindings(), c.homingFindings(),
		c.kinematicsFindings(), c.motionFindings(), c.hardDragFindings(), c.softLimitFindings(), travel,
		c.magnetOnFindings(), c.magnetOffFindings()), nil
}

// fix sends its line alone, since a controller drops bytes while it writes its EEPROM.
func (c *controller) fix(ctx context.Context, command string) motion.Finding {
	clear(c.settings)
	c.offset = nil // whose unit may change
	_, ok, err := c.query(ctx, command)
	if ok {
		return motion.Finding{Message: "sent " + command + " to the controller"}
	}
	finding := warning("%v", cmp.Or(err, fmt.Errorf("the controller refused %s", command)))
	finding.Fix = "change that setting in the firmware's own configuration"
	return finding
}

// nameOf returns what the firmware's owner knows a setting as.
func (c *controller) nameOf(number int) string {
	if key, ok := fluidKeys[number]; ok && c.flavour == fluidNC {
		return key
	}
	return fmt.Sprint("$", number)
}

// withFix adds to a finding how to change a setting.
func (c *controller) withFix(number int, value float64, f motion.Finding) motion.Finding {
	value = math.Round(value*1000) / 1000
	switch {
	case c.flavour != fluidNC || number == settingInches:
		f.Command = fmt.Sprintf("$%d=%g", number, value)
		f.Fix = fmt.Sprintf("send %s to the controller", f.Command)
	case number == settingLaser:
		f.Command, f.Fix = "", "put the magnet on a spindle other than Laser in FluidNC's config.yaml"
	default:
		f.Command, f.Fix = "", fmt.Sprintf("set %s to %g in FluidNC's config.yaml", c.nameOf(number), value)
	}
	return f
}

func fine(format string, values ...any) []motion.Finding {
	return []motion.Finding{{Message: fmt.Sprintf(format, values...)}}
}

func warning(format string, values ...any) motion.Finding {
	return motion.Finding{Severity: motion.Warning, Message: fmt.Sprintf(format, values...)}
}

func (c *controller) idleFindings() []motion.Finding {
	const never = 255
	name := c.nameOf(settingIdleDelay)
	delay, ok := c.settings[settingIdleDelay]
	sleeps, hasSleep := c.settings[settingSleep]
	switch {
	case !ok:
		return nil
	case delay != never:
		return []motion.Finding{c.withFix(settingIdleDelay, never,
			warning("%s is %g: the motors let go between moves, so the head can drift while it picks a piece up", name, delay))}
	case c.flavour == grblHAL && hasSleep && sleeps == 0 && !c.config.Home:
		return []motion.Finding{c.withFix(settingSleep, 1,
			warning("$62 is 0: the motors cannot be released when the head has to be moved by hand"))}
	}
	return fine("%s is 255: the motors hold the head between moves", name)
}

func (c *controller) inchFindings() []motion.Finding {
	switch inches, ok := c.settings[settingInches]; {
	case !ok:
		return nil
	case inches == 0:
		return fine("$13 is 0: positions are reported in millimetres")
	}
	return []motion.Finding{c.withFix(settingInches, 0, warning("$13 is 1: positions are reported in inches, and have to be converted"))}
}

func (c *controller) laserFindings() []motion.Finding {
	mode, ok := c.settings[settingLaser]
	finding := warning("$32 is 1: laser mode is on, though the magnet is not on the spindle output")
	switch spindle := outputsAfter(c.config.MagnetOn).spindle; {
	case !ok:
		return nil
	case mode != 1:
		return fine("$32 is %g: laser mode is off", mode)
	case spindle == 4:
		finding = motion.Finding{Severity: motion.Problem, Message: "$32 is 1: in laser mode M4 is off at rest, so no piece is picked up"}
	case spindle == 3:
		finding = warning("$32 is 1: laser mode cuts the magnet's output at every travel and hold")
	}
	return []motion.Finding{c.withFix(settingLaser, 0, finding)}
}

func (c *controller) homingFindings() []motion.Finding {
	const enabled, required, resetUnlocks = 1, 1 << 2, 1 << 6 // the last two are grblHAL's
	value, ok := c.settings[settingHoming]
	flags := int(value)
	can, must := flags&enabled != 0, flags&(enabled|required|resetUnlocks) == enabled|required
	switch {
	case !ok:
		return nil
	case c.config.Home && !can:
		return driver.Problem("$22 is 0: homing is off, but backend.home is true",
			"fit switches and "+c.homingAdvice()+", or set backend.home = false")
	case !c.config.Home && must:
		return driver.Problem("$22 requires homing, but backend.home is false", "set backend.home = true")
	case !c.config.Home && can:
		return driver.Warning("$22 says that the controller can home, but backend.home is false",
			"set backend.home = true, so that the head need never be placed by hand")
	case must && !offAtReset(c.config.MagnetOff):
		return []motion.Finding{c.withFix(settingHoming, float64(flags&^required),
			warning("$22 refuses magnet.off until the head has homed, so after a power cut homing may carry a piece along"))}
	}
	return fine("$22 agrees with backend.home")
}

func (c *controller) homingAdvice() string {
	if c.flavour == fluidNC {
		return "give the axes a homing section in FluidNC's config.yaml"
	}
	return "send $22=1 to the controller"
}

// kinematicsFindings has nothing to say of a controller whose build options have not been read.
func (c *controller) kinematicsFindings() []motion.Finding {
	switch coreXY := strings.Contains(c.build, buildCoreXY); {
	case c.build == "" || !coreXY && !c.config.CoreXY:
		return nil
	case !coreXY:
		return driver.Problem(`gantry.kinematics is "corexy", but the firmware drives a motor for each axis`,
			`set the firmware up for CoreXY, or set gantry.kinematics = "cartesian"`)
	case !c.config.CoreXY:
		return driver.Warning("the firmware is set up for CoreXY, so moves are slower than planned",
			`set gantry.kinematics = "corexy"`)
	}
	return fine("the firmware is set up for CoreXY, and its limits hold for each motor")
}

func (c *controller) motorName(index int) string {
	if c.config.CoreXY {
		return "motor " + "AB"[index:index+1]
	}
	return "XY"[index : index+1]
}

func (c *controller) motionFindings() (findings []motion.Finding) {
	for index := range c.axes {
		findings = append(findings, c.compare(settingRate+index, c.motorName(index)+" rate, mm/min", "gantry.speed_mm_s", c.config.SpeedMMS*60)...)
	}
	return slices.Concat(findings, c.accelerationFindings(),
		c.compare(settingJunction, "junction deviation, mm", "gantry.junction_deviation_mm", c.config.JunctionDeviationMM))
}

// compare judges one motion limit against a key of the machine file. Well below that, moves overrun their time-outs.
// Above it, the controller drives the gantry harder than the machine file says it can bear.
func (c *controller) compare(number int, meaning, key string, want float64) []motion.Finding {
	name, want := fmt.Sprintf("%s (%s)", c.nameOf(number), meaning), math.Round(want*1000)/1000
	have, ok := c.settings[number]
	switch {
	case !ok:
		return driver.Warning("the controller does not report "+name, "compare its configuration with "+key+" yourself")
	case math.Abs(have-want) <= tolerance*want:
		return fine("%s is %g", name, have)
	}
	finding := c.withFix(number, want, warning("%s is %g, but %s comes to %g", name, have, key, want))
	finding.Fix += ", or change " + key
	if have < want/driver.Slowdown {
		finding.Severity = motion.Problem
	}
	return []motion.Finding{finding}
}

func (c *controller) softLimitFindings() []motion.Finding {
	if c.settings[settingSoftLimits] == 0 || c.config.Home {
		return nil
	}
	finding := c.withFix(settingSoftLimits, 0, motion.Finding{
		Severity: motion.Problem, Message: "$20 is 1: soft limits raise false alarms on a machine that is not homed",
	})
	// It is not sent unasked, since the limits may be all that guards the ends.
	finding.Fix, finding.Command = "set backend.home = true, or "+finding.Fix, ""
	return []motion.Finding{finding}
}

func (c *controller) magnetOnFindings() []motion.Finding {
	on := c.config.MagnetOn
	if spindle := outputsAfter(on).spindle; (spindle == 3 || spindle == 4) && !gcode.UsesLetter(on, 'S') {
		return driver.Warning("magnet.on has no S word, so a PWM output stays at zero", `give it the power, as in "M3 S1000"`)
	}
	return nil
}

func (c *controller) magnetOffFindings() []motion.Finding {
	switch off := c.config.MagnetOff; {
	case gcode.UsesLetter(off, 'Z'):
		return driver.Warning("the magnet is on the Z axis, so a controller that restarts while it is up takes that height for down",
			"after a power cut, lower the magnet by hand before anything else")
	case !offAtReset(off):
		return driver.Warning("magnet.off is not M5 or M9, so a reset or an alarm alone may not release the piece",
			"if the magnet is a coil, wire it so that M5 or M9 switches it off")
	}
	return nil
}
