package game_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
)

func (o *onlineTable) account() lichess.Status {
	time.Sleep(time.Second)
	status, _ := o.bridge.Status()
	return status
}

func TestALateAnswerNeverTakesABoardThatIsInUse(t *testing.T) {
	t.Parallel()
	for _, r := range []lichess.Request{{Kind: lichess.Seek, Clock: "15+10"}, {Kind: lichess.TV}, {Kind: lichess.Join}, {Kind: lichess.Accept}} {
		for _, newGame := range []bool{true, false} {
			onPageTable(t, fake.Options{Willing: true}, func(o *onlineTable) {
				require.NoError(t, o.server.Command("tv"))
				o.start("startpos", players(player.Page, player.Page))
				o.server.SetDown(true)
				require.NoError(t, o.bridge.Start(r))
				if newGame {
					o.start("startpos", players(player.Page, player.Page))
				}
				o.enter("e4")
				o.server.SetDown(false)
				time.Sleep(time.Minute)
				assert.Equal(t, 1, o.status().Ply, r.Kind)
				assert.Empty(t, o.account().Doing)
				assert.Empty(t, o.server.Requests(fake.Seeks))
			})
		}
	}
}

func TestALapsedChallengeCostsNoGameAndItsNoteDoesNotLast(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		require.NoError(t, o.bridge.Connect())
		o.start("startpos", players(player.Page, player.Page))
		o.enter("e4")
		for _, clear := range []func(){func() { o.act("dismiss") }, func() { o.start("startpos", players(player.Page, player.Page)) }} {
			id := o.server.Challenge(rapid)
			time.Sleep(time.Minute)
			require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Accept, ID: id}))
			assert.ErrorContains(t, o.account().Outcome, "lapsed")
			assert.Equal(t, 1, o.status().Ply)
			clear()
			assert.Empty(t, o.account().Notes())
		}
	})
}

func TestAGameThatIsStoppedWhileItIsJoinedIsMentioned(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		o.server.Fail(fake.GameStream, fake.HangRequest)
		require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Challenge, Level: 1, Clock: "0+5"}))
		require.Contains(t, o.account().Doing, "joining")
		o.act("stop")
		assert.ErrorContains(t, o.account().Outcome, "goes on at Lichess")
		assert.Len(t, o.server.Requests("clock.increment=5&clock.limit=0"), 1)
	})
}

func TestARematchIsHeardWithNothingElseListening(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		g := o.server.StartGame(rapid)
		o.get(lichess.Request{Kind: lichess.Join, ID: g.ID})
		o.exchange(g, "e4 e7e5")
		g.Resign()
		id := g.OfferRematch()
		time.Sleep(time.Minute)
		o.get(lichess.Request{Kind: lichess.Accept})
		assert.Equal(t, id, remote.Of(new(o.status().Game)).ID)
	})
}

func TestAGrantNeverBecomesARequest(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		act := func(action string) error { return o.bridge.Act(o.t.Context(), action, "") }
		g := o.joinNew(rapid, lichess.Request{})
		o.exchange(g, "e4 e7e5 d4 d7d5")
		assert.ErrorIs(t, act("accept-draw"), online.ErrNoOffer)
		g.OfferTakeback()
		o.settle(g)
		assert.ErrorIs(t, act("ask-takeback"), online.ErrTheyAsked)

		o.server.Silence(fake.GameStream) // so that the offer seems to stand
		o.act("grant-takeback")
		assert.ErrorIs(t, act("grant-takeback"), online.ErrNoOffer)
		assert.ErrorIs(t, act("takeback"), online.ErrNoOffer)
		assert.Equal(t, 3, o.settle(g).Ply)
		assert.ErrorIs(t, act("grant-takeback"), online.ErrNoOffer)
		assert.Len(t, o.server.Requests("/yes"), 1)

		g.OfferTakeback()
		o.settle(g)
		o.server.Fail("/takeback", fake.CutRequest)
		assert.Error(t, act("grant-takeback"))
		o.settle(g)
		o.act("grant-takeback")
		assert.Equal(t, 1, o.settle(g).Ply)
	})
}

func TestOurClockRunsUntilLichessHasOurMove(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{})
		before := o.exchange(g, "e4 e7e5").Game.Clock.Left[0]
		o.server.SetDown(true)
		require.NoError(t, o.games.Enter(o.t.Context(), "d4"))
		time.Sleep(35 * time.Second)
		assert.LessOrEqual(t, o.status().Game.Clock.Left[0], before-35*time.Second)
		assert.Empty(t, o.account().Notes(), "the game tells of the link")
	})
}
