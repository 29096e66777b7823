package menu

import (
	"context"
	"errors"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
)

// yes answers the most pressing question.
func (m *menu) yes(ctx context.Context, how game.Yes, fault board.Fault) error {
	s, _, _ := m.games.Status()
	account, _ := m.bridge.Status()
	challenge, challenged := challengeIn(account, s)
	played, playing := remote.Of(&s.Game), remote.Playing(&s.Game)
	act := func(purpose string, action api.Action, intent online.Intent) error {
		return m.ifRepeated(s, purpose, nil, func() error { return remote.In(m.games).ActOnline(action, intent) })
	}
	switch them := played.Colour.Other(); {
	case fault.Stands():
		return m.resume(ctx, s, how, fault)
	case how.MidMove && how.Button: // that press is the recogniser's
	case how.MidMove:
		_ = m.games.Confirm() // unless the pieces show no move, and then they are asked for
	case playing && played.Takeback[them]:
		return act("to allow the takeback", api.OfferTakeback, online.Accepting)
	case playing && played.Draw[them]:
		return act("to accept the draw", api.OfferDraw, online.Accepting)
	case playing && time.Now().Before(played.ClaimAt):
		return errors.New("it is too soon to claim the win")
	case playing && !played.ClaimAt.IsZero():
		return act("to claim the win", api.ClaimVictory, online.Either)
	case challenged:
		return m.ifRepeated(s, "to accept the game", challenge.ID, func() error {
			return m.bridge.Do(ctx, lichess.Request{Kind: lichess.Accept, ID: challenge.ID, Player: player.Hand, Turned: s.Game.Turned})
		})
	case s.Game.Clock.Held:
		return m.games.Resume(ctx, board.NoFault)
	default:
		_ = coach.KeepMove(m.games) // unless the guard has asked nothing either
	}
	return nil
}

// resume takes less on trust from the kings than from the button, since pieces can be lifted for any reason.
func (m *menu) resume(ctx context.Context, s game.Status, how game.Yes, f board.Fault) error {
	resume := func() error { return m.games.Resume(ctx, f.Number) }
	switch {
	case f.Halted && !how.Button:
		return errors.New("the board is halted: only the button, or Resume on the page, ends that")
	case f.Kind == board.Mismatch && !f.SetUp && !f.Halted && !f.HeadLost && f.Look == nil: // the sensors say when it is over
		return nil
	case f.HeadLost && !how.Button:
		return m.ifRepeated(s, "if the head is in its home corner", f.Number, resume)
	}
	return resume()
}

// challengeIn returns one that may be accepted from the board, which is never at the cost of a game.
func challengeIn(account lichess.Status, s game.Status) (lichess.Entry, bool) {
	inPlay := !s.Game.Result.Over() && (s.Ply > 0 || s.Policy.Fixed != nil || s.Policy.Locked != nil)
	if account.Lobby == nil || account.Doing != "" || inPlay {
		return lichess.Entry{}, false
	}
	entries := lichess.Entries(*account.Lobby)
	if i := slices.IndexFunc(entries, func(e lichess.Entry) bool { return e.Kind == lichess.Accept }); i >= 0 {
		return entries[i], true
	}
	return lichess.Entry{}, false
}

// tellOfChallenge returns the id of the last one that has been told of.
func (m *menu) tellOfChallenge(account lichess.Status, told string) string {
	if account.Lobby == nil || len(account.Lobby.Incoming) == 0 {
		return told
	}
	s, _, _ := m.games.Status()
	challenge, ok := challengeIn(account, s)
	if !ok || challenge.ID == told {
		return told
	}
	speech := game.Speech{Text: challenge.Text + "."}
	if s.Board.Felt != nil {
		speech.Text += " To accept, hold up both kings."
	}
	m.games.Update(func(t *game.Table) { t.Publish(game.Event{Kind: Offered, News: speech}) })
	return challenge.ID
}
