package game_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/engine"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/machine/config"
)

func TestJoinGivesUpASavedGameThatTheServerRefuses(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), withoutSensors, fake.Options{}, func(o *onlineTable) {
		lost := o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.exchange(lost, "e4 e7e5")
		o.restartAfter(func() {
			lost.Resign()
			o.server.Fail(fake.GameStream+lost.ID, fake.NotFound, fake.NotFound, fake.NotFound)
		})
		assert.Contains(t, o.toldText(), "`lodestone lichess join` takes up")
		assert.ErrorContains(t, o.bridge.Do(o.t.Context(), lichess.Request{Kind: lichess.Join, ID: lost.ID}), "has no game")
		other := engine.Open(o.home, config.Engine{Command: engine.Builtin})
		assert.NotEmpty(t, other.Think(o.t.Context(), engine.Job{Game: rules.NewGame(rules.Start()), Level: 1}))
		assert.Contains(t, o.kept(), "1. e4 e5")

		lost = o.joinNew(fake.GameOptions{}, lichess.Request{})
		o.server.Fail(fake.GameStream+lost.ID, fake.NotFound, fake.NotFound)
		o.server.Cut(fake.GameStream)
		o.status()
		next := o.joinNew(rapid, lichess.Request{})
		assert.Equal(t, next.ID, remote.Of(new(o.status().Game)).ID)
	})
}

func TestJoinNeedsNoEventStream(t *testing.T) {
	t.Parallel()
	for _, fault := range []fake.Fault{fake.RateLimit, fake.HangRequest, fake.NotFound} {
		onPageTable(t, fake.Options{}, func(o *onlineTable) {
			g := o.server.StartGame(rapid)
			o.server.Fail(fake.Events, fault, fault, fault, fault)
			for _, id := range []string{g.ID, ""} {
				began := time.Now()
				o.get(lichess.Request{Kind: lichess.Join, ID: id})
				assert.Less(t, time.Since(began), 3*time.Second)
				assert.Equal(t, g.ID, remote.Of(new(o.status().Game)).ID)
				o.act("leave")
			}
			g.Resign()
			assert.ErrorContains(t, o.bridge.Do(o.t.Context(), lichess.Request{Kind: lichess.Join, ID: g.ID}), "the game is over")
		})
	}
}

func TestJoinWaitsForTheEventStreamOfAServerThatListsNoGames(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		o.server.Fail(fake.Events, fake.RateLimit)
		o.server.Fail("/playing", fake.NotFound)
		g := o.joinNew(fake.GameOptions{}, lichess.Request{})
		assert.Equal(t, g.ID, remote.Of(new(o.status().Game)).ID)
	})
}

func TestOnlyAGamesOwnStreamJudgesItsPosition(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		chess960 := o.server.StartGame(fake.GameOptions{Time: time.Hour, FEN: "rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w KQkq - 0 1"})
		require.NoError(t, o.bridge.Start(lichess.Request{Kind: lichess.Join}))
		time.Sleep(time.Second)
		status, _ := o.bridge.Status()
		assert.Regexp(t, "passed over.*Chess960", status.Notes())
		assert.Len(t, o.server.Requests(fake.GameStream+chess960.ID), 1)

		g := o.server.StartGame(fake.GameOptions{})
		time.Sleep(time.Second)
		assert.Equal(t, g.ID, remote.Of(new(o.status().Game)).ID)
	})
}

func TestAStalledRequestHoldsUpNoMove(t *testing.T) {
	t.Parallel()
	onPageTable(t, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{})
		o.server.Fail("/chat", fake.HangAnswer)
		time.AfterFunc(time.Second, func() {
			assert.NoError(t, o.games.Enter(o.t.Context(), "e4"))
			time.Sleep(time.Millisecond)
			assert.Equal(t, 1, g.Moves().Ply())
		})
		assert.ErrorContains(t, o.bridge.Act(o.t.Context(), "say", "hello"), "took over")
	})
}
