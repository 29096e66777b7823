package remote

// The game in hand is the server's move list, and our move while that is on its way. Every snapshot of the match is
// compared with it, so a reply, a takeback, a refused move, a move made on a phone and a restart are all one case.

import (
	"cmp"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/follow"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// Seat is how a person plays a game on Lichess.
type Seat struct {
	Player player.Kind // Hand or Page; Open is by hand if the board has sensors
	Turned bool
}

// PlayOnline gives the board to a match that has been heard, even if the gantry has stopped. Unless it fails, the
// manager closes the match.
func (c *Claim) PlayOnline(match *online.Match, address string, seat Seat) error {
	key := c.keyOf(address)
	return c.do(func(t *game.Table) error {
		s, _ := match.Snapshot()
		switch {
		case c.games.Context().Err() != nil:
			return c.games.Context().Err()
		case Playing(&t.Game):
			return ErrOnline
		case s.Game == nil:
			return online.ErrNotConnected
		}
		if seat.Player == player.Open && t.Config.Sensors.Present() {
			seat.Player = player.Hand
		}
		t.Replace(s.Game, setup(Online{Mode: Played, ID: s.ID, Account: s.Account, Address: address, Colour: s.Colour}, seat.Turned))
		g := &t.Game
		g.Players[s.Colour] = cmp.Or(seat.Player, player.Page)
		key.Began = s.Created
		g.Names, g.Key = [2]string{s.Players[0].Name, s.Players[1].Name}, key
		c.attach(t, match)
		describeMatch(t, s)
		t.Save()
		t.Show()
		return nil
	})
}

// keyOf returns the key under which a game was kept when it last had the board, if it was.
func (m *Mode) keyOf(address string) archive.Key {
	const maxSearched = 200
	kept, _ := m.games.Archive().List(maxSearched) // a game that cannot be read is kept afresh
	for _, entry := range kept {
		if entry.Tags["Site"] == address {
			return entry.Key()
		}
	}
	return archive.Key{}
}

// Rejoin gives the game in hand a new match, after a restart or a new sign-in. If none can be opened, the game says why.
func (m *Mode) Rejoin(open func(Online) (*online.Match, error)) {
	m.games.Update(func(t *game.Table) {
		if !Playing(&t.Game) || m.games.Context().Err() != nil {
			return
		}
		match, err := open(Of(&t.Game))
		if m.attach(t, match); err != nil {
			setLink(t, api.Link{State: api.SignedOut, Err: err})
		} else {
			setLink(t, api.Link{State: api.Connecting})
		}
	})
}

// attach bans the engines even with no match, since the game goes on.
func (m *Mode) attach(t *game.Table, match *online.Match) {
	m.detach()
	m.banEngines(t)
	if m.match = match; match != nil {
		m.follow(match.Close, m.takeSnapshot)
	}
}

func (m *Mode) banEngines(t *game.Table) {
	if m.liftBan != nil {
		return
	}
	var err error
	if m.liftBan, err = engine.Ban(t.Home); err != nil {
		t.Log.Error("the engines of other processes cannot be stopped", "error", err)
	}
	t.StopEngine()
}

// takeSnapshot brings the game into line with the match.
func (m *Mode) takeSnapshot(t *game.Table) <-chan struct{} {
	g, match := &t.Game, m.match
	s, changed := match.Snapshot()
	if s.Game == nil {
		setLink(t, s.Link)
		return changed
	}
	var refusal error
	if !m.heard {
		m.heard = true
		t.Board.TakeUp()
		if Of(g).Unsent { // it was made before this match was open
			refusal = match.Play(g.Moves)
			s, changed = match.Snapshot()
		}
	}
	m.adopt(t, s, refusal)
	return changed
}

// adopt takes a snapshot for the truth. Refusal is why the match would not take our last move, if it would not.
func (m *Mode) adopt(t *game.Table, s online.Snapshot, refusal error) {
	g := &t.Game
	was, unsent, truth := g.Moves, Of(g).Unsent, cmp.Or(s.Pending, s.Game)
	if unsent && !truth.Extends(was) {
		now := Of(g)
		now.Dropped = fmt.Sprintf("your move %v was not played: %v", was.Last(), cmp.Or(refusal, s.Dropped, online.ErrOvertaken))
		now.Unsent, now.Delayed = false, ""
		setOnline(t, now)
	}
	describeMatch(t, s)
	switch {
	case !game.SameMoves(was, truth):
		t.SetMoves(truth, false)
		showSince(t, was)
	case unsent != Of(g).Unsent:
		t.Save()
	}
	if s.Over() {
		m.endOnline(t, onlineResult(s.Outcome, s.Game))
	}
}

// showSince has the board, and those who follow the game, catch up with it.
func showSince(t *game.Table, was *rules.Game) {
	moves := t.Game.Moves
	shared := game.SharedPlies(moves, was)
	if shared < was.Ply() {
		t.Publish(game.Event{Kind: game.TookBack, Step: moves.At(shared)})
	}
	steps := moves.Since(shared)
	status := t.BoardStatus()
	oneByOne := moves.Extends(was) && status.Jobs+len(steps) <= follow.MaxPliesPlayed
	for _, step := range steps {
		if oneByOne {
			t.Board.Add(t.MoveJob(step, nil, false))
		}
		t.Publish(game.Event{Kind: game.Moved, Step: step})
	}
	if !oneByOne {
		t.Show()
	}
}

// describeMatch copies all but the moves and the result.
func describeMatch(t *game.Table, s online.Snapshot) {
	now := Of(&t.Game)
	now.Rated, now.Ratings = s.Terms.Rated, [2]int{s.Players[0].Rating, s.Players[1].Rating}
	now.Link, now.Problem, now.Unsent, now.Delayed = s.Link.State, textOf(s.Link.Err), s.Pending != nil, textOf(s.Delayed)
	now.Draw, now.Takeback, now.FirstMoveBy, now.ClaimAt = s.Draw, s.Takeback, time.Time{}, s.ClaimAt
	now.Chat, now.ChatCount = s.Chat, s.ChatCount
	if s.OurTurn() {
		now.FirstMoveBy = s.FirstMoveBy
	}
	setOnline(t, now)

	t.Game.Clock = game.Clock{}
	if s.Terms.RealTime() {
		t.Game.Clock = clockOf(s.Clock, game.TimeControl{Base: s.Terms.Time, Increment: s.Terms.Increment})
	}
}

// clockOf runs as the server's does, and so for our side until it has our move.
func clockOf(server online.Clock, control game.TimeControl) game.Clock {
	control.Base = max(control.Base, time.Nanosecond) // a game may start with only its increment, and is timed all the same
	clock, now := game.Clock{TimeControl: control}, time.Now()
	clock.Left = [2]time.Duration{server.Remaining(physical.White, now), server.Remaining(physical.Black, now)}
	if server.Running {
		clock.Start(server.Turn)
	}
	return clock
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func onlineResult(outcome api.Outcome, moves *rules.Game) game.Result {
	reasons := map[api.Status]game.Reason{
		api.Resigned: game.Resignation, api.OutOfTime: game.FlagFall, api.Drawn: game.Agreement, api.Left: Abandonment, api.NoStart: Abandonment,
	}
	byMoves := outcome.Status == api.Mate || outcome.Status == api.Stalemate || outcome.Status == api.Drawn
	switch shown := game.ResultOf(moves); {
	case outcome.Result == game.NoScore:
		return game.Result{Score: game.NoScore, Reason: Aborted}
	case byMoves && shown.Score == outcome.Result:
		return shown
	}
	return game.Result{Score: outcome.Result, Reason: cmp.Or(reasons[outcome.Status], Ruling)}
}
