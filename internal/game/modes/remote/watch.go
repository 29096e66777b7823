package remote

import (
	"cmp"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/watch"
)

// replayTime is how long a new stream is given to repeat a game from its start, before the gantry acts on it.
const replayTime = 300 * time.Millisecond

// watching is a watched stream, and the choice among its games.
type watching struct {
	*watch.Watcher
	player  string    // part of a name in the game that is wanted; empty for the first game
	readyAt time.Time // when the stream will have caught up; zero while it is not connected
}

// WatchOnline gives the board to the game of a watcher that has seen one: the first, or the first with a player's name.
// Unless it fails, the manager closes the watcher.
func (c *Claim) WatchOnline(watcher *watch.Watcher, playerName string, turned bool) error {
	w := &watching{Watcher: watcher, player: playerName}
	return c.do(func(t *game.Table) error {
		if err := cmp.Or(c.games.Context().Err(), t.MayBegin()); err != nil {
			return err
		}
		t.Replace(rules.NewGame(t.Game.Moves.Position()), setup(Online{Mode: Watched}, turned))
		c.detach()
		c.watching = w
		t.Save()
		c.follow(w.Close, func(*game.Table) <-chan struct{} {
			_, changed := w.Snapshot() // and Tick runs, as at any change
			return changed
		})
		return nil
	})
}

// Tick takes a watched game's latest position whenever the gantry is free, and so skips those that came meanwhile.
func (m *Mode) Tick(t *game.Table, status board.Status) (again time.Time) {
	w, g := m.watching, &t.Game
	if w == nil {
		return again
	}
	s, _ := w.Snapshot()
	if Of(g).Link != s.Link.State {
		setLink(t, s.Link)
	}
	if s.Link.State != api.Connected && !s.Link.Ended() {
		w.readyAt = time.Time{}
		return again
	}
	if w.readyAt.IsZero() {
		w.readyAt = time.Now().Add(replayTime)
	}
	if time.Now().Before(w.readyAt) {
		return w.readyAt
	}
	seen, ok := s.Find(w.player)
	switch {
	case !ok, status.Jobs > 0:
	case seen.ID != Of(g).ID || !game.SameMoves(seen.Game, g.Moves):
		showWatched(t, seen)
	case s.Link.Ended(), seen.Finished:
		m.endOnline(t, game.ReportedResult(seen.Result, g.Moves))
	}
	return again
}

func showWatched(t *game.Table, seen watch.Board) {
	g := &t.Game
	was, moves := g.Moves, seen.Game
	o := Of(g)
	o.ID, o.Ratings = seen.ID, [2]int{seen.Players[0].Rating, seen.Players[1].Rating}
	g.State, g.Names = o, [2]string{seen.Players[0].Name, seen.Players[1].Name}
	t.SetMoves(moves, false)
	if moves.Follows(was) {
		t.Carry(moves, nil, false)
	} else {
		t.Show()
		t.Publish(game.Event{Kind: game.Skipped, Step: moves})
	}
	if g.Clock = (game.Clock{}); seen.Clock.Timed {
		g.Clock = clockOf(seen.Clock, game.TimeControl{})
	}
}
