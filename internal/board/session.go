package board

import (
	"context"
	"errors"
	"fmt"

	"lodestone/internal/rules"
	"lodestone/pathing"
	"lodestone/physical"
)

// mostNotices bounds what is kept for a client that does not read. The oldest are dropped.
const mostNotices = 4096

// Session is one client's place at the board. Only Wait and Plan block.
type Session struct {
	owner   *Owner
	planner pathing.Planner
	noticed chan struct{}

	// The rest is under the owner's lock.
	notices   []string
	toldFault string
	handMoves bool
	visitor   bool
	hand      *physical.Colour // the side that the person plays, once known
	seat
}

// Join adds a client.
func (o *Owner) Join(planner string) (*Session, error) {
	p, err := pathing.NewPlanner(planner, o.machine)
	if err != nil {
		return nil, err
	}
	s := &Session{owner: o, planner: p, noticed: make(chan struct{}, 1)}
	o.update(func() { o.sessions[s] = struct{}{} })
	return s, nil
}

// Visit adds a client that gives way to any other, and does not count as a player.
func (o *Owner) Visit(planner string) (*Session, error) {
	s, err := o.Join(planner)
	if err == nil {
		o.update(func() { s.visitor = true })
	}
	return s, err
}

// Leave ends the session. What it asked for is still carried out.
func (s *Session) Leave() { s.owner.update(func() { delete(s.owner.sessions, s) }) }

// SetHandMoves says whether the client's opponent moves their own pieces.
func (s *Session) SetHandMoves(on bool) { s.owner.update(func() { s.handMoves = on }) }

// NewGame says that the next position is of another game. It moves nothing.
func (s *Session) NewGame() { s.owner.update(func() { s.fresh = true }) }

// Follow asks for a game's last position, as a GUI does.
func (s *Session) Follow(game *rules.Game) {
	s.owner.update(func() {
		s.owner.follow(s, game)
		s.tellFault()
	})
}

// Take is like Follow, but takes the board from any other game.
func (s *Session) Take(game *rules.Game) {
	s.owner.update(func() {
		s.last = game
		if s.owner.game != nil && game.Extends(s.owner.game) {
			s.owner.extend(s, game)
		} else {
			s.owner.begin(s, game, false)
		}
	})
}

// Rehearse takes the empty head to some points, and then the pieces through some placements, outside any game.
func (s *Session) Rehearse(visits []physical.Point, placements ...physical.Placement) {
	s.owner.update(func() {
		for _, want := range placements {
			s.owner.push(s, &job{want: want, visits: visits})
			visits = nil
		}
	})
}

// Think says that the client's engine is choosing a move to play in a position.
func (s *Session) Think(position rules.Position) {
	s.owner.update(func() {
		s.owner.think(s)
		s.hand = new(position.Turn().Other())
	})
}

// Wait blocks until the board is at rest in the wanted position, or says why it cannot get there.
func (s *Session) Wait(ctx context.Context) (err error) {
	o := s.owner
	if cancelled := o.await(ctx, func() bool {
		if s.benched {
			err = errBenched
		} else if err = o.fault(); err == nil {
			err = o.stuck
			return o.atRest()
		}
		return !errors.Is(err, errStopping)
	}); cancelled != nil {
		return cancelled
	}
	return err
}

// Plan returns the drags between two placements, starting from the board's own layout where it shows the first.
func (s *Session) Plan(ctx context.Context, from, to physical.Placement) (physical.Plan, error) {
	return PlanBetween(s.owner.machine, s.planner, s.owner.SteadyStatus(ctx).Layout, from, to)
}

// PlanBetween returns the drags between two placements, with the stored pieces as near to a layout's as may be.
func PlanBetween(m *physical.Machine, planner pathing.Planner, near physical.Layout, from, to physical.Placement) (physical.Plan, error) {
	layout, _, err := pathing.Arrange(m, near, from)
	if err != nil {
		return physical.Plan{}, err
	}
	return planner.Plan(layout, to)
}

// Noticed receives a value whenever Notices has something new.
func (s *Session) Noticed() <-chan struct{} { return s.noticed }

// Notices removes and returns what the client has yet to be told. A fault starts with "error: ".
func (s *Session) Notices() []string {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	notices := s.notices
	s.notices = nil
	return notices
}

func (s *Session) tell(notice string) {
	s.notices = append(s.notices[max(0, len(s.notices)-mostNotices+1):], notice)
	select {
	case s.noticed <- struct{}{}:
	default:
	}
}

// tellFault tells the client of the present fault, once.
func (s *Session) tellFault() {
	if err := s.owner.fault(); err == nil {
		s.toldFault = ""
	} else if err.Error() != s.toldFault {
		s.toldFault = err.Error()
		s.tell("error: " + s.toldFault)
	}
}

// announce tells the players of the game that a job is part of.
func (o *Owner) announce(j *job, format string, args ...any) {
	notice := fmt.Sprintf(format, args...)
	o.log.Info(notice)
	for s := range o.sessions {
		if s == j.client || s.epoch == j.epoch && s.last != nil && !s.benched {
			s.tell(notice)
		}
	}
}
