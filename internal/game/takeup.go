package game

import (
	"fmt"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game/archive"
	"lodestone/internal/game/player"
)

// TakeUp gives the board to an unfinished kept game, with its players, level and clocks. The clock waits for a move.
func (m *Manager) TakeUp(number int, client *Session) error {
	return m.Do(func(t *Table) error { return t.TakeUp(number, client) })
}

// TakeUp is the Manager's.
func (t *Table) TakeUp(number int, client *Session) error {
	if err := t.MayBegin(); err != nil {
		return err
	}
	t.finishKeeping()
	moves, setup, err := t.reopen(number)
	if err != nil {
		return err
	}
	return t.Begin(moves, setup, client)
}

// reopen returns how to go on with a kept game.
func (t *Table) reopen(number int) (*rules.Game, Setup, error) {
	r, tags, err := t.archive.Archive.Reopen(number)
	switch {
	case err != nil:
		return nil, Setup{}, err
	case r.Result != NoScore, ResultOf(r.Moves).Over():
		return nil, Setup{}, fmt.Errorf("the kept game %d is over", number)
	case strings.HasPrefix(tags["Site"], "http"): // where it may go on, and no engine may help
		return nil, Setup{}, fmt.Errorf("the kept game %d can only go on at %.80s", number, tags["Site"])
	case tags["Site"] != site: // somebody copied it in, with tags that would be lost
		r.Key = archive.Key{Began: time.Now()}
	}
	setup, left := resumption(r, tags)
	setup.Turned, setup.Adaptive = t.Game.Turned, tags[adaptiveTag] != ""
	setup.adjust = func(g *Game) {
		g.Key, g.Kept, g.notes, g.program = r.Key, r.Moves, r.Notes, tags["Engine"]
		if g.Clock.Held = g.Clock.IsSet(); min(left[0], left[1]) > 0 {
			g.Clock.Left = left
		}
	}
	if err := setup.Check(); err != nil {
		return nil, Setup{}, fmt.Errorf("the kept game %d cannot be taken up: %w", number, err)
	}
	return r.Moves, setup, nil
}

// resumption reads how a kept game was being played. Without resumeTag its names tell, and its clocks are not known.
func resumption(r archive.Record, tags map[string]string) (s Setup, left [2]time.Duration) {
	base, increment, _ := strings.Cut(tags["TimeControl"], "+")
	s.Clock.Base, _ = time.ParseDuration(base + "s") // none is 0
	s.Clock.Increment, _ = time.ParseDuration(increment + "s")
	var leftMS [2]int64
	if _, err := fmt.Sscanf(tags[resumeTag], resumeForm, &s.Players[0], &s.Players[1], &s.Level, &leftMS[0], &leftMS[1]); err == nil {
		if s.Names = [2]string{tags[seatTags[0]], tags[seatTags[1]]}; s.Players == Both(openSeat) {
			s.Players = Both(player.Open)
		}
		return s, fromMS(leftMS)
	}
	s.Players = Both(player.Page)
	for side, name := range r.Names {
		if _, err := fmt.Sscanf(name, "Lodestone level %d", &s.Level); err == nil || name == site {
			s.Players[side] = player.Engine
		} else if name != someone && name != nobodyKnown && checkName(name) == nil {
			s.Names[side] = name
		}
	}
	return s, left
}
