package tune

import (
	"fmt"
	"io"
	"text/tabwriter"

	"lodestone/internal/machine/calibration"
	"lodestone/internal/tool/bench"
)

// Compare prints old against new. It returns an error if games cannot be planned with the new.
func Compare(out io.Writer, old, tuned calibration.Map) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "\n\told\tnew")
	if mm := old.Tuning.ShiftMM(tuned.Tuning); mm > 0 {
		fmt.Fprintf(table, "squares, mm out of place\t%.1f\t0\n", mm)
	}
	for _, change := range old.Tuning.ChangesTo(tuned.Tuning) {
		fmt.Fprintf(table, "%s\t%.5g\t%.5g\n", change.Key, change.Old, change.New)
	}
	after, stuck := bench.Sample(tuned.Machine)
	if stuck != nil {
		return fmt.Errorf("with these figures %w; put them in the machine file, and `lodestone doctor` names the key to change", stuck)
	}
	if before, stuck := bench.Sample(old.Machine); stuck == nil {
		fmt.Fprintf(table, "seconds a move\t%.2f\t%.2f\t%s\n", before.MoveSeconds, after.MoveSeconds, gain("%.2f", before.MoveSeconds-after.MoveSeconds))
		fmt.Fprintf(table, "seconds a reset\t%.0f\t%.0f\t%s\n", before.ResetSeconds, after.ResetSeconds, gain("%.0f", before.ResetSeconds-after.ResetSeconds))
	}
	fmt.Fprintf(table, "\nThe margins: %.0f%% of the speed, %.0f%% of the acceleration and %g times the grab at which both pieces last followed.\n"+
		"A speed or an acceleration is not lowered if they followed at the machine's own limit.\n",
		100*SpeedShare, 100*AccelerationShare, GrabFactor)
	return nil
}

func gain(format string, seconds float64) string {
	if seconds < 0 {
		return fmt.Sprintf(format+" lost", -seconds)
	}
	return fmt.Sprintf(format+" gained", seconds)
}
