package doctor

import (
	"fmt"
	"strings"

	"lodestone/internal/machine/calibration"
	"lodestone/plugins/motion"
)

// tuning shows each measurement that stands in for the machine file's figure.
func tuning(mapped calibration.Map) (findings []motion.Finding) {
	add := func(format string, args ...any) {
		findings = append(findings, motion.Finding{Message: "tuned: " + fmt.Sprintf(format, args...)})
	}
	if mm := mapped.Untuned.ShiftMM(mapped.Tuning); mm > 0 {
		add("the squares are up to %.1f mm from where they were thought to be", mm)
	}
	for _, change := range mapped.Untuned.ChangesTo(mapped.Tuning) {
		add("%s is %.5g, in place of %.5g", change.Key, change.New, change.Old)
	}
	if findings != nil {
		add("`lodestone tune --undo` forgets that")
	}
	if mapped.Outdated != nil {
		findings = append(findings, motion.Finding{
			Severity: motion.Warning, Fix: "to measure again, run `lodestone tune`",
			Message: "you have changed these since the tuning, so yours hold: " + strings.Join(mapped.Outdated, ", "),
		})
	}
	return findings
}
