package watch

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
)

const opening = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1"

func simulate(t *testing.T, test func(*testing.T, *fake.Server, *api.Client)) {
	synctest.Test(t, func(t *testing.T) {
		server := fake.New(fake.Options{})
		site, err := api.NewSite(server.InMemory(t))
		require.NoError(t, err)
		client, err := site.Client(fake.Token)
		require.NoError(t, err)
		test(t, server, client)
	})
}

func now(w *Watcher) Snapshot {
	synctest.Wait()
	s, _ := w.Snapshot()
	return s
}

func play(t *testing.T, g *fake.Game, moves string) {
	for uci := range strings.FieldsSeq(moves) {
		if g.Play(uci) != nil {
			require.NoError(t, g.PlayElsewhere(uci))
		}
	}
}

func TestTVGivesTheLatestPositionOfTheFeaturedGame(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		g := server.StartGame(fake.GameOptions{Time: time.Hour})
		server.Feature(g)
		w := TV(t.Context(), client, "Classical")
		defer w.Close()
		assert.Equal(t, fake.OpponentName, now(w).Boards[0].Players[1].Name)
		play(t, g, opening)
		board := now(w).Boards[0]
		assert.Equal(t, g.Moves().Position().Placement(), board.Game.Position().Placement())
		assert.Equal(t, "e1g1", board.Game.Last().String())

		server.Cut("")
		next := server.StartGame(fake.GameOptions{})
		server.Feature(next)
		assert.Equal(t, next.ID, now(w).Boards[0].ID)
		assert.Zero(t, now(w).Boards[0].Game.Ply())
	})
}

func TestAGameIsWatchedToItsEnd(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		g := server.StartGame(fake.GameOptions{})
		play(t, g, opening)
		time.Sleep(2 * fake.PublicDelay)
		play(t, g, "e8g8")
		w := Game(t.Context(), client, g.ID)
		assert.Equal(t, "startpos moves "+opening, now(w).Boards[0].Game.String())
		g.Resign()
		assert.Equal(t, g.Moves().Position().Placement(), now(w).Boards[0].Game.Position().Placement())
		assert.Equal(t, "1-0", now(w).Boards[0].Result)
		assert.Equal(t, api.Closed, now(w).Link.State)
	})
}

func TestABroadcastKeepsEachGame(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		server.StartGame(fake.GameOptions{})
		g := server.StartGame(fake.GameOptions{Name: "Second"})
		w := Broadcast(t.Context(), client, "round1")
		defer w.Close()
		require.Len(t, now(w).Boards, 2)
		server.Send("", "[White \"A\"]\n\n1. e5 *\n\n")
		play(t, g, opening)
		g.Resign()
		boards := now(w).Boards
		require.Len(t, boards, 2)
		assert.Equal(t, "startpos moves "+opening, boards[1].Game.String())
		assert.Equal(t, "Second", boards[1].Players[1].Name)
		assert.Equal(t, []string{"*", "1-0"}, []string{boards[0].Result, boards[1].Result})
	})
}

func TestWhatCannotBeWatchedSaysWhy(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		server.AddToken(fake.Token, api.ScopePlay)
		for reason, w := range map[string]*Watcher{
			"choose from classical": TV(t.Context(), client, "atomic"),
			"Not found":             Game(t.Context(), client, "missing"),
			"it is horde":           Game(t.Context(), client, server.StartGame(fake.GameOptions{Variant: "horde"}).ID),
			"study:read":            Broadcast(t.Context(), client, "round1"),
		} {
			assert.ErrorContains(t, now(w).Link.Err, reason)
			assert.True(t, now(w).Link.Ended())
		}
	})
}

func TestAQuietBroadcastKeepsItsConnection(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		w := Broadcast(t.Context(), client, "round1")
		defer w.Close()
		time.Sleep(time.Hour)
		server.Send("", "[White \"A\"]\n\n1. e4 *\n\n")
		assert.Len(t, now(w).Boards, 1)
		assert.Len(t, server.Requests(""), 1)
	})
}

func TestWatchedGamesHaveTheirClocksAndMoveNumbers(t *testing.T) {
	simulate(t, func(t *testing.T, server *fake.Server, client *api.Client) {
		g := server.StartGame(fake.GameOptions{Time: time.Hour})
		server.Feature(g)
		play(t, g, "e2e4 e7e5 g1f3 g8f6")
		watchers := []*Watcher{TV(t.Context(), client, "rapid"), Game(t.Context(), client, g.ID), Broadcast(t.Context(), client, "round1")}
		time.Sleep(time.Minute)
		play(t, g, "f1c4 f8c5 e1g1")
		time.Sleep(fake.PublicDelay)
		for _, w := range watchers {
			board := now(w).Boards[0]
			assert.Equal(t, "4...", board.Game.Position().MoveNumber())
			assert.Equal(t, [2]time.Duration{59 * time.Minute, time.Hour}, board.Clock.Left)
			assert.True(t, board.Clock.Running)
			w.Close()
		}
	})
}
