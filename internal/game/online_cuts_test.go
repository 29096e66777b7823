package game_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// Each step has its stream cut, ended or silenced. Our moves also lose their request or its answer, and some steps
// restart the service. The three ways of playing take turns: on the page, by hand with sensors, and by hand and entered.
func TestNoMoveIsLostOrDoubledWhenEveryStepIsCut(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		kind := []player.Kind{player.Page, player.Hand, player.Hand}[seed%3]
		adjust := []func(*config.Config){withoutSensors, withSensors, withoutSensors}[seed%3]
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			onOnlineTable(t, filepath.Join(t.TempDir(), "journal"), adjust, fake.Options{}, func(o *onlineTable) {
				random := rand.New(rand.NewPCG(seed, 0))
				whole, us := rules.RandomGame(random, 14), physical.Colour(seed%2)
				g := o.joinNew(fake.GameOptions{Colour: us}, lichess.Request{Player: kind})
				var announced, want []string
				for _, next := range whole.Since(0) {
					o.breakStream(random)
					if next.Position().Turn() == us {
						require.NoError(t, g.Play(next.Last().String()))
					} else {
						o.breakMove(random)
						o.playOurs(next, kind)
					}
					announced, want = append(announced, o.told()...), append(want, "move "+next.Last().String())
					if random.IntN(5) == 0 {
						o.restartAfter(func() {})
						announced = o.told() // a new client hears the game from its start
					}
					o.until("the server has the move", func(game.Status) bool { return g.Moves().Ply() >= next.Ply() })
					require.Equal(t, next.String(), o.settle(g).Game.Moves.String())
				}
				announced = slices.DeleteFunc(append(announced, o.told()...), func(line string) bool {
					return !strings.HasPrefix(line, "move ") && !strings.HasPrefix(line, "taken back")
				})
				require.Equal(t, want, announced)
				for _, line := range o.server.Transcript() {
					require.False(t, strings.Contains(line.Route, fake.Moves) && line.Status == 400, "a move was sent again: %v", line)
				}
			})
		})
	}
}

func (o *onlineTable) breakStream(random *rand.Rand) {
	faults := []fake.Fault{fake.RateLimit, fake.BadGateway, fake.ErrorObject, fake.CutRequest, fake.HangRequest, fake.CutAnswer}
	if random.IntN(2) == 0 {
		o.server.Fail(fake.GameStream, faults[random.IntN(len(faults))])
	}
	[]func(string){o.server.Cut, o.server.Silence, o.server.End}[random.IntN(3)](fake.GameStream)
}

func (o *onlineTable) breakMove(random *rand.Rand) {
	faults := []fake.Fault{fake.RateLimit, fake.BadGateway, fake.CutRequest, fake.HangRequest, fake.CutAnswer, fake.HangAnswer}
	o.server.Fail(fake.Moves, faults[random.IntN(len(faults))])
}

// playOurs makes a game's last move as a kind of player does. Without sensors, a person does as the board then says.
func (o *onlineTable) playOurs(next *rules.Game, kind player.Kind) {
	o.t.Helper()
	if o.config.Sensors.Present() {
		o.moveByHand(next.Last().String())
		return
	}
	before := o.status().Board.Layout
	require.NoError(o.t, o.games.Enter(o.t.Context(), next.Last().String()))
	if kind == player.Hand {
		after := o.until("it is recorded", func(s game.Status) bool { return s.Board.State == board.AtRest }).Board.Layout
		for i, piece := range after.Pieces {
			if piece.At != before.Pieces[i].At {
				o.desk.Place(i, piece.At)
			}
		}
	}
	time.Sleep(100 * time.Millisecond)
}
