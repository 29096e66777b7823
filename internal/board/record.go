package board

import (
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"lodestone/internal/board/belief"
	"lodestone/internal/board/journal"
	"lodestone/internal/machine/config"
	"lodestone/internal/sys/atomicfile"
	"lodestone/physical"
)

// StatePath returns where a file of a board's state is kept. A simulator has its own, so that trying one never
// disturbs what is known of the real pieces.
func StatePath(home string, c *config.Config, name string) string {
	switch {
	case !c.Backend.Simulated():
	case slices.Contains(config.Presets, c.Source):
		name += "-sim-" + c.Source
	default:
		name += "-sim"
	}
	return filepath.Join(home, name)
}

// JournalPath returns where a board's journal is kept.
func JournalPath(home string, c *config.Config) string { return StatePath(home, c, "journal") }

// Inspect returns the status that a board would start with. It changes nothing, so it needs no lock.
func Inspect(options Options) Status {
	b := newBoard(options)
	b.read()
	status, _ := b.Status()
	return status
}

// recover takes up where the last process left off. It runs before the worker does.
func (b *Board) recover() {
	if b.read() {
		if err := b.record(); err != nil && !b.fault.Stands() {
			b.raiseFound(JournalFailed, err)
		}
	}
}

// read sets the board's state from the disk, and reports whether the journal must be brought up to date.
func (b *Board) read() (changed bool) {
	var unusable error
	b.journal, unusable = journal.Open(b.options.Journal, b.machine)
	state := b.journal.State()
	b.recordedAt = atomicfile.WrittenAt(b.options.Journal)
	b.faults = state.Faults
	b.fault = Fault{Halted: state.Halted || b.haltMark.IsSet(), HeadLost: b.backend.HeadLost(), MagnetOn: b.backend.MagnetMayBeOn()}
	b.restore(state)
	b.setDoubt(state.Doubt)
	// After a board has stopped short, only a person can say whether the pieces were tidied.
	stoppedShort := state.Doubt != nil || len(b.queue) > 0
	tidy := b.options.Tidy && unusable == nil && !stoppedShort
	if tidy {
		b.want, b.reached = nil, physical.StartPlacement()
		b.belief = b.given(belief.Arranged{Layout: b.machine.StartLayout()}, belief.Reached{Placement: b.reached})
	}
	crashed := state.Doubt != nil || b.fault.HeadLost || b.options.Tidy && stoppedShort
	switch {
	case unusable != nil:
		b.raiseFound(UnknownLayout, unusable)
	case state.Question.Asks():
		b.ask(state.Question)
		b.fault.Since = b.recordedAt
	case b.fault.Halted:
		b.raiseFound(Halt, nil)
	case crashed || b.fault.MagnetOn:
		b.raiseFound(Crashed, nil)
	case b.options.AskIfTidied:
		b.raiseFound(Unwatched, nil)
	case len(b.queue) > 0:
		b.raiseFound(Unfinished, nil)
	}
	b.fault.Unseen = (state.Doubt != nil || b.fault.HeadLost) && !state.Asked
	if b.fault.Unseen {
		b.fault.Since = time.Now()
	}
	return tidy || b.fault.Unseen || !reflect.DeepEqual(b.belief.Knowledge, state.Known)
}

func (b *Board) restore(state journal.State) {
	b.want = state.Want
	b.belief = b.newBelief(state.Known)
	for _, j := range state.Jobs {
		b.queue = append(b.queue, &job{Job: Job{Want: j.Want, HandFrom: j.HandFrom}, dormant: true})
	}
	b.reached = b.shown()
	switch {
	case b.want == nil || len(b.queue) > 1:
	case b.shows(*b.want) && state.Doubt == nil:
		b.reached, b.queue = *b.want, nil
	case len(b.queue) == 0 && state.Doubt == nil && b.onlyStandInsDiffer(*b.want):
		b.reached = *b.want
	case len(b.queue) == 0: // it could not be planned
		b.queue = queue{{Job: Job{Want: *b.want}, dormant: true}}
	}
	b.belief = b.given(belief.Reached{Placement: b.reached}, belief.Unwatched{})
}

// raiseFound is raise for what was there before this process started, and can be no newer than the files.
func (b *Board) raiseFound(kind FaultKind, cause error) {
	b.raise(kind, cause)
	b.fault.Since = b.recordedAt
	if haltedAt := atomicfile.WrittenAt(string(b.haltMark)); haltedAt.After(b.recordedAt) {
		b.fault.Since = haltedAt
	}
}

// record writes the whole state. The caller holds the step lock.
func (b *Board) record() error {
	b.mu.Lock()
	state, kind := b.journalState(b.belief, b.fault), b.fault.Kind
	b.mu.Unlock()
	if kind == UnknownLayout || kind == Closed {
		return nil // the file stays as it is
	}
	return b.journal.Replace(state)
}

func (b *Board) journalState(believed belief.Belief, f Fault) journal.State {
	state := journal.State{
		Known: believed.Knowledge, Aim: b.aim(), Doubt: f.unfinished, Halted: f.Halted, Asked: f.unfinished != nil || f.HeadLost, Faults: b.faults,
	}
	if f.question.Cause != "" {
		state.Question = f.question
	}
	return state
}

// aim leaves out the jobs that a later process may skip, so that a long queue costs no more than a short one.
func (b *Board) aim() journal.Aim {
	aim, essential := journal.Aim{Want: b.want}, len(b.queue.essentials())
	for i, j := range b.queue {
		if i < essential || i == len(b.queue)-1 {
			aim.Jobs = append(aim.Jobs, journal.Job{Want: j.Want, HandFrom: j.HandFrom})
		}
	}
	return aim
}

// recordAim notes what is left to do. A failure shows at the next drag.
func (b *Board) recordAim() {
	b.mu.Lock()
	aim, known := b.aim(), b.fault.Kind != UnknownLayout
	b.mu.Unlock()
	if known && !b.options.Passive {
		_ = b.journal.SetAim(aim)
	}
}
