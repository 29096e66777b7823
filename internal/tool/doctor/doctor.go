// Package doctor checks a set-up, and says how to fix what is wrong. Each file checks one part.
package doctor

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"lodestone/internal/board/gantry"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/calibration"
	"lodestone/internal/service"
	"lodestone/plugins/motion"
)

// Options says what to check, and where the findings go.
type Options struct {
	Home    string
	Choice  service.Choice
	Planner string
	Move    bool          // if all is well, walk the corners and carry one piece out and back
	Fix     bool          // send the controller the settings that it needs
	Answers <-chan string // of a person who watches the first motion; nil if there is none
	Out     io.Writer
	Log     *slog.Logger
}

type run struct {
	Options
	problems int
}

// Run prints each finding as it is made, and returns how many of them are problems.
func Run(ctx context.Context, options Options) (problems int) {
	r := &run{Options: options}
	c, err := r.Choice.Load(r.Home)
	if err != nil {
		r.fail(err, "correct the file, or write a new one with `lodestone init`")
		return r.problems
	}
	launcher := &gantry.Launcher{Home: r.Home, Config: c, Map: calibration.None(c.Machine), Log: r.Log}
	err = launcher.Identify(ctx)
	r.checkMachine(launcher)
	r.checkEngine(ctx, c.Engine)
	r.add(Speech(ctx, c.Announce)...)
	if err != nil {
		r.fail(err, "correct backend.name, or try the plugin with `lodestone plugin test`")
	} else {
		r.checkBoard(ctx, launcher)
	}
	return r.problems
}

func (r *run) add(findings ...motion.Finding) {
	for _, f := range findings {
		fmt.Fprintf(r.Out, "%-8s%s\n", []string{"ok", "warning", "PROBLEM"}[f.Severity], f.Message)
		if f.Command != "" && !r.Fix {
			f.Fix += "; `lodestone doctor --fix` sends it"
		}
		if f.Fix != "" {
			fmt.Fprintln(r.Out, "        fix:", f.Fix)
		}
		if f.Severity == motion.Problem {
			r.problems++
		}
	}
}

func (r *run) fail(err error, fix string) { r.add(problem(err.Error(), fix)) }

func fine(format string, args ...any) motion.Finding {
	return motion.Finding{Message: fmt.Sprintf(format, args...)}
}

func warning(message, fix string) motion.Finding {
	return motion.Finding{Severity: motion.Warning, Message: message, Fix: fix}
}

func problem(message, fix string) motion.Finding {
	return motion.Finding{Severity: motion.Problem, Message: message, Fix: fix}
}

func (r *run) checkMachine(l *gantry.Launcher) {
	m := l.Config.Machine
	r.add(fine("machine %s: %g mm squares, %s", l.Config.Source, m.SquareMM, words.Count(len(m.Slots), "slot")))
	calibrated, measured := *l.Config, false
	if mapped, err := calibration.Load(l.Home, l.Config); err == nil { // checkBoard reports a bad one
		calibrated.Machine, measured = mapped.Machine, mapped.Tuning.Corners != mapped.Untuned.Corners
		r.showTuning(mapped)
	}
	r.add(Geometry(&calibrated)...)
	if _, err := os.Stat(calibration.Path(l.Home)); err != nil && !l.Config.Backend.Simulated() && !measured {
		r.add(warning("there is no calibration, so the machine file's millimetres are the controller's",
			"unless they really are, run `lodestone calibrate`"))
	}
}

// showTuning lists each measurement that stands in for the machine file's figure.
func (r *run) showTuning(mapped calibration.Map) {
	shiftMM, changes := mapped.Untuned.ShiftMM(mapped.Tuning), mapped.Untuned.ChangesTo(mapped.Tuning)
	if shiftMM > 0 {
		r.add(fine("tuned: the squares are up to %.1f mm from where they were thought to be", shiftMM))
	}
	for _, change := range changes {
		r.add(fine("tuned: %s is %.5g, in place of %.5g", change.Key, change.New, change.Old))
	}
	if shiftMM > 0 || changes != nil {
		r.add(fine("tuned: `lodestone tune --undo` forgets that"))
	}
	if mapped.Outdated != nil {
		r.add(warning("you have changed these since the tuning, so yours hold: "+strings.Join(mapped.Outdated, ", "),
			"to measure again, run `lodestone tune`"))
	}
}
