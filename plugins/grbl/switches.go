package grbl

import (
	"fmt"

	"lodestone/physical"
	"lodestone/plugins/motion"
)

// homingSwitch is the end of one axis. After homing a stock GRBL's workspace is negative, so the positive coordinates
// of an uncalibrated machine file would drive the head through it.
type homingSwitch struct {
	atMM    float64 // in work coordinates
	towards float64 // +1 or -1; 0 where the switch's place is not known
}

// locateSwitches is called with the head at home.
func (c *controller) locateSwitches(home motion.Point) {
	inverted, hasDirection := c.settings[settingHomingInvert]
	pullOff, hasPullOff := c.settings[settingPullOff]
	if !hasDirection || !hasPullOff || c.offset == nil {
		return
	}
	machine := physical.Point(home).Add(c.offset.Scale(c.unitMM()))
	for axis, work := range [2]float64{home.X, home.Y} {
		if [2]float64{machine.X, machine.Y}[axis] >= 0 {
			continue // a firmware that places its origin some other way
		}
		towards := 1.0
		if int(inverted)>>axis&1 == 1 {
			towards = -1
		}
		c.switches[axis] = homingSwitch{atMM: work + towards*pullOff, towards: towards}
	}
}

func (c *controller) Admit(p motion.Point) error {
	const roundingMM = 0.05
	for axis, mm := range [2]float64{p.X, p.Y} {
		if end := c.switches[axis]; (mm-end.atMM)*end.towards > roundingMM {
			return fmt.Errorf("%v lies beyond the homing switch at %c%.1f; run `lodestone calibrate`",
				physical.Point(p), "XY"[axis], end.atMM)
		}
	}
	return nil
}
