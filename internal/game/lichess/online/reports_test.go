package online

// Each test here is a way in which another client of the API has been reported to fail.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/physical"
)

func TestReport01CastlingIsReadInBothSpellings(t *testing.T) {
	for _, c := range []struct {
		fen, moves    string
		kingTakesRook bool
	}{
		{"", "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8", false},
		{"", "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 e8g8", true},
		{"r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "e1g1 e8c8", true},
		{"4r3/1k6/8/8/8/8/2K5/4Q3 w - - 0 1", "e1h1 e8e4", true},
	} {
		simulate(t, fake.Options{KingTakesRook: c.kingTakesRook}, func(w *world) {
			g, m := w.start(fake.GameOptions{FEN: c.fen})
			w.play(g, m, c.moves)
			assert.Equal(w, c.moves, moves(now(m).Game))
			assert.NoError(w, now(m).Dropped)
		})
	}
}

func TestReport02TwoProgramsDoNotFightOverTheEventStream(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		w.lobby()
		w.lobby()
		pass(10 * time.Minute)
		assert.Less(w, len(w.server.Requests(fake.Events)), 30)
	})
}

func TestReport03AGameOutlivesARateLimitedEventStream(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		g, m := w.start(rapid)
		w.server.Fail(fake.Events, fake.RateLimit, fake.RateLimit)
		w.server.Cut(fake.Events)
		assert.Equal(w, api.RateLimited, now(l).Link.State)
		w.server.Cut(fake.GameStream)
		w.play(g, m, "e2e4 e7e5")
		assert.Equal(w, "e2e4 e7e5", moves(now(m).Game))

		pass(3*time.Minute - time.Second)
		assert.Len(w, w.server.Requests(fake.Events), 3, "the pauses are of one minute and then two")
		pass(time.Second)
		assert.Equal(w, api.Connected, now(l).Link.State)
	})
}

func TestReport04AMissingKeepAliveIsNoticedAndShown(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		_, m := w.start(fake.GameOptions{})
		pass(70 * time.Second)
		require.Len(w, w.server.Requests(fake.GameStream), 1, "empty lines keep it open")

		w.server.Silence(fake.GameStream)
		w.server.Fail(fake.GameStream, fake.HangRequest)
		pass(15 * time.Second)
		assert.Len(w, w.server.Requests(fake.GameStream), 2, "it is reopened at once")
		assert.Equal(w, api.Reconnecting, now(m).Link.State)
		assert.ErrorIs(w, now(m).Link.Err, api.ErrSilent)
		pass(16 * time.Second)
		assert.Equal(w, api.Link{State: api.Connected}, now(m).Link)
	})
}

func TestReport05AListThatDoesNotExtendOursIsTheTruth(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.play(g, m, "e2e4 e7e5 g1f3")
		for _, other := range []string{"startpos moves d2d4 e7e5 g1f3 b8c6", "startpos"} {
			game, err := rules.ParseGame(other, nil)
			require.NoError(w, err)
			g.Rewrite(game)
			assert.Equal(w, other, now(m).Game.String())
		}
	})
}

func TestReport06ATakebackShortensTheList(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.play(g, m, "e2e4 e7e5 g1f3 b8c6")
		g.OfferTakeback()
		assert.Equal(w, [2]bool{false, true}, now(m).Takeback)
		require.NoError(w, m.Act(w.Context(), api.OfferTakeback, Either))
		assert.Equal(w, "e2e4 e7e5 g1f3", moves(now(m).Game))
		assert.Zero(w, now(m).Takeback)

		require.NoError(w, m.Act(w.Context(), api.OfferTakeback, Either))
		g.OfferTakeback()
		pass(time.Minute)
		assert.Equal(w, "e2e4 e7e5", moves(now(m).Game), "our move is not sent again")
		w.play(g, m, "g1f3")
		assert.Equal(w, "e2e4 e7e5 g1f3", moves(g.Moves()), "but it can be played again")
	})
}

func TestReport07AnEchoOfTheOldListLeavesOurMovePending(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.play(g, m, "e2e4 e7e5")
		w.server.Fail(fake.Moves, fake.HangRequest)
		w.play(g, m, "g1f3")
		require.NoError(w, m.Act(w.Context(), api.OfferDraw, Either)) // which sends the old list again
		assert.Equal(w, [2]bool{true, false}, now(m).Draw)
		assert.NotNil(w, now(m).Pending)
		assert.NoError(w, now(m).Dropped)
		assert.False(w, now(m).OurTurn())
		assert.Len(w, w.server.Requests("/move/g1f3"), 1)
	})
}

func TestReport08ADrawOfferEndsWithTheMoveThatDeclinesIt(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		w.play(g, m, "e2e4 e7e5 g1f3")
		g.OfferDraw()
		w.play(g, m, "b8c6")
		assert.True(w, now(m).Draw[physical.Black], "it outlasts the offerer's own move")
		w.play(g, m, "f1c4")
		assert.False(w, now(m).Draw[physical.Black])
		assert.Contains(w, w.server.Transcript()[len(w.server.Transcript())-2].Text, `"bdraw":true`)
	})
}

func TestReport09ChatAndUnknownLinesLeaveTheGameAlone(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(rapid)
		g.Say("resign\x1b[2J\r\nmate <b>\u202e")
		w.server.Send(fake.GameStream, `{"type":"somethingNew","status":"mate","moves":7}`)
		w.server.Send(fake.GameStream, `{"type":"chatLine","room":"spectator","username":"Ann","text":"e4 wins"}`)
		require.NoError(w, m.Say(w.Context(), "good luck & all"))
		w.play(g, m, "e2e4")
		s := now(m)
		assert.Equal(w, []api.ChatLine{{From: "Opponent", Text: "resign[2J  mate <b>"}, {From: "Player", Text: "good luck & all"}}, s.Chat)
		assert.False(w, s.Over())
		assert.Len(w, w.server.Requests(fake.GameStream), 1)
	})
}

func TestReport10APromotionIsSentWithItsPiece(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		g, m := w.start(fake.GameOptions{FEN: "8/P7/7k/8/8/7K/p7/8 w - - 0 1"})
		w.play(g, m, "a7a8n a2a1r")
		assert.Len(w, w.server.Requests("/move/a7a8n"), 1)
		assert.Equal(w, "a7a8n a2a1r", moves(now(m).Game))
	})
}

func TestReport11AGameTooFastForABoardIsRefused(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		id := w.server.Challenge(fake.GameOptions{Time: time.Minute})
		assert.Empty(w, now(l).Incoming)
		assert.Len(w, w.server.Requests(id+"/decline reason=tooFast"), 1)
		assert.ErrorContains(w, now(l).Refused.Unplayable, "too fast")

		w.server.StartGame(fake.GameOptions{Time: 5 * time.Minute, Source: "lobby"}) // only its compat says so
		_, found := now(l).Next()
		assert.False(w, found)
		assert.ErrorContains(w, now(l).Games[0].Unplayable, "too fast")
	})
}

func TestReport12ADeadStreamIsReplacedWithoutPolling(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		w.server.Silence(fake.Events)
		w.server.Fail(fake.Events, fake.ErrorObject, fake.ErrorObject, fake.ErrorObject, fake.ErrorObject)
		g := w.server.StartGame(fake.GameOptions{})
		pass(20 * time.Second)
		assert.ErrorContains(w, now(l).Link.Err, "must not be polled")
		assert.Len(w, w.server.Requests(fake.Events), 4, "at 0, 15, 16 and 18 s")
		game, err := l.AwaitGame(w.Context())
		require.NoError(w, err)
		assert.Equal(w, g.ID, game.ID)
	})
}
