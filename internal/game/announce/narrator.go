package announce

import (
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/board/sense"
	"lodestone/internal/game"
	"lodestone/physical"
)

const (
	firstRepeatTime  = 20 * time.Second // which doubles each time
	magnetRepeatTime = time.Minute      // the longest that a magnet goes unmentioned
	guideTime        = 6 * time.Hour    // so that it is said once in an evening
	progressTime     = 2 * time.Second  // with no hand at work, before what is left of an instruction is said
)

// narrator is what has been said so far.
type narrator struct {
	machine *physical.Machine

	count    int    // of announcements
	demands  int    // the serial number of the demand that stands; it rises at every change
	demand   demand // that stands, if any
	told     string // the words in which it was last said, if it has been
	toldAt   time.Time
	due      time.Time     // when it is said next
	gap      time.Duration // after that
	reading  sense.Reading // the last that was felt
	question demand        // a mode's own, for as long as stands holds
	stands   func(game.Status) bool
	restedAt time.Time // the board's, when it was last said to be ready
	guideDue time.Time // before which it is not said again how to begin
	owesTurn bool      // whose turn it is must be said, once the pieces are ready
}

// step returns the next state, and what to say now. It must be called at every change, and at the next state's due time.
func (n narrator) step(now time.Time, s game.Status, events []game.Event) (narrator, []Announcement) {
	var news []Announcement
	for _, e := range events {
		if speech := speechOf(e); speech.Stands != nil {
			n.question, n.stands = demand{Announcement: about(&s.Game, Ask, forEar(speech.Text), speech.Squares...), subject: speech.Text}, speech.Stands
			continue
		}
		news = append(news, newsOf(n.machine, s, e)...)
		n.owesTurn = n.owesTurn || e.Kind == game.Began || e.Kind == game.TookBack
	}
	if n.stands != nil && !n.stands(s) {
		n.question, n.stands = demand{}, nil
	}

	n, ended := n.follow(now, s)
	said := slices.Concat(ended, news)
	if n.demand.stands() && !now.Before(n.due) {
		a := n.demand.Announcement
		if a.demand = n.demands; a.Kind == Magnet {
			said, n.gap = slices.Insert(said, 0, a), min(n.gap, magnetRepeatTime)
		} else {
			said = append(said, a)
		}
		n.told, n.toldAt, n.due, n.gap = a.Text, now, now.Add(n.gap), 2*n.gap
	}
	ready := !n.demand.stands() && game.Shown(s.Board)
	if n.owesTurn && ready {
		n.owesTurn = false
		if !slices.ContainsFunc(said, func(a Announcement) bool { return a.Kind == Move }) {
			said = append(said, turn(s)...)
		}
		if how := guide(s); how != nil && !now.Before(n.guideDue) {
			said, n.guideDue = append(said, how...), now.Add(guideTime)
		}
	}
	if ready && !s.Board.RestedAt.Equal(n.restedAt) && (s.Game.ToMove().IsPerson() || s.Game.Result.Over()) {
		said, n.restedAt = append(said, Announcement{Kind: Ready, Text: "Ready.", Squares: []string{}, Echo: true}), s.Board.RestedAt
	}
	for i := range said {
		n.count++
		said[i].Number, said[i].staleAt = n.count, now.Add(said[i].Kind.lifetime())
	}
	return n, said
}

// follow takes up the demand that stands now, and returns what is said of one that has been met.
func (n narrator) follow(now time.Time, s game.Status) (_ narrator, ended []Announcement) {
	was, next := n.demand, demandOf(n.machine, s)
	if !next.stands() {
		next = n.question
	}
	touched := s.Board.Felt != nil && s.Board.Felt.Reading != n.reading
	if touched {
		n.reading = s.Board.Felt.Reading
	}
	if n.demand = next; next.Text != was.Text || next.subject != was.subject {
		n.demands++
	}
	switch {
	case next.subject != was.subject:
		told := n.told != "" && s.Board.Fault.Kind != board.Closed
		if told && was.Kind == Magnet {
			ended = append(ended, about(&s.Game, Done, "The magnet is off now."))
		} else if told && !next.stands() {
			ended = append(ended, about(&s.Game, Done, "Thank you."))
		}
		n.owesTurn = n.owesTurn || told && was.interrupts
		n.told, n.due, n.gap = "", now.Add(next.patience), firstRepeatTime
	case next.Kind == Magnet: // a hand at work is no reason to put this off
	case next.Text != was.Text, touched: // someone is there, and may have missed it
		n.due, n.gap = now.Add(max(next.patience, progressTime)), firstRepeatTime
		if again := n.toldAt.Add(firstRepeatTime); next.Text == n.told && n.due.Before(again) {
			n.due = again
		}
	}
	if !next.stands() {
		n.due = time.Time{}
	}
	return n, ended
}
