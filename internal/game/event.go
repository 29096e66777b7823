package game

import (
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// EventKind is the type of an Event. A mode may have kinds of its own.
type EventKind string

// The kinds of event, and the fields that each sets.
const (
	Began        EventKind = "began"    // a game, which stands at Step
	Moved        EventKind = "move"     // the last move of Step has been decided
	TookBack     EventKind = "takeback" // the game is back at Step
	Skipped      EventKind = "skipped"  // it has jumped to Step
	Rejected     EventKind = "rejected" // Err has why a text that was entered is no legal move
	Felt         EventKind = "felt"     // Hand has something that the person should know, such as an illegal move
	Gestured     EventKind = "gesture"  // News is a Choose, a Help or a Yes
	LevelSet     EventKind = "level"    // Level has changed
	TimeShort    EventKind = "time"     // Side's clock has come down to a minute, or to ten seconds
	Ended        EventKind = "result"   // with Result
	Replaced     EventKind = "replaced" // by another game; Err has why, if no client asked for that
	BoardDid     EventKind = "board"    // Board has what it did about the last position of Step
	Stopped      EventKind = "fault"    // Fault has why
	Unsaved      EventKind = "unsaved"  // Err has why the game cannot be saved
	EngineFailed EventKind = "engine"   // Err has what went wrong
	Refused      EventKind = "refused"  // Err has why the board does not follow the client
)

// Event is something that has happened. Game, Level and Left are set in all that are published.
type Event struct {
	Kind  EventKind
	Game  int // its Number
	Level int
	Left  [2]time.Duration // on each side's clock

	Step   *rules.Game
	Side   physical.Colour
	Board  board.Event
	Fault  board.Fault
	Result Result
	Hand   Hand
	Err    error
	News   any // of a mode's own kind. A fmt.Stringer is printed by the commands

	client *Session // that asked for the job which it concerns
}

// Publish tells of something that has happened in the game in hand.
func (t *Table) Publish(e Event) {
	e.Game = t.Game.Number
	t.deliver(e)
	t.wake()
}

func (t *Table) deliver(e Event) {
	e.Level, e.Left = t.Game.Level, t.Game.Clock.Left
	for s := range t.sessions {
		if s.attends == e.Game && e.Kind != Gestured || s == e.client || s.Wants != nil && s.Wants(e) {
			s.Tell(e)
		}
	}
}

// publishResult tells of each ending once, after the move that brought it about.
func (t *Table) publishResult() {
	result, told := t.Game.Result, t.toldResult
	if t.toldResult = result; result.Over() && result != told {
		t.archive.Flush() // so that whoever hears of the end finds the game kept
		t.Publish(Event{Kind: Ended, Result: result})
	}
}

// faultNews is what makes a fault worth telling again.
type faultNews struct {
	number             int
	magnetOn, stopping bool
}

// publishBoardNews tells of what the board has done, and tells every session of each fault once.
func (t *Table) publishBoardNews(status board.Status) {
	for _, done := range t.Board.TakeEvents() {
		t.Log.Info(string(done.Kind), "drags", done.Drags, "seconds", done.Seconds, "error", done.Err)
		if e, tagged := done.Tag.(Event); tagged {
			e.Kind, e.Board = BoardDid, done
			t.deliver(e)
		}
	}
	fault := status.Fault
	news := faultNews{fault.Number, fault.MagnetOn, status.State == board.Stopping}
	if !fault.Stands() || fault.Kind == board.Closed || news.stopping && !news.magnetOn {
		return
	}
	for s := range t.sessions {
		// Unfinished work is no news to a client that is about to end it.
		if s.toldFault != news && (fault.Kind != board.Unfinished || s.HasGame || s.subscriber) {
			s.toldFault = news
			s.Tell(Event{Kind: Stopped, Fault: fault})
		}
	}
}
