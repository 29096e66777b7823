package marlin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/machine/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

// Check looks only at what the firmware is built with, since Prepare sets the rest.
func (c *controller) Check(ctx context.Context) ([]motion.Finding, error) {
	said, err := c.ask(ctx, "M503", "M211", "M114")
	if err != nil {
		return nil, err
	}
	return slices.Concat(
		[]motion.Finding{{Message: "Lodestone sets the speeds and accelerations on connecting, and stores nothing"}},
		c.checkParser(), c.checkBaud(), c.checkCorners(said), c.checkKinematics(said), c.checkFence(readFence(said))), nil
}

func (c *controller) checkFence(f *fence) []motion.Finding {
	if low, high := c.config.Min, c.config.Max; f != nil && c.config.Home && (!f.holds(low) || !f.holds(high)) {
		return driver.Problem(fmt.Sprintf("the software endstops allow %v to %v, but the gantry's travel is %v to %v", f.min, f.max, low, high),
			"build Marlin with the true bed size, or narrow gantry.min_mm and gantry.max_mm")
	}
	return nil
}

func (c *controller) checkParser() []motion.Finding {
	if slices.Contains(c.identity, "Cap:EMERGENCY_PARSER:1") {
		return []motion.Finding{{Message: "the firmware has EMERGENCY_PARSER"}}
	}
	return driver.Warning("the firmware reports no EMERGENCY_PARSER, so a halt is read only while its queue of commands has room. "+
		"Lodestone leaves room, but after line noise, or with another sender, the head may finish its moves first",
		"build Marlin with EMERGENCY_PARSER")
}

func (c *controller) checkBaud() []motion.Finding {
	if baud := *c.foundBaud; baud != 0 && baud != c.config.Baud && baud != usualBauds[0] {
		return driver.Warning(fmt.Sprintf("the controller talks at %d baud, which takes a search to find", baud),
			fmt.Sprintf("set backend.baud = %d", baud))
	}
	return nil
}

func (c *controller) checkCorners(said []string) []motion.Finding {
	if slices.ContainsFunc(said, jerkPattern.MatchString) {
		return driver.Warning("the firmware is built with CLASSIC_JERK, so it ignores gantry.junction_deviation_mm and takes corners as M205 X and Y say",
			"build Marlin without CLASSIC_JERK")
	}
	want := c.config.JunctionDeviationMM
	if have := gcode.MarlinJunctionMM(want); have != want {
		return driver.Warning(fmt.Sprintf("gantry.junction_deviation_mm is %g, and the nearest that Marlin takes is %g", want, have),
			fmt.Sprintf("set gantry.junction_deviation_mm = %g", have))
	}
	return nil
}

// checkKinematics goes by M114, which calls the motors of a CoreXY build A and B.
func (c *controller) checkKinematics(said []string) []motion.Finding {
	switch text := strings.Join(said, "\n"); {
	case coreXYPattern.MatchString(text) && !c.config.CoreXY:
		return driver.Warning("the firmware is built for CoreXY, but the machine file's gantry is Cartesian", `set gantry.kinematics = "corexy"`)
	case strings.Contains(text, "Count X:") && c.config.CoreXY:
		return driver.Warning("the machine file's gantry is CoreXY, but the firmware is not built for that",
			"build Marlin with COREXY, or remove gantry.kinematics")
	}
	return nil
}
