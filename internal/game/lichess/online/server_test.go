package online

// The habits of the real server that its specification does not tell.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
)

func TestATimedChallengeOutlastsItsSlowKeepAlive(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		result := find(w.Context(), w.lobby(), api.Offer{Friend: "Friend", Terms: tenFive})
		pass(10 * time.Minute)
		require.NoError(w, w.server.Command("accept"))
		_, err := result()
		assert.NoError(w, err)
	})
}

func (w *world) post() string {
	l := w.lobby()
	defer l.Close()
	_, err := l.Find(w.Context(), api.Offer{Friend: "Friend"})
	require.ErrorIs(w, err, ErrPosted)
	return now(l).Outgoing[0].ID
}

func TestAPostedChallengeIsListedLater(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		id := w.post()
		l := w.lobby()
		require.Len(w, now(l).Outgoing, 1)
		w.server.Silence(fake.Events)
		w.server.Answer(id, "decline")
		pass(time.Minute)
		assert.Empty(w, now(l).Outgoing)
	})
}

func TestARematchOfferOutlastsANewEventStream(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l, g := w.lobby(), w.server.StartGame(rapid)
		g.Resign()
		id := g.OfferRematch()
		pass(0)
		w.server.Cut(fake.Events)
		pass(time.Minute)
		require.Len(w, now(l).Incoming, 1)
		_, err := l.Accept(w.Context(), id)
		assert.NoError(w, err)
	})
}

func TestATooManyRequestsPausesOnlyItsOwnKind(t *testing.T) {
	for _, action := range []api.Action{api.Resign, api.Abort} {
		simulate(t, fake.Options{}, func(w *world) {
			g, l := w.server.StartGame(rapid), w.lobby()
			for _, path := range []string{fake.Seeks, "/chat", "/draw"} {
				w.server.Fail(path, fake.RateLimit)
			}
			_, err := l.Find(w.Context(), api.Offer{Terms: tenFive})
			require.ErrorAs(w, err, new(*api.RateLimitError))
			require.ErrorAs(w, w.client.Chat(w.Context(), g.ID, "hello"), new(*api.RateLimitError))
			require.ErrorAs(w, w.client.Act(w.Context(), g.ID, api.OfferDraw), new(*api.RateLimitError))

			_, err = l.Accept(w.Context(), w.server.Challenge(rapid))
			assert.NoError(w, err)
			m := Join(w.Context(), w.client, "", g.ID)
			defer m.Close()
			assert.Equal(w, api.Connected, now(m).Link.State)
			assert.NoError(w, m.Act(w.Context(), action, Either))
			assert.Equal(w, "aborted", g.Status())
		})
	}
}

func TestAGameIsJoinedThoughTheAccountHasBeenAskedForTooOften(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		w.server.Fail("/api/account", fake.RateLimit)
		m := Join(w.Context(), w.client, "", w.server.StartGame(rapid).ID)
		defer m.Close()
		assert.Equal(w, api.Connected, now(m).Link.State)
	})
}

func TestMoreThanNineGamesAreKnown(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		for range 12 {
			w.server.StartGame(fake.GameOptions{Days: 3})
		}
		games, err := w.client.Playing(w.Context())
		require.NoError(w, err)
		assert.Len(w, games, 12)
	})
}

func TestARightWithNoRookOrKingToUseItIsDropped(t *testing.T) {
	for fen, rights := range map[string]string{
		"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1":    " Kkq ",
		"1nbqkbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1":    " KQ ",
		"rnbqkbnr/pppppppp/8/8/8/4P3/PPPPKPPP/RNBQ1BNR w KQkq e3 0 1": " kq ",
	} {
		simulate(t, fake.Options{}, func(w *world) {
			g, m := w.start(fake.GameOptions{FEN: fen})
			require.NoError(w, now(m).Link.Err)
			w.play(g, m, "c2c4 c7c5")
			assert.Contains(w, now(m).Game.Position().FEN(), rights)
		})
	}
}

func TestTheEventStreamIsBackSoonAfterTheServer(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		w.server.SetDown(true)
		pass(35 * time.Second)
		assert.EqualError(w, now(l).Link.Err, "there is no connection to Lichess")
		w.server.SetDown(false)
		pass(4 * time.Second)
		assert.Equal(w, api.Connected, now(l).Link.State)
	})
}

func TestAPostedChallengeIsWithdrawnWithAnyToken(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		w.server.AddToken(fake.Token, api.ScopePlay)
		withdrawn, accepted := w.post(), w.post()
		w.server.Answer(accepted, "accept")
		l := w.lobby()
		require.NoError(w, l.Dismiss(w.Context(), withdrawn))
		assert.False(w, w.server.Answer(withdrawn, "accept"))
		assert.ErrorContains(w, l.Dismiss(w.Context(), accepted), "has been accepted")
		assert.Equal(w, "started", w.server.Game(accepted).Status())
	})
}

func TestListingRunsIntoNoLimit(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		w.post()
		w.server.Challenge(fake.GameOptions{})
		for games := 1; games < 60; games++ {
			w.server.StartGame(fake.GameOptions{})
			s, err := List(w.Context(), w.client)
			require.NoError(w, err)
			require.Equal(w, []int{games, 1, 1}, []int{len(s.Games), len(s.Incoming), len(s.Outgoing)})
		}
		assert.Len(w, w.server.Requests("/api/account"), len(w.server.Requests("/playing"))+1)

		w.server.AddToken(fake.Token, api.ScopePlay)
		s, err := List(w.Context(), w.client)
		require.NoError(w, err)
		assert.False(w, s.Complete)
		assert.Len(w, s.Incoming, 1)
	})
}

func TestClocksAreReadAsLichessShowsThem(t *testing.T) {
	for text, want := range map[string]string{"0+5": "0s 5s", "½+4": "30s 4s", "1½ + 3": "1m30s 3s", "1/4+5": "15s 5s", "10": "10m0s 0s", "None": "0s 0s"} {
		base, increment, err := api.ParseClock(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, base.String()+" "+increment.String())
		assert.NoError(t, api.Offer{Level: 1, Terms: api.Terms{Time: base, Increment: increment}}.Check(), text)
	}
	for _, text := range []string{"0", "0+0", "-1+5", "ten"} {
		_, _, err := api.ParseClock(text)
		assert.Error(t, err, text)
	}
}
