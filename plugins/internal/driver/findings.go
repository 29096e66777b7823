package driver

import (
	"fmt"
	"math"

	"lodestone/plugins/motion"
)

// Setting is one of the controller's motion limits, beside what the machine file makes of it.
type Setting struct {
	Name      string // as the controller calls it, with its meaning
	Have      float64
	Want      float64
	Key       string // in the machine file
	SetPrefix string // the command that sets it, up to the number
}

// Finding compares the two. Well below the machine file's value, moves overrun their time-outs. Above it, the
// controller drives the gantry harder than the machine file says it can bear.
func (s Setting) Finding() motion.Finding {
	const tolerance = 0.02
	want := math.Round(s.Want*1000) / 1000
	if math.Abs(s.Have-want) <= tolerance*want {
		return motion.Finding{Message: fmt.Sprintf("%s is %g", s.Name, s.Have)}
	}
	finding := motion.Finding{
		Severity: motion.Warning,
		Message:  fmt.Sprintf("%s is %g, but %s comes to %g", s.Name, s.Have, s.Key, want),
		Fix:      fmt.Sprintf("send %s%g to the controller, or change %s", s.SetPrefix, want, s.Key),
	}
	if s.Have < want/slowdown {
		finding.Severity = motion.Problem
	}
	return finding
}

// Unreported is the finding for a setting that the controller keeps to itself.
func Unreported(name, key string) motion.Finding {
	return motion.Finding{
		Severity: motion.Warning,
		Message:  "the controller does not report " + name,
		Fix:      "compare its configuration with " + key + " yourself",
	}
}
