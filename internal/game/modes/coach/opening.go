package coach

import (
	"context"
	"strings"

	"lodestone/internal/chess/opening"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
)

// Opening is a change in the name of the game so far.
type Opening struct{ Was, Now opening.Opening }

func (o Opening) String() string { return "Opening: " + o.Now.Name }

// Speech leaves the variations out, which change at almost every move.
func (o Opening) Speech() game.Speech {
	was, _, _ := strings.Cut(o.Was.Name, ":")
	if now, _, _ := strings.Cut(o.Now.Name, ":"); now != was {
		return game.Speech{Text: now + "."}
	}
	return game.Speech{}
}

// nameOpening works in the background, since the first look at the book takes a moment.
func (m *Mode) nameOpening(moves *rules.Game) {
	m.games.Go(func(context.Context) {
		named, ok := opening.Of(moves)
		_ = inLocalGame(m.games, func(m *Mode, t *game.Table) error {
			if was := m.opening; t.Game.Moves == moves && named != was {
				if m.opening = named; ok {
					t.Publish(game.Event{Kind: OpeningNamed, News: Opening{was, named}})
				}
			}
			return nil
		})
	})
}
