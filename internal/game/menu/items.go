package menu

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lodestone/internal/game"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/player"
	"lodestone/physical"
)

// item is what the white queen chooses on one square.
type item struct {
	label  [2]string // two lines on the card
	says   string    // unless the choice has an announcement of its own
	choose func(context.Context, *game.Manager) error
}

const puzzleGuide = "Puzzles. For a solution, hold up your opponent's king. To stop, put both kings in the centre."

var items = func() map[string]item {
	items := map[string]item{
		"a3": {[2]string{"Play the", "engine"}, "You play the engine.", house(func(h *game.House) { h.TwoPlayers = false })},
		"b3": {[2]string{"Two", "players"}, "Two players.", house(func(h *game.House) { h.TwoPlayers = true })},
		"c3": {[2]string{"Level that", "adapts"}, "The level follows your results.", againstEngine(coach.SetAdaptive)},
		"g3": {[2]string{"Blunder", "guard on"}, "The blunder guard is on.", guard(true)},
		"h3": {[2]string{"Blunder", "guard off"}, "The blunder guard is off.", guard(false)},
		"a5": {[2]string{"No", "clock"}, "No clock.", house(func(h *game.House) { h.Clock = game.TimeControl{} })},
		"a6": {[2]string{"Puzzles"}, puzzleGuide, func(_ context.Context, games *game.Manager) error { return puzzles.Start(games, puzzles.Wish{}, nil) }},
		"b6": {[2]string{"My", "mistakes"}, "Looking for the mistakes of your last game.", coach.PlayLastMistakes},
	}
	for file := range 8 {
		level := file + 1
		choose := againstEngine(func(games *game.Manager) error { return games.SetLevel(level) })
		items[fmt.Sprintf("%c4", 'a'+file)] = item{[2]string{"Level", fmt.Sprint(level)}, "", choose}
	}
	for file, c := range [][2]int{{3, 2}, {5, 3}, {10, 5}, {15, 10}, {30, 20}, {60, 30}} {
		control := game.TimeControl{Base: time.Duration(c[0]) * time.Minute, Increment: time.Duration(c[1]) * time.Second}
		says := fmt.Sprintf("%d minutes each, and %d seconds a move.", c[0], c[1])
		items[fmt.Sprintf("%c5", 'b'+file)] = item{[2]string{"Clock", fmt.Sprintf("%d + %d", c[0], c[1])}, says, house(func(h *game.House) { h.Clock = control })}
	}
	return items
}()

// house also frees the seats of a game that has not begun, if they are not as the house now has them.
func house(change func(*game.House)) func(context.Context, *game.Manager) error {
	return func(_ context.Context, games *game.Manager) error {
		return games.Do(func(t *game.Table) error {
			g, was := &t.Game, t.Game.House
			change(&g.House)
			t.Save()
			twoPeople := !slices.Contains(g.Players[:], player.Engine)
			if g.Moves.Ply() == 0 && !g.Both(player.Open) && (g.House != was || twoPeople != g.House.TwoPlayers) {
				return t.Begin(g.Moves, game.Setup{Turned: g.Turned, Sequel: true}, nil)
			}
			return nil
		})
	}
}

func againstEngine(setLevel func(*game.Manager) error) func(context.Context, *game.Manager) error {
	return func(ctx context.Context, games *game.Manager) error {
		return errors.Join(house(func(h *game.House) { h.TwoPlayers = false })(ctx, games), setLevel(games))
	}
}

func guard(on bool) func(context.Context, *game.Manager) error {
	return func(_ context.Context, games *game.Manager) error { return coach.SetGuard(games, on) }
}

func (m *menu) choose(ctx context.Context, square physical.Square) error {
	chosen, ok := items[square.String()]
	if !ok {
		return fmt.Errorf("there is nothing to choose on %v", square)
	} else if chosen.says != "" {
		m.say(Said, chosen.says)
	}
	return chosen.choose(ctx, m.games)
}
