package marlin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/gcode"
	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

func (c *controller) Check(ctx context.Context) (findings []motion.Finding, err error) {
	said, err := c.ask(ctx, "M503", "M211")
	if err != nil {
		return nil, err
	}
	compare := func(command string, letter byte, meaning, key string, want float64) {
		name := fmt.Sprintf("%s %c (%s)", command, letter, meaning)
		have, ok := setting(said, command, letter)
		if !ok {
			findings = append(findings, driver.Unreported(name, key))
			return
		}
		finding := driver.Setting{Name: name, Have: have, Want: want, Key: key, SetPrefix: fmt.Sprintf("%s %c", command, letter)}.Finding()
		if finding.Fix != "" {
			finding.Fix += "; M500 keeps it over a restart"
		}
		findings = append(findings, finding)
	}
	for _, axis := range []byte("XY") {
		compare("M203", axis, "rate, mm/s", "gantry.speed_mm_s", c.config.SpeedMMS)
		compare("M201", axis, "acceleration, mm/s²", "gantry.acceleration_mm_s2", c.config.AccelerationMMS2)
	}
	if have, _ := setting(said, "M204", 'T'); have < c.config.AccelerationMMS2 { // a higher one is capped by M201
		compare("M204", 'T', "travel acceleration, mm/s²", "gantry.acceleration_mm_s2", c.config.AccelerationMMS2)
	}
	compare("M205", 'J', "junction deviation, mm", "gantry.junction_deviation_mm", c.config.JunctionDeviationMM)
	if f := readFence(said); f != nil && c.config.Home && (!f.holds(c.config.Min) || !f.holds(c.config.Max)) {
		findings = append(findings, motion.Finding{
			Severity: motion.Problem,
			Message:  fmt.Sprintf("the software endstops allow %v to %v, but the gantry's travel is %v to %v", f.min, f.max, c.config.Min, c.config.Max),
			Fix:      "build Marlin with the true bed size, or narrow gantry.min_mm and gantry.max_mm",
		})
	}
	return findings, nil
}

// setting finds a value in the reply to M503, which lists the commands that would set them.
func setting(said []string, command string, letter byte) (float64, bool) {
	for _, line := range said {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "echo:"), ";")
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), command+" "); ok {
			words := gcode.Words(rest)
			if i := slices.IndexFunc(words, func(w gcode.Word) bool { return w.Letter == letter }); i >= 0 {
				return words[i].Value, true
			}
		}
	}
	return 0, false
}
