// Package words turns faults, events and results into sentences for people. Nothing parses them.
package words

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lodestone/internal/board"
	"lodestone/internal/game/modes/remote"
	"lodestone/physical"
)

// MagnetWarning comes before all else while the magnet may be on.
const MagnetWarning = "the magnet may still be on: cut its power"

// Voice names the controls that the reader has.
type Voice struct {
	Machine            *physical.Machine
	resume, assume     string
	leave, stopSeeking string
	draws              bool // the reader sees each piece that is asked for on its square
}

// Commands speaks to someone at a terminal or a GUI.
func Commands(m *physical.Machine) Voice {
	const leaveCommand = "run `lodestone lichess leave`"
	return Voice{m, "run `lodestone resume`", "run `lodestone assume startpos`", leaveCommand, leaveCommand, false}
}

// Page speaks to someone at the page.
func Page(m *physical.Machine) Voice {
	return Voice{m, "press Resume", "press “I set the pieces up by hand”", "press Leave", "press Stop", true}
}

// Error returns an error's text, with any instruction that belongs to it.
func (v Voice) Error(err error) string {
	if fault, ok := errors.AsType[board.Fault](err); ok {
		return v.Fault(fault)
	}
	switch {
	case errors.Is(err, remote.ErrOnline):
		return fmt.Sprintf("%v. To leave it, %s", err, v.leave)
	case errors.Is(err, remote.ErrSeeking):
		return fmt.Sprintf("%v. To end that, %s", err, v.stopSeeking)
	}
	return err.Error()
}

// Fault says why the board may not move, and what a person must do about it. With no fault it says nothing.
func (v Voice) Fault(f board.Fault) string {
	var parts []string
	if f.MagnetOn {
		parts = append(parts, MagnetWarning)
	}
	if f.Halted {
		parts = append(parts, "the board is halted")
	}
	if f.SlowedToMMS > 0 {
		parts = append(parts, slowed(f.SlowedToMMS))
	}
	if cause := v.cause(f); cause != "" {
		parts = append(parts, cause)
	}
	switch {
	case f.Kind == "", f.Kind == board.Closed && !f.Halted:
		return strings.Join(parts, "; ")
	case f.SetUp && !f.Halted:
		return "the sensors feel just the squares of the position that is wanted. If you have set it up yourself, " + v.resume +
			"; otherwise put the pieces back as they were"
	case f.Kind == board.UnknownLayout:
		return strings.Join(parts, "; ") + ". To start afresh, set the pieces up by hand, then " + v.assume
	}
	tasks := v.tasks(f)
	text := strings.Join(append(parts, tasks...), "; ")
	switch {
	case f.Kind == board.Mismatch && !f.Halted && !f.HeadLost && len(tasks) == 0 && f.Cause == "":
		return text + ". The board carries on when they are as it shows them, with no move made since"
	case len(f.Checks) > 0 && f.Sensed && !f.Halted && !f.HeadLost:
		return text + ". Lift each of those and put it down in the middle of its square, or " + v.resume
	case (f.Kind == board.Mismatch || f.Sensed) && f.Look == nil && !f.Halted && !f.HeadLost:
		return text + ". The board carries on when it reads right"
	case len(tasks) > 0:
		return text + ", then " + v.resume
	case f.Kind == board.NoController && !f.Halted:
		return text + ". The board carries on when the controller answers"
	case f.Kind == board.Crashed || f.Kind == board.Unfinished || f.Kind == board.Unwatched:
		return text + ". To carry on, " + v.resume + "; if you have tidied the pieces, " + v.assume
	}
	return text + ". To carry on, " + v.resume
}

func (v Voice) cause(f board.Fault) string {
	const maxNamed = 4
	switch {
	case f.Kind != board.Mismatch && f.Kind != board.HelpNeeded, f.Cause != "", len(f.Wrong) == 0:
	case v.draws && f.Kind == board.HelpNeeded: // each is ringed, and the page must stay still under a finger
	case v.draws && len(f.Wrong) > maxNamed:
		return "the sensors do not feel what they should on the places that are ringed"
	default:
		return "the sensors do not feel what they should on " + v.Places(f.Wrong)
	}
	return cmp.Or(strings.ReplaceAll(f.Cause, "\n", "; "), map[board.FaultKind]string{
		board.Crashed:    "the board was stopped short last time",
		board.Unfinished: "the board was stopped before it had reached its position",
		board.Unwatched:  "the board is about to move the pieces from where it left them",
		board.HelpNeeded: "the board needs a hand",
		board.Mismatch:   "the sensors did not feel what they should",
		board.Closed:     "the board has been shut down",
	}[f.Kind])
}

func (v Voice) tasks(f board.Fault) (tasks []string) {
	if f.HeadLost {
		tasks = append(tasks, "the head's place is not known: with the motors switched off if they hold it, move it to (0, 0) by hand")
	}
	bring := func(h physical.Handover) bool { return v.draws && h.From == physical.OffTable }
	if slices.ContainsFunc(f.Handovers, bring) { // the same words for any number, so that the page stays still
		tasks = append(tasks, "put back the pieces that are drawn on their squares")
	}
	for _, h := range slices.DeleteFunc(slices.Clone(f.Handovers), bring) {
		tasks = append(tasks, v.Handover(h))
	}
	if len(f.Checks) > 0 {
		tasks = append(tasks, v.checks(f.Checks))
	}
	if path := f.Look; path != nil {
		from, to := v.Machine.Describe(path[0]), v.Machine.Describe(path[len(path)-1])
		tasks = append(tasks, fmt.Sprintf("a drag from %s to %s did not finish: take any piece that it has moved off the table", from, to))
	}
	if d := f.Doubt; d != nil && f.Found == nil {
		task := "put the " + d.Piece.Name() + " on " + v.Machine.Describe(d.To)
		if d.To == physical.OffTable {
			task = "take the " + d.Piece.Name() + " off the table"
		} else if f.OffCentre {
			task += " (it is felt there, but may be off centre: lift it and put it down again)"
		}
		tasks = append(tasks, fmt.Sprintf("a drag from %s did not finish: %s", v.Machine.Describe(d.From), task))
	}
	return tasks
}

func (v Voice) checks(places []physical.Placed) string {
	states := make([]string, len(places))
	for i, place := range places {
		state := "is empty"
		if place.Piece != physical.NoPiece {
			state = "holds a " + place.Piece.Name()
		}
		states[i] = v.Machine.Describe(place.At) + " " + state
	}
	return "see that " + List(states, " and ")
}

// Places names some squares and slots.
func (v Voice) Places(places []physical.Point) string {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = v.Machine.Describe(place)
	}
	return List(names, " and ")
}

// Handover tells a person where to put a piece.
func (v Voice) Handover(h physical.Handover) string { return v.Machine.DescribeHandover(h) }

// PutAway is Handover for a note that stays up after the move, when another piece stands where this one did.
func (v Voice) PutAway(h physical.Handover) string {
	if _, fromSquare := v.Machine.SquareUnder(h.From); !fromSquare {
		return v.Handover(h)
	} else if h.To == physical.OffTable {
		return "keep the " + h.Piece.Name() + " that left the board off the table"
	}
	return "put the " + h.Piece.Name() + " that left the board on " + v.Machine.Describe(h.To)
}
