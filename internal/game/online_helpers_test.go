package game_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/words"
	"lodestone/internal/machine/config"
)

// onlineTable is a table that is signed in to an imitation of Lichess.
type onlineTable struct {
	*table
	server *fake.Server
	client gui
}

var rapid = fake.GameOptions{Time: 30 * time.Minute, Increment: 5 * time.Second}

func withoutSensors(*config.Config) {}

func onOnlineTable(t *testing.T, journal string, adjust func(*config.Config), options fake.Options, test func(*onlineTable)) {
	t.Helper()
	onChangedTable(t, "lanes", journal, adjust, func(b *table) {
		o := &onlineTable{table: b, server: fake.New(options)}
		var err error
		o.site, err = api.NewSite(o.server.InMemory(b.t))
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(b.home, "lichess-token"), []byte(fake.Token), 0o600))
		o.close()
		o.open() // with the site
		o.serve()
		defer func() { o.bridge.Close() }()
		time.Sleep(time.Second)
		test(o)
	})
}

func (o *onlineTable) serve() {
	o.client = o.join()
	o.bridge.Serve()
}

// restartAfter ends the service, and starts it again once something has happened.
func (o *onlineTable) restartAfter(meanwhile func()) {
	o.bridge.Close()
	o.close()
	meanwhile()
	o.open()
	o.serve()
	remote.Attend(o.client.Session)
}

func (o *onlineTable) get(r lichess.Request) {
	o.t.Helper()
	ctx, cancel := context.WithTimeout(o.t.Context(), time.Hour)
	defer cancel()
	require.NoError(o.t, o.bridge.Do(ctx, r))
	remote.Attend(o.client.Session)
}

// joinNew begins a game elsewhere, and takes it up.
func (o *onlineTable) joinNew(options fake.GameOptions, r lichess.Request) *fake.Game {
	o.t.Helper()
	g := o.server.StartGame(options)
	r.Kind = lichess.Join
	o.get(r)
	return g
}

func (o *onlineTable) act(action string) {
	o.t.Helper()
	require.NoError(o.t, o.bridge.Act(o.t.Context(), action, ""))
}

// settle waits until the game is the server's, and the board shows it.
func (o *onlineTable) settle(g *fake.Game) game.Status {
	o.t.Helper()
	status := o.until("the board shows the server's game", func(s game.Status) bool {
		return s.Game.Moves.String() == g.Moves().String() && !remote.Of(&s.Game).Unsent && s.Board.State == board.AtRest
	})
	shown, _ := o.machine.Survey(status.Board.Layout)
	require.Equal(o.t, g.Moves().Position().Placement().String(), shown.String())
	require.Empty(o.t, o.desk.State().Accidents)
	return status
}

// exchange plays both sides' moves, ours from the page.
func (o *onlineTable) exchange(g *fake.Game, moves string) game.Status {
	o.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		if status := o.settle(g); status.Game.ToMove().IsPerson() {
			require.NoError(o.t, o.games.Enter(o.t.Context(), move))
		} else {
			require.NoError(o.t, g.Play(move))
		}
	}
	return o.settle(g)
}

// moveByHand returns once the move has been read.
func (o *onlineTable) moveByHand(text string) {
	o.t.Helper()
	before := o.rest()
	move, err := before.Game.Moves.Position().ParseMove(text)
	require.NoError(o.t, err)
	o.makeMove(before.Game, move)
	time.Sleep(3 * time.Second)
}

// told returns the lines that the client has yet to print.
func (o *onlineTable) told() (lines []string) {
	o.status()
	for _, e := range o.client.Events() {
		if text, _ := words.Commands(o.machine).Event(e); text != "" {
			lines = append(lines, strings.Split(text, "\n")...)
		}
	}
	return lines
}

func (o *onlineTable) toldText() string { return strings.Join(o.told(), "\n") }
