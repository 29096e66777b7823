package online

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/physical"
)

func TestAWholeGameTakesNoWaiting(t *testing.T) {
	whole, err := rules.ParseGame("startpos moves f2f3 e7e5 g2g4 d8h4", nil)
	require.NoError(t, err)
	simulate(t, fake.Options{Opponent: fake.Script(whole)}, func(w *world) {
		began := time.Now()
		_, m := w.start(fake.GameOptions{Colour: physical.Black, Level: 3})
		require.NoError(w, m.Play(whole.At(2)))
		require.True(w, now(m).OurTurn())
		require.NoError(w, m.Play(whole))
		s := now(m)
		assert.Equal(w, api.Outcome{Status: api.Mate, Result: "0-1"}, s.Outcome)
		assert.Equal(w, whole.String(), s.Game.String())
		assert.Equal(w, "Lichess computer, level 3", s.Players[physical.White].Name)
		assert.Equal(w, api.Closed, s.Link.State)
		assert.False(w, s.Clock.Timed)
		assert.Zero(w, time.Since(began))
	})
}

func TestAReaderThatNeverLooksHoldsNothingUp(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		_, changed := m.Snapshot()
		whole := rules.RandomGame(rand.New(rand.NewPCG(1, 1)), 40)
		for _, step := range whole.Since(0) {
			g.Rewrite(step)
			g.Say("hello")
			g.Say("again")
		}
		<-changed
		assert.Equal(w, whole.String(), now(m).Game.String())
		assert.Len(w, now(m).Chat, maxChatLines)
	})
}

func TestClocksAndTheFirstMovesDeadline(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g := w.server.StartGame(rapid)
		pass(12 * time.Second)
		m := w.join(g.ID)
		assert.Equal(w, fake.FirstMoveTime-12*time.Second, time.Until(now(m).FirstMoveBy))
		assert.False(w, now(m).Clock.Running)
		w.play(g, m, "e2e4 e7e5")
		pass(20 * time.Second)
		assert.Zero(w, now(m).FirstMoveBy)
		assert.Equal(w, 580*time.Second, now(m).Clock.Remaining(physical.White, time.Now()))
		w.play(g, m, "g1f3")
		assert.Equal(w, [2]time.Duration{585 * time.Second, 600 * time.Second}, now(m).Clock.Left)
		pass(10 * time.Minute)
		assert.Equal(w, api.Outcome{Status: api.OutOfTime, Result: "1-0"}, now(m).Outcome)
	})
}

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		moves   string
		prepare func(*fake.Game)
		action  api.Action
		want    api.Outcome
	}{
		{"e2e4", func(*fake.Game) {}, api.Abort, api.Outcome{Status: api.Aborted, Result: "*"}},
		{"e2e4", func(*fake.Game) {}, api.Resign, api.Outcome{Status: api.Aborted, Result: "*"}},
		{"e2e4 e7e5", func(*fake.Game) {}, api.Resign, api.Outcome{Status: api.Resigned, Result: "0-1"}},
		{"e2e4 e7e5", (*fake.Game).OfferDraw, api.OfferDraw, api.Outcome{Status: api.Drawn, Result: "1/2-1/2"}},
		{"e2e4 e7e5", (*fake.Game).OfferDraw, api.DeclineDraw, api.Outcome{Status: api.Started, Result: "*"}},
		{"e2e4 e7e5", (*fake.Game).OfferTakeback, api.DeclineTakeback, api.Outcome{Status: api.Started, Result: "*"}},
	} {
		simulate(t, fake.Options{}, func(w *world) {
			g, m := w.start(rapid)
			w.play(g, m, c.moves)
			c.prepare(g)
			require.NoError(w, m.Act(w.Context(), c.action, Either))
			assert.Equal(w, c.want, now(m).Outcome)
			assert.Equal(w, c.moves, moves(now(m).Game))
			assert.Zero(w, now(m).Draw)
			assert.Zero(w, now(m).Takeback)
		})
	}
}

func TestAWinIsClaimedFromAnOpponentWhoHasGone(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.play(g, m, "e2e4 e7e5 g1f3")
		g.SetGone(true)
		require.NotZero(w, now(m).ClaimAt)
		assert.ErrorContains(w, m.Act(w.Context(), api.ClaimVictory, Either), "Lichess refused")
		pass(time.Until(now(m).ClaimAt))
		require.NoError(w, m.Act(w.Context(), api.ClaimVictory, Either))
		assert.Equal(w, api.Outcome{Status: api.Left, Result: "1-0"}, now(m).Outcome)
	})
}

