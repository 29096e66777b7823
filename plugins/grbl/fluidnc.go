package grbl

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

// fluidKeys names the keys of config.yaml that stand for GRBL's settings. FluidNC lists few of them under $$.
var fluidKeys = map[int]string{
	settingIdleDelay:        "stepping/idle_ms",
	settingJunction:         "junction_deviation_mm",
	settingSoftLimits:       axisKey(0, "soft_limits"),
	settingPullOff:          axisKey(0, "motor0/pulloff_mm"),
	settingRate:             axisKey(0, "max_rate_mm_per_min"),
	settingRate + 1:         axisKey(1, "max_rate_mm_per_min"),
	settingAcceleration:     axisKey(0, "acceleration_mm_per_sec2"),
	settingAcceleration + 1: axisKey(1, "acceleration_mm_per_sec2"),
	settingTravel:           axisKey(0, "max_travel_mm"),
	settingTravel + 1:       axisKey(1, "max_travel_mm"),
}

func axisKey(index int, key string) string { return fmt.Sprintf("axes/%c/%s", "xy"[index], key) }

// fluidState is what FluidNC has said of its config.yaml.
type fluidState struct {
	locked      bool     // it is in the alarm of an invalid config
	startErrors []string // from its start-up log
	missingPin  string   // that magnet.on needs
}

// readFluidNC finds out whether this is FluidNC, and if so fills in what $$ leaves out.
func (c *controller) readFluidNC(ctx context.Context) error {
	for _, number := range []int{settingIdleDelay, settingJunction, settingPullOff} {
		value, ok, err := c.readNumber(ctx, fluidKeys[number])
		if err != nil {
			return err
		} else if ok {
			c.flavour, c.settings[number] = fluidNC, value
		}
	}
	if c.flavour != fluidNC && !c.fluid.locked && !strings.HasPrefix(c.banner, "FluidNC") {
		return nil
	}
	c.flavour = fluidNC
	if err := c.readStartLog(ctx); err != nil {
		return err
	}
	return c.findMissingPin(ctx)
}

func (c *controller) readStartLog(ctx context.Context) error {
	said, _, err := c.query(ctx, "$SS")
	c.fluid.startErrors = nil
	for _, line := range said {
		if text, ok := strings.CutPrefix(line, "[MSG:ERR: "); ok {
			c.fluid.startErrors = append(c.fluid.startErrors, printable(strings.TrimSuffix(text, "]")))
		}
		if system, ok := strings.CutPrefix(line, "[MSG:INFO: Kinematic system: "); ok {
			c.build = "-" // known, and with no option
			if strings.EqualFold(system, "CoreXY]") {
				c.build = buildCoreXY
			}
		}
	}
	return err
}

// findMissingPin matters because FluidNC says "ok" to a command for an output that it does not have.
func (c *controller) findMissingPin(ctx context.Context) error {
	on := outputsAfter(c.config.MagnetOn)
	if top, ok := c.settings[settingTopSpeed]; ok && top == 0 && (on.spindle == 3 || on.spindle == 4) {
		c.fluid.missingPin = "spindle"
	}
	for key, used := range map[string]bool{"coolant/flood_pin": on.flood == 8, "coolant/mist_pin": on.mist == 7} {
		if !used {
			continue
		}
		pin, err := c.readKey(ctx, key)
		if err != nil {
			return err
		} else if pin == "NO_PIN" {
			c.fluid.missingPin = key
		}
	}
	return nil
}

func (c *controller) readKey(ctx context.Context, key string) (string, error) {
	said, _, err := c.query(ctx, "$/"+key)
	for _, line := range said {
		if name, value, _ := strings.Cut(line, "="); strings.EqualFold(name, "$/"+key) {
			return value, err
		}
	}
	return "", err
}

func (c *controller) readNumber(ctx context.Context, key string) (float64, bool, error) {
	text, err := c.readKey(ctx, key)
	value, ok := parseNumber(text)
	return value, ok, err
}

// lockedByConfig reports whether an alarm is that of an invalid config, which a reset would clear. The question is
// safe to ask before any reset: an alarm refuses G-code, and half a $ command with this behind it is no command.
func (c *controller) lockedByConfig(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, reportTime)
	defer cancel()
	said, _, _ := c.query(ctx, "$T")
	return slices.ContainsFunc(said, func(line string) bool { return strings.Contains(line, "ConfigAlarm") })
}

// configError tells the start-up errors that make a config invalid from those of, say, a motor driver with no power.
var configError = regexp.MustCompile(`(?i)config|error|Ignored key|not defined`)

func (c *controller) fluidFindings() (findings []motion.Finding) {
	const shown = 3
	said := strings.Join(c.fluid.startErrors[:min(shown, len(c.fluid.startErrors))], "; ")
	switch {
	case c.fluid.locked || slices.ContainsFunc(c.fluid.startErrors, configError.MatchString):
		return driver.Problem(strings.TrimSuffix("FluidNC's config.yaml is invalid: "+said, ": "),
			"correct it and restart the controller; its command $SS lists every error")
	case said != "":
		findings = driver.Warning("FluidNC started with errors: "+said, "its command $SS lists them all")
	}
	if c.fluid.missingPin != "" {
		message := fmt.Sprintf("FluidNC's config.yaml has no %s, so magnet.on does nothing", c.fluid.missingPin)
		return append(findings, driver.Problem(message, "give it the magnet's pin, or change magnet.on and magnet.off")...)
	}
	return findings
}
