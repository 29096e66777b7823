// Package menu gives gestures their meaning: what the white queen chooses on each square, what a request for help
// gets, and which question a yes answers. It is a subscriber to the game's events.
package menu

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

// Said is the kind of the event that answers a gesture.
const Said game.EventKind = "menu"

type reply string

func (r reply) String() string      { return string(r) }
func (r reply) Speech() game.Speech { return game.Speech{Text: string(r)} }

// item is what the white queen chooses on one square.
type item struct {
	label  [2]string // two lines on the card
	says   string    // unless the choice has an announcement of its own
	choose func(context.Context, *game.Manager) error
}

var items = func() map[string]item {
	items := map[string]item{
		"a3": {[2]string{"Play the", "engine"}, "You play the engine.", house(func(h *game.House) { h.TwoPlayers = false })},
		"b3": {[2]string{"Two", "players"}, "Two players.", house(func(h *game.House) { h.TwoPlayers = true })},
		"c3": {[2]string{"Level that", "adapts"}, "The level follows your results.", againstEngine(coach.SetAdaptive)},
		"g3": {[2]string{"Blunder", "guard on"}, "The blunder guard is on.", guard(true)},
		"h3": {[2]string{"Blunder", "guard off"}, "The blunder guard is off.", guard(false)},
		"a5": {[2]string{"No", "clock"}, "No clock.", house(func(h *game.House) { h.Clock = game.TimeControl{} })},
		"a6": {[2]string{"Puzzles"}, "Puzzles.", func(_ context.Context, games *game.Manager) error { return puzzles.Start(games, puzzles.Wish{}, nil) }},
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

// house also frees the seats of a game that has not begun, so that the change holds for it.
func house(change func(*game.House)) func(context.Context, *game.Manager) error {
	return func(_ context.Context, games *game.Manager) error {
		return games.Do(func(t *game.Table) error {
			g, was := &t.Game, t.Game.House
			if change(&g.House); g.House != was && g.Moves.Ply() == 0 && !g.Both(player.Open) {
				return t.Begin(g.Moves, game.Setup{Turned: g.Turned, Sequel: true}, nil)
			}
			t.Save()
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

// Serve answers gestures until the games are closed.
func Serve(games *game.Manager) {
	session := games.Subscribe()
	games.Go(func(ctx context.Context) {
		defer session.Leave()
		for {
			select {
			case <-ctx.Done():
				return
			case <-session.Told():
			}
			for _, e := range session.Events() {
				if e.Kind == game.Gestured {
					games.Go(func(ctx context.Context) { answer(ctx, games, e) })
				}
			}
		}
	})
}

func answer(ctx context.Context, games *game.Manager, e game.Event) {
	var err error
	switch gesture := e.News.(type) {
	case game.Choose:
		err = choose(ctx, games, gesture.Square)
	case game.Help:
		err = help(ctx, games)
	case game.Yes:
		err = yes(ctx, games, gesture, e.Fault)
	}
	if _, stopped := errors.AsType[board.Fault](err); err != nil && !stopped && ctx.Err() == nil { // a fault speaks for itself
		say(games, words.Capital(err.Error())+".")
	}
}

func say(games *game.Manager, text string) {
	games.Update(func(t *game.Table) { t.Publish(game.Event{Kind: Said, News: reply(text)}) })
}

func choose(ctx context.Context, games *game.Manager, square physical.Square) error {
	chosen, ok := items[square.String()]
	if !ok {
		return fmt.Errorf("there is nothing to choose on %v", square)
	} else if chosen.says != "" {
		say(games, chosen.says)
	}
	return chosen.choose(ctx, games)
}

func help(ctx context.Context, games *game.Manager) error {
	switch status, _, _ := games.Status(); {
	case status.Policy.Remote, status.Game.Result.Over():
		return nil
	case status.Game.Mode == puzzles.Name:
		return puzzles.ShowSolution(games)
	}
	_, err := coach.GiveHint(ctx, games)
	return err
}

// yes answers the most pressing question. Pieces can be lifted for any reason, so only the button ends a halt.
func yes(ctx context.Context, games *game.Manager, how game.Yes, fault board.Fault) error {
	status, _, _ := games.Status()
	played := remote.Of(&status.Game)
	switch them := played.Colour.Other(); {
	case fault.Halted && !how.Button:
		return errors.New("the board is halted: only the button or resume ends that")
	case fault.Stands():
		return games.Resume(ctx, fault.Number)
	case status.Hand.Pending != nil || status.Hand.Candidates != nil: // the button is the recogniser's
		return nil
	case played.Mode == remote.Played && played.Takeback[them]:
		return remote.In(games).ActOnline(api.OfferTakeback, online.Accepting)
	case played.Mode == remote.Played && played.Draw[them]:
		return remote.In(games).ActOnline(api.OfferDraw, online.Accepting)
	case status.Game.Clock.Held:
		return games.Resume(ctx, board.NoFault)
	}
	_ = coach.KeepMove(games) // unless the guard has asked nothing either
	return nil
}
