package announce

// What a person must do now. It is read from the status and never from events, so that it cannot be stale.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/physical"
)

// demand is an announcement that holds until a person has acted. The zero value is none.
type demand struct {
	Announcement
	subject    string        // stays the same while the words change with the person's progress
	patience   time.Duration // before it is first said
	interrupts bool          // play cannot go on meanwhile
}

func (d demand) stands() bool { return d.subject != "" }

// How long something may last before it is worth a word.
const (
	sensorsPatience = 12 * time.Second // which they may take to start
	confirmPatience = 5 * time.Second  // since most people know that they must
)

const (
	sensorsSilent = "The sensors do not answer. Please check their cable."
	slowed        = "Pieces keep slipping, so the board will move them more slowly."
)

// demandOf returns the most urgent demand. Nobody is asked to reach for a piece while the magnet may be on.
func demandOf(m *physical.Machine, s game.Status) demand {
	p, g, fault, hand := places{m, s}, &s.Game, s.Board.Fault, s.Hand
	switch {
	case fault.MagnetOn:
		return demand{Announcement: about(g, Magnet, "Warning. The magnet may still be on. Cut its power."), subject: "magnet"}
	case fault.Kind == board.Closed:
		return demand{}
	case s.Board.State == board.Stopping: // which is nearly always over before this is said
		return demand{Announcement: about(g, Ask, "The board is stopping. Keep your hands clear."), subject: "stopping", patience: progressTime}
	case fault.Stands():
		return demand{Announcement: p.ask(p.fault(), s.Board.Asks), subject: fmt.Sprint("fault ", fault.Number), interrupts: true}
	case s.Board.Felt == nil:
		return demand{}
	case s.Board.Felt.Problem != "":
		return demand{Announcement: about(g, Ask, sensorsSilent), subject: "sensors", patience: sensorsPatience, interrupts: true}
	case g.Result.Over(): // people may do as they like with the pieces
		return demand{}
	case hand.Illegal != nil && !hand.Illegal.PutBack:
		return demand{Announcement: p.restore(*hand.Illegal), subject: "restore", interrupts: true}
	case hand.Candidates != nil:
		return demand{Announcement: unseenMove(g, hand.Candidates), subject: "unseen"}
	case hand.Confirm:
		move := *hand.Pending
		text := fmt.Sprintf("To play %s, press the button, or hold up both kings.", spokenMove(g.Moves.Position(), move))
		return demand{Announcement: about(g, Ask, text, move.From, move.To), subject: "confirm", patience: confirmPatience}
	}
	return demand{}
}

func unseenMove(g *game.Game, candidates []rules.Move) Announcement {
	from := candidates[0].From
	text := fmt.Sprintf("The %v from %v was not felt to land. If you have moved it, lift it and put it down again.", g.Moves.Position().Placement()[from].Kind(), from)
	return about(g, Ask, text, from)
}

// offerOfOdds follows a request for pieces that may as well stay off.
func (p places) offerOfOdds() string {
	if !p.MayGiveOdds() || !isLocal(&p.Game) {
		return ""
	}
	return "Or begin as it stands, to give odds."
}

// restore asks for the game's position back, after pieces have fallen or made a move that the gantry cannot undo.
func (p places) restore(illegal game.Illegal) Announcement {
	asks, wrong := p.HandAsks(p.Machine), p.Board.Felt.Wrong
	if illegal.Move == nil && len(wrong) > 0 { // the others have been put right since, or only need a lift at the end
		asks = slices.DeleteFunc(asks, func(ask physical.Placed) bool { return !slices.ContainsFunc(wrong, ask.At.Same) })
	}
	return p.ask(join([]string{p.request(nil, asks), p.offerOfOdds()}), asks)
}

