package online

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game/lichess/api"
)

var rapid = fake.GameOptions{Time: 10 * time.Minute, Increment: 5 * time.Second}

// world is a fake server and a client, on a virtual clock.
type world struct {
	*testing.T
	server *fake.Server
	client *api.Client
}

func simulate(t *testing.T, options fake.Options, test func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, server: fake.New(options)}
		site, err := api.NewSite(w.server.InMemory(t))
		require.NoError(t, err)
		w.client, err = site.Client(fake.Token)
		require.NoError(t, err)
		test(w)
	})
}

// pass lets time go by, and then all that is due happen.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) join(id string) *Match {
	m := Join(w.Context(), w.client, fake.AccountID, id)
	w.Cleanup(m.Close)
	pass(0)
	return m
}

func (w *world) start(options fake.GameOptions) (*fake.Game, *Match) {
	g := w.server.StartGame(options)
	return g, w.join(g.ID)
}

func (w *world) lobby() *Lobby {
	l := OpenLobby(w.Context(), w.client)
	w.Cleanup(l.Close)
	pass(replayTime)
	return l
}

// now returns the snapshot once all has happened that takes no time.
func now[T any](source interface{ Snapshot() (T, <-chan struct{}) }) T {
	pass(0)
	s, _ := source.Snapshot()
	return s
}

func (w *world) await(m *Match, test func(Snapshot) bool) Snapshot {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), time.Hour)
	defer cancel()
	s, err := m.state.Await(ctx, test)
	require.NoError(w, err, "%+v", s)
	return s
}

func (w *world) after(game *rules.Game, uci string) *rules.Game {
	w.Helper()
	move, err := rules.ParseUCI(uci)
	require.NoError(w, err)
	next, err := game.Play(move)
	require.NoError(w, err)
	return next
}

// play makes the moves of both sides, ours through the match.
func (w *world) play(g *fake.Game, m *Match, moves string) {
	w.Helper()
	for uci := range strings.FieldsSeq(moves) {
		if s := now(m); s.OurTurn() {
			require.NoError(w, m.Play(w.after(s.Game, uci)))
		} else {
			require.NoError(w, g.Play(uci))
		}
	}
	pass(0)
}

func moves(game *rules.Game) string {
	_, list, _ := strings.Cut(game.String(), " moves ")
	return list
}
