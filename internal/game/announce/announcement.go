// Package announce tells people what happens on the board, so that they need no screen.
//
//	events and status -> narrator -> a backlog for each listener -> the voice, the owner's program, the page
//
// The narrator chooses what to say, and has no clock, lock or I/O. News (news.go) is said once. A demand (demand.go) is
// something that a person must do, and is repeated until they have. The Announcer runs the narrator, and each listener
// on a goroutine of its own, so that none can hold up the game or another.
//
// A mode or a feature is announced by publishing a game.Speaker.
package announce

import (
	"time"

	"lodestone/internal/game"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// Kind is the type of an Announcement. A mode's own events keep their kinds.
type Kind string

// The kinds of announcement.
const (
	Magnet   Kind = "magnet" // it may be on
	Ask      Kind = "ask"    // a person must do something
	Done     Kind = "done"   // the last Magnet or repeated Ask no longer holds
	Began    Kind = "game"
	Turn     Kind = "turn"  // the pieces are ready, after anything but a move
	Ready    Kind = "ready" // the board has come to rest for a person. It is not spoken
	Move     Kind = "move"
	Check    Kind = "check"
	Takeback Kind = "takeback"
	Illegal  Kind = "illegal"
	Result   Kind = "result"
	Level    Kind = "level"
	Time     Kind = "time"
	Offer    Kind = "offer" // by an opponent online
	Note     Kind = "note"
	Problem  Kind = "problem" // that does not stop the board
)

// Announcement is one thing that is said. Its text names the game's squares, and its fields the board's own, which
// differ when the pieces are turned round.
type Announcement struct {
	Kind    Kind              `json:"kind"`
	Text    string            `json:"text"`
	Squares []string          `json:"squares"`
	Wants   map[string]string `json:"wants,omitempty"` // what each square or "slot N" must hold: a FEN letter, or "" for nothing

	Number int  `json:"-"` // rises with each
	Echo   bool `json:"-"` // what came before it has said as much

	staleAt time.Time // of news
	demand  int       // the serial number of the demand that it words, or 0 for news
}

// How long news is worth hearing.
const (
	freshTime   = 10 * time.Second
	lastingTime = time.Minute // of what no later announcement repeats
)

func (k Kind) lifetime() time.Duration {
	switch k {
	case Move, Check, Turn, Ready, Takeback, Time, Done:
		return freshTime
	}
	return lastingTime
}

// spokenAt reports whether a voice says it, at an amount.
func (a Announcement) spokenAt(amount config.Amount) bool {
	if amount == config.SpeakAlerts {
		return a.Kind != Move && a.Kind != Turn && a.Kind != Ready
	}
	return amount == config.SpeakAll && !a.Echo
}

// about makes an announcement that concerns some of a game's squares.
func about(g *game.Game, kind Kind, text string, squares ...physical.Square) Announcement {
	a := Announcement{Kind: kind, Text: text, Squares: []string{}}
	for _, square := range squares {
		a.Squares = append(a.Squares, g.Square(square).String())
	}
	return a
}
