package online

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/physical"
)

var tenFive = api.Terms{Time: 10 * time.Minute, Increment: 5 * time.Second}

// find starts looking for a game, and returns a function that waits for the end of that.
func find(ctx context.Context, l *Lobby, r api.Offer) func() (api.Game, error) {
	var game api.Game
	done := make(chan error, 1)
	go func() {
		var err error
		game, err = l.Find(ctx, r)
		done <- err
	}()
	pass(0)
	return func() (api.Game, error) {
		err := <-done
		return game, err
	}
}

func TestEachWayOfFindingAGame(t *testing.T) {
	ending, err := rules.ParseFEN("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")
	require.NoError(t, err)
	for sent, request := range map[string]api.Offer{
		"/api/board/seek increment=5&rated=false&time=10":                   {Terms: tenFive},
		"/api/challenge/ai clock.increment=5&clock.limit=600&level=2":       {Level: 2, Terms: tenFive},
		"/api/challenge/ai color=black&fen=4k3":                             {Level: 8, Terms: api.Terms{Side: api.BlackSide, From: &ending}},
		"/api/challenge/Friend clock.increment=5&clock.limit=600&keepAlive": {Friend: "Friend", Terms: tenFive},
	} {
		simulate(t, fake.Options{Willing: true}, func(w *world) {
			old := w.server.StartGame(fake.GameOptions{Time: time.Hour, Source: "lobby"})
			l := OpenLobby(w.Context(), w.client)
			defer l.Close()
			game, err := l.Find(w.Context(), request)
			require.NoError(w, err)
			assert.NotEqual(w, old.ID, game.ID)
			assert.Len(w, w.server.Requests(sent), 1, w.server.Requests(""))
			m := w.join(game.ID)
			assert.Equal(w, request.Side == api.BlackSide, now(m).Colour == physical.Black)
			assert.Equal(w, request.Time, now(m).Terms.Time)
			assert.Empty(w, now(l).Outgoing)
		})
	}
}

func TestASeekLastsUntilItIsMatchedWithdrawnOrLapses(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		ctx, cancel := context.WithCancel(w.Context())
		result := find(ctx, l, api.Offer{Terms: tenFive})
		pass(5 * time.Minute)
		require.Equal(w, 1, w.server.Streams(fake.Seeks))
		cancel()
		_, err := result()
		assert.ErrorIs(w, err, context.Canceled)
		pass(0)
		assert.Nil(w, w.server.MatchSeek())

		result = find(w.Context(), l, api.Offer{Terms: tenFive})
		w.server.End(fake.Seeks)
		_, err = result()
		assert.ErrorIs(w, err, ErrNoGame)

		result = find(w.Context(), l, api.Offer{Terms: tenFive})
		w.server.Silence(fake.Events)
		g := w.server.MatchSeek()
		game, err := result()
		require.NoError(w, err, "a match is not missed while the event stream is dead")
		assert.Equal(w, g.ID, game.ID)
	})
}

func TestAGameIsFoundThoughTheAnswerIsLost(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		w.server.Fail("/challenge/ai", fake.CutAnswer)
		game, err := w.lobby().Find(w.Context(), api.Offer{Level: 4})
		require.NoError(w, err)
		assert.Equal(w, 4, game.Opponent.Level)
		assert.Len(w, w.server.Requests("/challenge/ai"), 1)
	})
}

func TestAChallengeToAFriendIsKeptAliveDeclinedOrWithdrawn(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		result := find(w.Context(), l, api.Offer{Friend: "Friend", Terms: tenFive})
		pass(3 * fake.ChallengeTime)
		assert.Empty(w, now(l).Incoming)
		require.True(w, w.server.Answer(now(l).Outgoing[0].ID, "decline"))
		_, err := result()
		assert.ErrorIs(w, err, api.ErrDeclined)

		ctx, cancel := context.WithCancel(w.Context())
		result = find(ctx, l, api.Offer{Friend: "Friend", Terms: tenFive})
		id := now(l).Outgoing[0].ID
		cancel()
		_, err = result()
		assert.ErrorIs(w, err, context.Canceled)
		assert.False(w, w.server.Answer(id, "accept"))
	})
}

func TestCorrespondenceOffersArePosted(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		for _, friend := range []string{"", "Friend"} {
			_, err := l.Find(w.Context(), api.Offer{Friend: friend, Terms: api.Terms{Days: 3}})
			assert.ErrorIs(w, err, ErrPosted)
		}
		assert.Len(w, w.server.Requests("days=3"), 2)
		pass(time.Hour)
		require.True(w, w.server.Answer(now(l).Outgoing[0].ID, "accept"))
		assert.True(w, now(l).Games[0].Correspondence())
	})
}

