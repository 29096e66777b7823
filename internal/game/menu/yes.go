package menu

import (
	"context"
	"errors"
	"slices"
	"time"

	"lodestone/internal/board"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
)

// hearingTime is how long it may take a person to learn that someone else has halted the board.
const hearingTime = 5 * time.Second

// yes answers the most pressing question.
func (m *menu) yes(ctx context.Context, how game.Yes, fault board.Fault) error {
	s, _, _ := m.games.Status()
	accept := m.acceptance(ctx, s)
	switch {
	case fault.Stands():
		return m.resume(ctx, s, how, fault, accept != nil)
	case how.MidMove:
		_ = m.games.Confirm() // unless the pieces show no move, and then they are asked for
	case accept != nil:
		return accept()
	case s.Game.Clock.Held:
		return m.games.Resume(ctx, board.NoFault)
	default:
		_ = coach.KeepMove(m.games) // unless the guard has asked nothing either
	}
	return nil
}

// acceptance returns what a yes does about whatever is on offer on Lichess, or nil if nothing is.
func (m *menu) acceptance(ctx context.Context, s game.Status) func() error {
	account, _ := m.bridge.Status()
	challenge, challenged := challengeIn(account, s)
	played, playing := remote.Of(&s.Game), remote.Playing(&s.Game)
	act := func(purpose, action string) func() error {
		return func() error {
			return m.ifRepeated(s, purpose, nil, func() error { return m.bridge.Act(ctx, action, "") })
		}
	}
	switch them := played.Colour.Other(); {
	case playing && played.Takeback[them]:
		return act("to allow the takeback", "grant-takeback")
	case playing && played.Draw[them]:
		return act("to accept the draw", "accept-draw")
	case playing && time.Now().Before(played.ClaimAt):
		return func() error { return errors.New("it is too soon to claim the win") }
	case playing && !played.ClaimAt.IsZero():
		return act("to claim the win", "claim")
	case challenged:
		request := lichess.Request{Kind: lichess.Accept, ID: challenge.ID, Player: player.Hand, Turned: s.Game.Turned}
		return func() error {
			return m.ifRepeated(s, "to accept the game", challenge.ID, func() error { return m.bridge.Do(ctx, request) })
		}
	}
	return nil
}

// resume takes less on trust from the kings than from the button, since pieces can be lifted for any reason. One press
// ends a halt only if it can mean nothing else: no move, no offer, no question of the guard's, nothing from before the halt.
func (m *menu) resume(ctx context.Context, s game.Status, how game.Yes, f board.Fault, offered bool) error {
	resume := func() error { return m.games.Resume(ctx, f.Number) }
	advice := coach.AdviceIn(m.games)
	guardAsks := advice != nil && advice.Blunder != ""
	switch {
	case f.Halted && !how.Button:
		return errors.New("the board is halted: only the button, or Resume on the page, ends that")
	case f.OnlyHalted() && how.MidMove: // it may be meant for a move that was not recognised
		return errors.New("the board is still halted: to end that, press the button once the pieces show the game")
	case f.Halted && (offered || guardAsks || time.Since(f.RaisedAt) < hearingTime):
		return m.ifRepeated(s, "to end the halt", f.Number, resume)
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
