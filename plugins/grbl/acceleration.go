package grbl

import (
	"context"
	"fmt"
	"strconv"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

// dragsGently reports whether the machine file asks for less acceleration with a piece than without.
func (c *controller) dragsGently() bool {
	return c.config.DragAccelerationMMS2 > 0 && c.config.DragAccelerationMMS2 < c.config.AccelerationMMS2
}

// accelerate changes the acceleration where drags have their own. Only FluidNC can, without writing its EEPROM. The
// lines go alone, as a drag behind one that is refused would still run.
func (c *controller) accelerate(ctx context.Context, mms2 float64) error {
	if c.flavour != fluidNC || !c.dragsGently() {
		return nil
	}
	value := "=" + strconv.FormatFloat(mms2, 'f', 3, 64)
	return c.send(ctx, "$/"+fluidKeys[settingAcceleration]+value, "$/"+fluidKeys[settingAcceleration+1]+value)
}

func (c *controller) accelerationFindings() (findings []motion.Finding) {
	if c.flavour == fluidNC && c.dragsGently() {
		return fine("the acceleration is set in FluidNC's memory, for drags and for travels")
	}
	key, want := "gantry.acceleration_mm_s2", c.config.AccelerationMMS2
	if c.dragsGently() {
		key, want = "gantry.drag_acceleration_mm_s2", c.config.DragAccelerationMMS2
		findings = driver.Warning("this firmware cannot change its acceleration between moves, so the empty head is slower than planned",
			fmt.Sprintf("set gantry.acceleration_mm_s2 to %g and remove %s, so that plans and times are right", want, key))
	}
	for index := range c.axes {
		findings = append(findings, c.compare(settingAcceleration+index, c.motorName(index)+" acceleration, mm/s²", key, want)...)
	}
	return findings
}

// hardDragFindings are the problems of a controller that would drag harder than the machine file allows.
func (c *controller) hardDragFindings() (findings []motion.Finding) {
	if c.flavour == fluidNC || !c.dragsGently() {
		return nil
	}
	allowed := c.config.DragAccelerationMMS2
	for number := settingAcceleration; number <= settingAcceleration+1; number++ {
		if have, ok := c.settings[number]; !ok || have > allowed*(1+tolerance) {
			findings = append(findings, c.withFix(number, allowed, motion.Finding{
				Severity: motion.Problem,
				Message: fmt.Sprintf("$%d lets it drag harder than gantry.drag_acceleration_mm_s2, "+
					"and this firmware cannot change its acceleration between moves", number),
			}))
		}
	}
	return findings
}
