package game_test

import (
	"path/filepath"
	"strings"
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

func TestARequestThatFailsAfterTheSetUpGivesTheGameBack(t *testing.T) {
	t.Parallel()
	for want, ask := range map[string]func(*onlineTable){
		"lapsed": func(o *onlineTable) {
			id := o.server.Challenge(rapid)
			time.Sleep(fake.ChallengeTime - 2*time.Second)
			require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Accept, ID: id, Turned: true}))
		},
		"withdrawn": func(o *onlineTable) {
			id := o.server.Challenge(fake.GameOptions{})
			require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Accept, ID: id, Turned: true}))
			require.Contains(t, o.account().Doing, "setting")
			o.server.Answer(id, "cancel")
			assert.Empty(t, o.account().Doing, "it waits for the pieces no longer")
		},
		"declined": func(o *onlineTable) {
			require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Challenge, Friend: "Friend", Clock: "10+5"}))
			time.Sleep(time.Minute)
			require.NoError(t, o.server.Command("decline"))
		},
	} {
		onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), withoutSensors, fake.Options{}, func(o *onlineTable) {
			setup := players(player.Page, player.Page)
			setup.Clock.Base = time.Hour
			o.start("startpos", setup)
			o.enter("e4 d5 exd5")
			was := o.rest().Game
			ask(o)
			time.Sleep(10 * time.Minute)
			now := o.rest()
			assert.ErrorContains(t, o.account().Outcome, want)
			assert.Equal(t, was.Moves.String(), now.Game.Moves.String(), want)
			assert.Equal(t, was.Players, now.Game.Players)
			assert.InDelta(t, was.Clock.Left[1].Seconds(), now.Game.Clock.Left[1].Seconds(), 30)
			shown, _ := o.machine.Survey(now.Board.Layout)
			assert.Equal(t, was.Moves.Position().Placement(), shown)
			o.enter("Qxd5")
			assert.Equal(t, 1, strings.Count(o.kept(), "[Event"))
		})
	}
}

func TestAChallengeThatIsAcceptedElsewhereDuringTheSetUpIsJoinedAtOnce(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		id := o.server.Challenge(fake.GameOptions{})
		require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Accept, ID: id, Turned: true}))
		require.Contains(t, o.account().Doing, "setting")
		o.server.Answer(id, "accept")
		assert.Empty(t, o.account().Notes())
		assert.Equal(t, id, remote.Of(new(o.status().Game)).ID)
	})
}

func TestDeclineWithdrawsTheOnlyChallengeThatWasSent(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		require.ErrorIs(t, o.bridge.Do(o.t.Context(), lichess.Request{Kind: lichess.Challenge, Friend: "Friend"}), online.ErrPosted)
		o.act("decline")
		assert.Len(t, o.server.Requests("/cancel"), 1)
		assert.ErrorContains(t, o.bridge.Act(o.t.Context(), "decline", ""), "no challenge")
	})
}

func TestAMoveInPlaceOfOneTakenBackEndsARequest(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{Willing: true}, func(o *onlineTable) {
		o.start("startpos", players(player.Page, player.Page))
		o.enter("e4 e5")
		o.server.SetDown(true)
		require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Seek, Clock: "15+10"}))
		require.NoError(t, o.games.TakeBack())
		o.enter("c5")
		assert.ErrorIs(t, o.account().Outcome, remote.ErrBoardUsed)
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