func TestIncomingChallenges(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		l := w.lobby()
		lapsed := w.server.Challenge(rapid)
		pass(fake.ChallengeTime)
		wanted, unwanted, variant := w.server.Challenge(rapid), w.server.Challenge(rapid), w.server.Challenge(fake.GameOptions{Variant: "horde"})
		w.server.Answer(w.server.Challenge(rapid), "cancel")
		require.Len(w, now(l).Incoming, 3)
		assert.Equal(w, api.Terms{Time: rapid.Time, Increment: rapid.Increment, Side: api.BlackSide}, now(l).Incoming[0].Terms)
		assert.Len(w, w.server.Requests(variant+"/decline reason=standard"), 1)

		_, err := l.Accept(w.Context(), lapsed)
		assert.ErrorIs(w, err, ErrLapsed)
		require.NoError(w, l.Dismiss(w.Context(), unwanted))
		game, err := l.Accept(w.Context(), wanted)
		require.NoError(w, err)
		assert.Equal(w, wanted, game.ID)
		assert.Empty(w, now(l).Incoming)
	})
}

func TestTheMostUrgentGameIsTakenUpAndEndedOnesAreForgotten(t *testing.T) {
	simulate(t, fake.Options{}, func(w *world) {
		theirTurn := w.server.StartGame(fake.GameOptions{Days: 1, Colour: physical.Black})
		unlimited := w.server.StartGame(fake.GameOptions{})
		ourTurn := w.server.StartGame(fake.GameOptions{Days: 7})
		live := w.server.StartGame(fake.GameOptions{Time: time.Hour, Colour: physical.Black})
		l := w.lobby()
		for _, g := range []*fake.Game{live, ourTurn, unlimited, theirTurn} {
			game, err := l.AwaitGame(w.Context())
			require.NoError(w, err)
			assert.Equal(w, g.ID, game.ID)
			w.server.Silence(fake.Events)
			g.Resign()
			pass(3 * time.Minute)
		}
		assert.Empty(w, now(l).Games)
	})
}

func TestALobbyNamesWhatIsWrongWithTheAccount(t *testing.T) {
	for reason, spoil := range map[string]func(*fake.Server){
		"BOT": func(*fake.Server) {}, "expired": (*fake.Server).ExpireTokens, "board:play": func(s *fake.Server) { s.AddToken(fake.Token) },
	} {
		simulate(t, fake.Options{Bot: reason == "BOT"}, func(w *world) {
			spoil(w.server)
			l := w.lobby()
			_, err := l.AwaitGame(w.Context())
			assert.ErrorContains(w, err, reason)
			assert.Equal(w, api.SignedOut, now(l).Link.State)
		})
	}
}

func TestBadRequestsAreRefusedWithTheReason(t *testing.T) {
	for reason, r := range map[string]api.Offer{
		"at least 8 minutes":  {Terms: api.Terms{Time: 5 * time.Minute, Increment: 4 * time.Second}},
		"at least 3 minutes":  {Level: 1, Terms: api.Terms{Time: 2 * time.Minute, Increment: time.Second}},
		"a seek needs":        {},
		"levels are 1 to 8":   {Level: 9},
		"cannot be rated":     {Level: 1, Terms: api.Terms{Rated: true}},
		"not a Lichess name":  {Friend: "two/parts"},
		"not a player":        {Friend: "open"},
		"1, 2, 3, 5":          {Terms: api.Terms{Days: 4}},
		"whole minutes":       {Level: 1, Terms: api.Terms{Time: 200 * time.Second}},
		"0 to 180 minutes":    {Terms: api.Terms{Time: 4 * time.Hour}},
		"white, black or":     {Level: 1, Terms: api.Terms{Side: "red"}},
		"computer, not both":  {Level: 1, Friend: "Friend"},
		"0 to 60 whole secon": {Level: 1, Terms: api.Terms{Increment: 61 * time.Second}},
	} {
		assert.ErrorContains(t, r.Check(), reason)
	}
	assert.NoError(t, api.Offer{Terms: api.Terms{Time: 8 * time.Minute}}.Check())
	assert.NoError(t, api.Offer{Level: 1, Terms: api.Terms{Time: 3 * time.Minute}}.Check())
}