func TestPlayRefusesWhatDoesNotFit(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		start := now(m).Game
		w.play(g, m, "e2e4")
		assert.ErrorIs(w, m.Play(w.after(now(m).Game, "e7e5")), ErrNotOurTurn)
		w.play(g, m, "e7e5")
		assert.ErrorIs(w, m.Play(w.after(start, "d2d4")), ErrOvertaken)

		m.Close()
		m = w.join(g.ID)
		assert.NoError(w, m.Play(w.after(start, "e2e4")), "as after a restart")
		g.Resign()
		assert.ErrorIs(w, m.Play(w.after(now(m).Game, "d2d4")), ErrOver)
		assert.Len(w, w.server.Requests(fake.Moves), 1)
	})
}

func TestAMoveMadeElsewhereDropsOurs(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.server.Silence(fake.GameStream)
		require.NoError(w, g.PlayElsewhere("d2d4"))
		w.play(g, m, "e2e4")
		require.Error(w, now(m).Dropped)
		assert.ErrorIs(w, now(m).Dropped, ErrOvertaken)
		assert.Equal(w, "d2d4", moves(now(m).Game))
	})
}

func TestAMoveTakenBackUnheardIsNotSentAgain(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(fake.GameOptions{})
		w.server.Silence(fake.GameStream)
		w.play(g, m, "e2e4")
		g.Rewrite(g.Moves().At(0))
		pass(time.Minute)
		assert.Error(w, now(m).Dropped)
		assert.Len(w, w.server.Requests(fake.Moves), 1)
	})
}

func TestARateLimitedMoveWaitsItsMinute(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(fake.GameOptions{})
		w.server.Fail(fake.Moves, fake.RateLimit)
		w.play(g, m, "e2e4")
		pass(59 * time.Second)
		assert.ErrorAs(w, now(m).Delayed, new(*api.RateLimitError))
		assert.NoError(w, m.Say(w.Context(), "sorry"))
		assert.Len(w, w.server.Requests(fake.Moves), 1)
		pass(time.Second)
		assert.Equal(w, "e2e4", moves(now(m).Game))
		assert.NoError(w, now(m).Delayed)
	})
}

func TestAnExpiredTokenEndsTheMatchAtTheServersPosition(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(fake.GameOptions{})
		w.play(g, m, "e2e4 e7e5")
		w.server.ExpireTokens()
		w.play(g, m, "g1f3")
		pass(time.Hour)
		s := now(m)
		assert.Equal(w, api.Link{State: api.SignedOut, Err: api.ErrExpired}, s.Link)
		assert.ErrorIs(w, s.Dropped, api.ErrExpired)
		assert.Equal(w, "e2e4 e7e5", moves(s.Game))
		assert.ErrorIs(w, m.Act(w.Context(), api.Resign, Either), api.ErrExpired)
		assert.Len(w, w.server.Requests(""), 3, "nothing is sent after the 401")
	})
}

func TestABadLineCostsOnlyAConnection(t *testing.T) {
	for _, line := range []string{
		`{"type":"gameSt`, `<html>`, `{"type":"gameState"}`, `{"type":"gameState","moves":"e2e5"}`, `{"type":"gameState","moves":"\u0000"}`,
		`{"type":"gameState","moves":"","padding":"` + strings.Repeat("x", api.MaxLineBytes) + `"}`,
	} {
		simulate(t, fake.Options{}, func(w *world) {
			g, m := w.start(rapid)
			w.play(g, m, "e2e4")
			w.server.Fail(fake.GameStream, fake.CutRequest)
			w.server.Send(fake.GameStream, line)
			assert.Equal(w, "e2e4", moves(now(m).Game))
			pass(time.Second)
			assert.Equal(w, api.Connected, now(m).Link.State)
			assert.Len(w, w.server.Requests(fake.GameStream), 3)
		})
	}
}

func TestGamesThatCannotBePlayedFailWithTheReason(t *testing.T) {
	for reason, options := range map[string]fake.GameOptions{
		"it is atomic":                {Variant: "atomic"},
		"the castling of Chess960":    {FEN: "rkrnnbbq/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RKRNNBBQ w KQkq - 0 2"},
		"Chess960 is not supported":   {FEN: "rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w CAca - 0 1"},
		"cannot be played on a board": {Time: time.Minute},
	} {
		simulate(t, fake.Options{}, func(w *world) {
			_, m := w.start(options)
			assert.Equal(w, api.Failed, now(m).Link.State)
			assert.ErrorContains(w, now(m).Link.Err, reason)
			assert.Nil(w, now(m).Game)
		})
	}
}
