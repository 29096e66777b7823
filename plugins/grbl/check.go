package grbl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

func (c *controller) Check(ctx context.Context) ([]motion.Finding, error) {
	if err := c.readSettings(ctx); err != nil {
		return nil, err
	}
	var findings []motion.Finding
	for _, check := range []func() (motion.Finding, bool){c.idleFinding, c.inchFinding, c.laserFinding, c.homingFinding} {
		if finding, ok := check(); ok {
			findings = append(findings, finding)
		}
	}
	findings = slices.Concat(findings, c.motionFindings(), c.softLimitFindings())
	if strings.HasPrefix(c.banner, "FluidNC") {
		for i := range findings {
			if findings[i].Fix != "" {
				findings[i].Fix += " (FluidNC takes most settings from its config.yaml instead)"
			}
		}
	}
	return append(findings, c.magnetFindings()...), nil
}

func (c *controller) idleFinding() (motion.Finding, bool) {
	const never = 255
	delay, ok := c.settings[settingIdleDelay]
	if delay == never {
		return motion.Finding{Message: "$1 is 255: the motors hold the head between moves"}, ok
	}
	return motion.Finding{
		Severity: motion.Warning,
		Message:  fmt.Sprintf("$1 is %g: the motors let go between moves, so the head can drift while it picks a piece up", delay),
		Fix:      "send $1=255 to the controller",
	}, ok
}

func (c *controller) inchFinding() (motion.Finding, bool) {
	inches, ok := c.settings[settingInches]
	if inches == 0 {
		return motion.Finding{Message: "$13 is 0: positions are reported in millimetres"}, ok
	}
	return motion.Finding{
		Severity: motion.Warning,
		Message:  "$13 is 1: positions are reported in inches, and have to be converted",
		Fix:      "send $13=0 to the controller",
	}, ok
}

func (c *controller) laserFinding() (motion.Finding, bool) {
	const fix = "send $32=0 to the controller"
	mode, ok := c.settings[settingLaser]
	switch spindle := outputsAfter(c.config.MagnetOn).spindle; {
	case mode != 1:
		return motion.Finding{Message: fmt.Sprintf("$32 is %g: laser mode is off", mode)}, ok
	case spindle == 4:
		return motion.Finding{Severity: motion.Problem, Message: "$32 is 1: in laser mode M4 is off at rest, so no piece is picked up", Fix: fix}, ok
	case spindle == 3:
		return motion.Finding{Severity: motion.Warning, Message: "$32 is 1: laser mode cuts the magnet's output at every travel and hold", Fix: fix}, ok
	}
	return motion.Finding{Severity: motion.Warning, Message: "$32 is 1: laser mode is on, though the magnet is not on the spindle output", Fix: fix}, ok
}

func (c *controller) homingFinding() (motion.Finding, bool) {
	flags, ok := c.settings[settingHoming]
	switch can := int(flags)&1 == 1; { // grblHAL keeps more in this setting
	case c.config.Home && !can:
		return motion.Finding{
			Severity: motion.Problem,
			Message:  "$22 is 0: homing is off, but backend.home is true",
			Fix:      "fit switches and send $22=1 to the controller, or set backend.home = false",
		}, ok
	case !c.config.Home && can:
		return motion.Finding{
			Severity: motion.Warning,
			Message:  "$22 says that the controller can home, but backend.home is false",
			Fix:      "set backend.home = true, so that the head need never be placed by hand",
		}, ok
	}
	return motion.Finding{Message: "$22 agrees with backend.home"}, ok
}

func (c *controller) motionFindings() (findings []motion.Finding) {
	compare := func(number int, meaning, key string, want float64) {
		name := fmt.Sprintf("$%d (%s)", number, meaning)
		have, ok := c.settings[number]
		if !ok {
			findings = append(findings, driver.Unreported(name, key))
			return
		}
		findings = append(findings, driver.Setting{Name: name, Have: have, Want: want, Key: key, SetPrefix: fmt.Sprintf("$%d=", number)}.Finding())
	}
	for i, axis := range []string{"X", "Y"} {
		compare(settingRate+i, axis+" rate, mm/min", "gantry.speed_mm_s", c.config.SpeedMMS*60)
		compare(settingAcceleration+i, axis+" acceleration, mm/s²", "gantry.acceleration_mm_s2", c.config.AccelerationMMS2)
	}
	compare(settingJunction, "junction deviation, mm", "gantry.junction_deviation_mm", c.config.JunctionDeviationMM)
	return findings
}

func (c *controller) softLimitFindings() (findings []motion.Finding) {
	if c.settings[settingSoftLimits] == 0 {
		return nil
	}
	if !c.config.Home {
		return []motion.Finding{{
			Severity: motion.Problem,
			Message:  "$20 is 1: soft limits raise false alarms on a machine that is not homed",
			Fix:      "set backend.home = true, or send $20=0 to the controller",
		}}
	}
	for i, span := range []float64{c.config.Max.X - c.config.Min.X, c.config.Max.Y - c.config.Min.Y} {
		if have, ok := c.settings[settingTravel+i]; ok && have < span {
			findings = append(findings, motion.Finding{
				Severity: motion.Problem,
				Message:  fmt.Sprintf("$%d limits %c to %g mm, but the gantry's travel is %.0f mm", settingTravel+i, "XY"[i], have, span),
				Fix:      fmt.Sprintf("set $%d to the length of the axis, or narrow gantry.min_mm and gantry.max_mm", settingTravel+i),
			})
		}
	}
	return findings
}

func (c *controller) magnetFindings() (findings []motion.Finding) {
	on := c.config.MagnetOn
	if spindle := outputsAfter(on).spindle; (spindle == 3 || spindle == 4) && !gcode.UsesLetter(on, 'S') {
		findings = append(findings, motion.Finding{
			Severity: motion.Warning,
			Message:  "magnet.on has no S word, so a PWM output stays at zero",
			Fix:      `give it the power, as in "M3 S1000"`,
		})
	}
	if !offAtReset(c.config.MagnetOff) {
		findings = append(findings, motion.Finding{
			Severity: motion.Warning,
			Message:  "magnet.off is not M5 or M9, so a reset or an alarm alone may not release the piece",
			Fix:      "if the magnet is a coil, wire it so that M5 or M9 switches it off",
		})
	}
	return findings
}
