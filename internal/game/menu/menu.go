// Package menu gives gestures their meaning: what the white queen chooses on each square (items.go), what a request for
// help gets, and which question a yes answers (yes.go). It is a subscriber to the game's events.
package menu

import (
	"context"
	"errors"
	"sync"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/words"
)

// The kinds of its events.
const (
	Said    game.EventKind = "menu"  // the answer to a gesture
	Offered game.EventKind = "offer" // a challenge on Lichess
)

// againTime is how long a person has to repeat a gesture that cannot be undone.
const againTime = 20 * time.Second

type reply string

func (r reply) String() string      { return string(r) }
func (r reply) Speech() game.Speech { return game.Speech{Text: string(r)} }

type menu struct {
	games  *game.Manager
	bridge *lichess.Bridge

	mu      sync.Mutex
	asked   question // that awaits the same gesture again
	askedAt time.Time
}

// question is one that is asked in one position of one game.
type question struct {
	purpose   string
	about     any // which challenge or fault it concerns, if any
	game, ply int
}

// Serve answers gestures, and tells of challenges, until the games are closed.
func Serve(games *game.Manager, bridge *lichess.Bridge) {
	m, session := &menu{games: games, bridge: bridge}, games.Subscribe()
	games.Go(func(ctx context.Context) {
		defer session.Leave()
		for told := ""; ctx.Err() == nil; {
			account, accountChanged := bridge.Status()
			told = m.tellOfChallenge(account, told)
			select {
			case <-ctx.Done():
			case <-accountChanged:
			case <-session.Told():
			}
			for _, e := range session.Events() {
				if e.Kind == game.Gestured {
					games.Go(func(ctx context.Context) { m.answer(ctx, e) })
				}
			}
		}
	})
}

func (m *menu) answer(ctx context.Context, e game.Event) {
	var err error
	switch gesture := e.News.(type) {
	case game.Choose:
		err = m.choose(ctx, gesture.Square)
	case game.Help:
		err = m.help(ctx)
	case game.Yes:
		err = m.yes(ctx, gesture, e.Fault)
	}
	if _, stopped := errors.AsType[board.Fault](err); err != nil && !stopped && ctx.Err() == nil { // a fault speaks for itself
		m.say(Said, words.Capital(err.Error())+".")
	}
}

func (m *menu) say(kind game.EventKind, text string) {
	m.games.Update(func(t *game.Table) { t.Publish(game.Event{Kind: kind, News: reply(text)}) })
}

// ifRepeated does what cannot be undone, at the second time of asking: a king that falls and is stood up again feels
// just like one that is held up.
func (m *menu) ifRepeated(s game.Status, purpose string, about any, do func() error) error {
	q := question{purpose, about, s.Game.Number, s.Ply}
	m.mu.Lock()
	repeated := m.asked == q && time.Since(m.askedAt) < againTime
	if m.asked, m.askedAt = q, time.Now(); repeated {
		m.asked = question{}
	}
	m.mu.Unlock()
	if repeated {
		return do()
	}
	m.say(Said, "Do that again "+purpose+".")
	return nil
}

func (m *menu) help(ctx context.Context) error {
	switch s, _, _ := m.games.Status(); {
	case s.Policy.Remote, s.Policy.Locked != nil, s.Game.Result.Over():
		return nil
	case s.Game.Mode == puzzles.Name:
		return m.ifRepeated(s, "for the solution", nil, func() error { return puzzles.ShowSolution(m.games) })
	}
	_, err := coach.GiveHint(ctx, m.games)
	return err
}
