package game

import (
	"context"
	"errors"

	"lodestone/internal/board"
	"lodestone/pathing"
	"lodestone/physical"
)

// ErrTaken says that a client's game is no longer the board's.
var ErrTaken = errors.New("another client has taken the board")

// maxEvents bounds what is kept for a client that does not read. The oldest are dropped.
const maxEvents = 4096

// Session is one client's queue of events: those of the game that it attends, and all faults.
type Session struct {
	Games   *Manager
	planner pathing.Planner
	told    chan struct{}

	// The rest is under the manager's lock.
	Wants         func(Event) bool // further events; it may be nil
	HasGame       bool             // the client has sent a game of its own
	subscriber    bool
	attends       int // a game's number, or 0
	events        []Event
	toldFault     faultNews
	toldUnsaved   bool
	engineProblem string
}

// Join adds a client, whose jobs are planned by a planner of that name. The caller must call Leave.
func (m *Manager) Join(planner string) (*Session, error) {
	p, err := pathing.NewPlanner(planner, m.Board().Machine())
	if err != nil {
		return nil, err
	}
	return m.add(&Session{planner: p}), nil
}

// Subscribe returns a session that hears every event of every game. The caller must call Leave.
func (m *Manager) Subscribe() *Session {
	return m.add(&Session{subscriber: true, Wants: func(Event) bool { return true }})
}

func (m *Manager) add(s *Session) *Session {
	s.Games, s.told = m, make(chan struct{}, 1)
	m.Update(func(t *Table) { t.sessions[s] = struct{}{} })
	return s
}

// Leave ends the session. What it asked for is still carried out.
func (s *Session) Leave() { s.Games.Update(func(t *Table) { delete(t.sessions, s) }) }

// Told receives a value whenever Events has something new.
func (s *Session) Told() <-chan struct{} { return s.told }

// Events removes and returns what the client has yet to be told, all that the board has done so far included.
func (s *Session) Events() (events []Event) {
	s.Games.View(func(t *Table) {
		t.publishBoardNews(t.BoardStatus())
		events, s.events = s.events, nil
	})
	return events
}

// Tell gives an event to this client alone. It needs the lock.
func (s *Session) Tell(e Event) {
	s.events = append(s.events[max(0, len(s.events)-maxEvents+1):], e)
	select {
	case s.told <- struct{}{}:
	default:
	}
}

// Attend has the client told of what happens from now on in the game in hand.
func (s *Session) Attend() { s.Games.Update(func(t *Table) { t.Admit(s) }) }

// Admit is Session.Attend for a caller that has the lock.
func (t *Table) Admit(s *Session) {
	if s.attends = t.Game.Number; t.Game.Result.Over() {
		s.Tell(Event{Kind: Ended, Result: t.Game.Result})
	}
}

// Attends returns the number of the game that the client last started or attended, or 0. It needs the lock.
func (s *Session) Attends() int { return s.attends }

// ReportEngine says why the client's chosen engine is not the one playing, or nothing if it is.
func (s *Session) ReportEngine(problem string) {
	s.Games.Update(func(*Table) { s.engineProblem = problem })
}

// Plan returns the drags between two placements, starting from the board's own layout where it shows the first.
func (s *Session) Plan(ctx context.Context, from, to physical.Placement) (physical.Plan, error) {
	b := s.Games.Board()
	b.Steady(ctx)
	status, _ := b.Status()
	return board.PlanBetween(b.Machine(), s.planner, status.Layout, from, to)
}
