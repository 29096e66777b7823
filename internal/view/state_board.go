package view

import (
	"regexp"
	"slices"
	"strings"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

// gantryState is what the board is doing, and how much it has left to do.
type gantryState struct {
	State         board.State `json:"state"`
	Activity      string      `json:"activity"` // At rest, Moving, Connecting, Halted or Needs you
	Badge         string      `json:"badge"`
	Magnet        string      `json:"magnet"` // on, off, may be on or unknown
	Jobs          int         `json:"jobs"`   // the placements still to reach
	DragsDone     int         `json:"dragsDone"`
	Seconds       float64     `json:"seconds"` // of the plan in hand
	SecondsLeft   float64     `json:"secondsLeft"`
	SecondsQueued float64     `json:"secondsQueued"` // a rough figure for the jobs after it
}

func describeGantry(s board.Status) gantryState {
	return gantryState{
		State: s.State, Activity: activity(s), Badge: badge(s), Magnet: magnet(s), Jobs: s.Jobs,
		DragsDone: s.DragsDone, Seconds: s.Seconds, SecondsLeft: s.SecondsLeft, SecondsQueued: s.SecondsQueued,
	}
}

// activity has five values, which other programs rely on.
func activity(s board.Status) string {
	switch {
	case s.Fault.Halted:
		return "Halted"
	case s.Fault.Stands():
		return "Needs you"
	case s.Link == board.Connecting:
		return "Connecting"
	case s.Jobs > 0:
		return "Moving"
	}
	return "At rest"
}

func badge(s board.Status) string {
	switch {
	case s.Fault.MagnetOn:
		return "Magnet may be on"
	case s.State == board.Stopping:
		return "Stopping"
	case s.State == board.Waiting:
		return "Waiting for you"
	}
	return activity(s)
}

func magnet(s board.Status) string {
	switch {
	case s.Fault.MagnetOn:
		return "may be on"
	case s.State == board.Stopping:
		return "unknown"
	case s.Motion != nil && s.Motion.Magnet:
		return "on"
	}
	return "off"
}

// faultState is why the board may not move, and what a person must do.
type faultState struct {
	Fault       string     `json:"fault"`       // in the commands' words
	Instruction string     `json:"instruction"` // in the page's
	FaultNumber int        `json:"faultNumber"` // 0 with no fault
	Remedies    []string   `json:"remedies"`    // the actions that can end it
	Doubt       *int       `json:"doubt"`
	AskedAt     point      `json:"askedAt"`
	Handovers   []handover `json:"handovers"` // the doubt too
}

type handover struct {
	Piece int    `json:"piece"`
	To    *point `json:"to"` // nil for off the table
}

func describeFault(m *physical.Machine, s board.Status) faultState {
	fault, asked := s.Fault, s.Fault.Handovers
	f := faultState{Fault: words.Commands(m).Fault(fault), Instruction: instruction(m, s), FaultNumber: fault.Number, Remedies: remedies(s)}
	if doubt := fault.Doubt; doubt != nil {
		f.Doubt, f.AskedAt = &doubt.Index, pointOf(doubt.To)
		if fault.Found == nil {
			asked = append(slices.Clip(asked), *doubt)
		}
	}
	f.Handovers = each(asked, func(h physical.Handover) handover {
		if h.To == physical.OffTable {
			return handover{Piece: h.Index}
		}
		return handover{h.Index, new(pointOf(h.To))}
	})
	return f
}

func instruction(m *physical.Machine, s board.Status) string {
	switch {
	case s.State == board.Stopping && s.Fault.MagnetOn:
		return sentence(words.MagnetWarning + "; the board is stopping")
	case s.State == board.Stopping:
		return "The board is stopping. Keep your hands clear until it says what it needs."
	}
	return sentence(words.Page(m).Fault(s.Fault))
}

func remedies(s board.Status) []string {
	switch kind := s.Fault.Kind; {
	case !s.Fault.Stands(), s.State == board.Stopping, kind == board.Closed:
		return []string{}
	case kind == board.Mismatch && !s.Fault.SetUp && !s.Fault.Halted && !s.Fault.HeadLost && s.Fault.Look == nil: // it ends by itself
		return []string{}
	case kind == board.UnknownLayout:
		return []string{"assume"}
	case kind == board.Crashed, kind == board.Unfinished, kind == board.Unwatched:
		return []string{"resume", "assume"}
	}
	return []string{"resume"}
}

// noteState is what a person should know, though it does not stop the board.
type noteState struct {
	Notes    []string `json:"notes"`    // of the pieces: the tasks, and the remarks that concern them
	Tasks    []string `json:"tasks"`    // until they are dismissed
	Problems []string `json:"problems"` // until they end
	Remarks  []string `json:"remarks"`
}

func describeNotes(m *physical.Machine, s game.Status, portNote string) noteState {
	putAway, standIns := each(s.Board.PutAway, words.Page(m).PutAway), each(s.Board.StandIns, words.StandIn)
	return noteState{
		Notes:    append([]string{}, slices.Concat(putAway, nonEmpty(s.Board.Stuck), standIns)...),
		Tasks:    each(putAway, sentence),
		Problems: each(nonEmpty(s.Board.Stuck, s.Unsaved, s.Engine), sentence),
		Remarks:  append(each(append(standIns, nonEmpty(portNote)...), sentence), reminders(s)...),
	}
}

// reminders is news that would be gone before it was read.
func reminders(s game.Status) (texts []string) {
	if s.LastResult.Over() {
		texts = append(texts, "Last game: "+words.Result(s.LastResult)+".")
	}
	if s.Refused != nil && s.Hand.Illegal == nil {
		texts = append(texts, words.Refused(*s.Refused)+".")
	}
	return texts
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return words.Capital(strings.TrimSuffix(quoteCommands(text), ".")) + "."
}

var markedCommand = regexp.MustCompile("`(lodestone [^`]*)`")

// quoteCommands is for text that was written for a terminal, as a plugin's advice is, where no button does the same.
func quoteCommands(text string) string { return markedCommand.ReplaceAllString(text, "“$1”") }
