package board

import (
	"errors"
	"path/filepath"
	"slices"

	"lodestone/internal/config"
	"lodestone/internal/journal"
	"lodestone/physical"
)

// JournalPath returns where a board's journal is kept. A simulator has its own, so that trying one never disturbs
// what is known of the real pieces.
func JournalPath(home string, c *config.Config) string {
	switch {
	case !c.Backend.Simulated():
		return filepath.Join(home, "journal")
	case slices.Contains(config.Presets, c.Source):
		return filepath.Join(home, "journal-sim-"+c.Source)
	}
	return filepath.Join(home, "journal-sim")
}

// Recorded returns where the journal says the pieces are. It is an error if they may not be moved.
func Recorded(home string, c *config.Config) (physical.Layout, error) {
	j, err := journal.Open(JournalPath(home, c), c.Machine)
	state := j.State()
	if err == nil && (state.Halted || state.Doubt != nil) {
		err = errors.New("the board is halted, or a piece is in doubt: run `lodestone status`")
	}
	return physical.Layout{Pieces: state.Pieces}, err
}

// Halted reports whether the journal says that nothing may move until resume.
func Halted(home string, c *config.Config) bool {
	j, _ := journal.Open(JournalPath(home, c), c.Machine)
	return j.State().Halted
}

// recover takes up where the last owner left off. It runs before the worker does.
func (o *Owner) recover(path string, tidy bool) {
	o.journal, o.unknown = journal.Open(path, o.machine)
	state := o.journal.State()
	o.halted, o.headLost = state.Halted, o.backend.HeadLost()
	if tidy {
		o.unknown = nil
	} else if o.layout.Pieces, o.want = state.Pieces, state.Want; state.Doubt != nil {
		o.doubt = o.placeToAskFor(*state.Doubt)
	}
	if o.doubt != nil || o.headLost {
		o.unasked = !state.Asked
		if !o.halted {
			o.cause = errors.New("the board was stopped short last time")
		}
	}
	if tidy || o.unasked {
		if err := o.record(); err != nil && tidy {
			o.cause = err
		}
	}
}

// record writes the whole state. The caller holds the turn.
func (o *Owner) record() error {
	o.mu.Lock()
	state := journal.State{
		Pieces: o.layout.Pieces, Want: o.want, Doubt: o.doubt, Halted: o.halted, Asked: o.doubt != nil || o.headLost,
	}
	known := o.unknown == nil
	o.mu.Unlock()
	if !known {
		return nil // the file stays as it was found
	}
	return o.journal.Replace(state)
}

// recordAim notes where the board is heading, so that resume can finish the job after a restart. A failure shows at
// the next drag.
func (o *Owner) recordAim() {
	o.mu.Lock()
	want, known := o.want, o.unknown == nil
	o.mu.Unlock()
	if want != nil && known {
		_ = o.journal.Aim(*want)
	}
}