// fault says what has happened, what to do, and how to tell the board so.
func (p places) fault() string {
	f := p.Board.Fault
	var parts []string
	if f.Halted {
		parts = append(parts, "The board is halted.")
	}
	if f.SetUp && !f.Halted {
		return "If you have set this position up yourself, " + p.howToResume() + "."
	}
	if parts = append(parts, cause(f)); f.SlowedToMMS > 0 {
		parts = append(parts, slowed)
	}
	if f.Kind == board.UnknownLayout {
		return join(append(parts, "Please set them up for a new game."))
	}
	if f.HeadLost {
		parts = append(parts, "Move the gantry's head to its home corner by hand.")
	}
	clauses, asks := p.faultTasks()
	parts = append(parts, p.request(clauses, asks))

	endsByItself := (f.Kind == board.Mismatch || f.Sensed) && f.Look == nil || f.Kind == board.NoController && len(p.Board.Asks) == 0
	switch {
	case endsByItself && !f.Halted && !f.HeadLost:
	case f.HeadLost || len(clauses)+len(asks) > 0:
		parts = append(parts, "Then "+p.howToResume()+".")
	default:
		parts = append(parts, "To carry on, "+p.howToResume()+".")
	}
	return cmp.Or(join(append(parts, p.offerOfOdds())), "The board is waiting for the pieces to stand as the page shows them.")
}

func (p places) howToResume() string {
	switch {
	case p.Board.Felt == nil:
		return "press Resume on the page"
	case p.Board.Fault.Halted:
		return "press the button, or Resume on the page"
	}
	return "press the button, or hold up both kings"
}

func cause(f board.Fault) string {
	switch {
	case f.Kind == board.Mismatch && f.Cause != "":
		return sensorsSilent
	case f.Kind == board.Mismatch && f.Doubt != nil && f.Found == nil:
		return "A piece has slipped."
	}
	return map[board.FaultKind]string{
		board.BackendFailed: "The gantry has stopped with a fault.",
		board.NoController:  "The gantry does not answer. Please check its power and its cable.",
		board.Crashed:       "The board was cut off while it was moving.",
		board.Unfinished:    "The board has a move to finish.",
		board.JournalFailed: "The board cannot write to its disk, which may be full.",
		board.UnknownLayout: "The board does not know where the pieces are.",
		board.Unwatched:     "The pieces must stand where the board left them.",
	}[f.Kind]
}

// faultTasks returns a clause for each piece that is to be carried from somewhere, and the asks that those leave unsaid.
func (p places) faultTasks() (clauses []string, asks []physical.Placed) {
	f := p.Board.Fault
	var covered []physical.Point
	if d := f.Doubt; d != nil && f.Found == nil {
		piece := fmt.Sprintf("the %s that was moving from %s", d.Piece.Name(), p.name(d.From))
		switch {
		case d.To == physical.OffTable:
			clauses = append(clauses, "take "+piece+" off the table")
		case f.OffCentre:
			clauses = append(clauses, fmt.Sprintf("lift the %s on %s, and put it down in the middle", d.Piece.Name(), p.name(d.To)))
		case d.To.Same(d.From):
			clauses = append(clauses, fmt.Sprintf("put the %s back on %s", d.Piece.Name(), p.name(d.To)))
		default:
			clauses = append(clauses, "put "+piece+" on "+p.name(d.To))
		}
		covered = append(covered, d.From, d.To)
	}
	for _, h := range f.Handovers {
		if h.From != physical.OffTable {
			clauses, covered = append(clauses, p.handover(h)), append(covered, h.From, h.To)
		}
	}
	if path := f.Look; path != nil {
		clauses = append(clauses, fmt.Sprintf("take away any piece that was dragged from %s towards %s", p.name(path[0]), p.name(path[len(path)-1])))
		covered = append(covered, path...)
	}
	return clauses, slices.DeleteFunc(slices.Clone(p.Board.Asks), func(ask physical.Placed) bool {
		_, isPlace := p.PlaceUnder(ask.At)
		return !isPlace || slices.ContainsFunc(covered, ask.At.Same)
	})
}

func join(sentences []string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}
