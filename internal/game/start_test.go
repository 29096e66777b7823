package game_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/replay"
	"lodestone/internal/game/player"
	"lodestone/internal/game/words"
	"lodestone/physical"
)

func (b *table) assume(fen string) game.Status {
	b.t.Helper()
	position, err := rules.ParseSetup(fen)
	require.NoError(b.t, err)
	require.NoError(b.t, b.games.Assume(b.t.Context(), position))
	return b.status()
}

func TestTheLevelHoldsHoweverAGameBegins(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", game.Setup{Level: 3})
		b.rest()
		for way, begin := range map[string]func(){
			"reset": b.reset, "restart": b.restart, "start": func() { b.start("startpos", twoPeople) },
			"assume": func() { b.assume("startpos") }, "gui": func() { p := b.join(); p.playOut(""); p.Leave() },
			"replay": func() { require.NoError(t, replay.Start(b.games, replay.Replay{Script: moves(t, "")}, 0)) },
		} {
			begin()
			assert.Equal(t, 3, b.rest().Game.Level, way)
		}
		b.reset()
		b.config.Game.Level = 6
		b.restart()
		assert.Equal(t, 6, b.status().Game.Level, "until the machine file's is changed")
	})
}

func TestAfterASetUpTheMoverHasTheSeat(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", players(player.Hand, player.Engine))
		require.NoError(t, b.games.Arrange(moves(t, "e2e4").Position(), nil))
		side, _ := new(b.rest().Game).Person()
		assert.Equal(t, physical.Black, side)
		assert.Equal(t, [2]player.Kind{player.Engine, player.Page}, b.enter("e5").Game.Players)
	})
}

func TestAssumingTheGamesOwnPositionChangesNothing(t *testing.T) {
	t.Parallel()
	for _, turned := range []bool{false, true} {
		onTable(t, "lanes", "", func(b *table) {
			setup := timed(twoPeople, time.Hour, 0)
			setup.Turned = turned
			b.start("startpos", setup)
			number := b.rest().Game.Number
			assert.Equal(t, number, b.assume("startpos").Game.Number)
			before := b.enter("Nf3 Nf6 e4")
			for _, fields := range []int{6, 4, 2} {
				after := b.assume(strings.Join(strings.Fields(before.FEN)[:fields], " "))
				assert.Equal(t, []any{number, before.FEN, setup.Players}, []any{after.Game.Number, after.FEN, after.Game.Players})
				assert.ElementsMatch(t, before.Board.Layout.Pieces, after.Board.Layout.Pieces)
			}

			drags := b.desk.State().Drags
			b.reset()
			assert.Equal(t, turned, b.status().Game.Turned)
			assert.Equal(t, drags+3, b.desk.State().Drags)
			assert.Equal(t, turned, b.assume("4k3/8/8/8/8/8/8/R3K3").Game.Turned)
		})
	}
}

// assumeInTravel begins an Assume while the empty head is on its way, which the board does not break off for it.
func (b *table) assumeInTravel(position rules.Position) <-chan error {
	b.games.Update(func(t *game.Table) { t.Expect(rules.Start(), moves(b.t, "h2h4").Last(), nil) })
	b.until("the head sets off", func(s game.Status) bool { return s.Board.Motion != nil })
	done := make(chan error, 1)
	go func() { done <- b.games.Assume(b.t.Context(), position) }()
	synctest.Wait()
	require.Empty(b.t, done, "it waits for the board")
	if b.games.IsLocked() {
		b.t.Fatal("a status would wait for it too", <-done)
	}
	return done
}

func TestNothingWaitsForAnAssume(t *testing.T) {
	t.Parallel()
	position := moves(t, "d2d4").Position()
	for name, meanwhile := range map[string]func(*table) (shown string){
		"nothing": func(*table) string { return "d2d4" },
		"a halt": func(b *table) string {
			began := time.Now()
			require.NoError(b.t, b.board.Halt())
			assert.Less(b.t, time.Since(began), 100*time.Millisecond)
			return ""
		},
		"a move": func(b *table) string {
			require.NoError(b.t, b.games.Enter(b.t.Context(), "e4"))
			return "e2e4"
		},
	} {
		onTable(t, "lanes", "", func(b *table) {
			b.start("startpos", twoPeople)
			b.enter("a3")
			require.NoError(t, b.games.TakeBack())
			b.rest()
			done := b.assumeInTravel(position)
			shown := meanwhile(b)
			if err := <-done; err == nil { // else it was overtaken, and says so
				shown = "d2d4"
			}
			b.requireShows(shown)
			assert.Equal(t, moves(t, shown).Position(), b.status().Game.Moves.Position(), name)
		})
	}
}

// promptedEngine plays each move that it is sent.
type promptedEngine chan rules.Move

func (e promptedEngine) Choose(ctx context.Context, _ player.Turn) (move rules.Move, ok bool) {
	select {
	case move, ok = <-e:
	case <-ctx.Done():
	}
	return move, ok
}

func TestTheEngineDoesNotMoveWhileAnAssumeWaits(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		engine := make(promptedEngine)
		b.games.SetEngine(engine)
		b.start("startpos", twoPeople)
		b.enter("a3")
		b.start("startpos", players(player.Engine, player.Page))
		drags := b.requireShows("")
		done := b.assumeInTravel(moves(t, "d2d4").Position())
		engine <- moves(t, "e2e4").Last()
		require.NoError(t, <-done)
		assert.Equal(t, drags, b.requireShows("d2d4"))
	})
}

func TestATakebackSetsTheClocksBack(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		b.start("startpos", timed(twoPeople, time.Minute, 30*time.Second))
		for range 3 {
			b.enter("c4")
			require.NoError(t, b.games.TakeBack())
		}
		assert.Equal(t, [2]time.Duration{time.Minute, time.Minute}, b.status().Game.Clock.Left)
		b.enter("c4")
		time.Sleep(7 * time.Second)
		before := b.enter("c5").Game.Clock.Left
		b.enter("g3 g6")
		b.restart()
		require.NoError(t, b.games.TakeBack())
		require.NoError(t, b.games.TakeBack())
		after := b.status().Game.Clock.Left
		assert.InDeltaSlice(t, before[:], after[:], float64(20*time.Millisecond))
	})
}

func TestAReplayHasItsOwnResultAtItsEnd(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		script := moves(t, strings.Repeat("g1f3 g8f6 f3g1 f6g8 ", 2)+"e2e4")
		require.NoError(t, replay.Start(b.games, replay.Replay{Script: script, Result: game.BlackWins, Pause: time.Second}, 7))
		status := b.until("it has a result", func(s game.Status) bool { return s.Game.Result.Over() })
		assert.Equal(t, []any{9, board.AtRest, "Black wins"}, []any{status.Ply, status.Board.State, words.Result(status.Game.Result)})
		require.NoError(t, replay.GoTo(b.games, 8))
		require.NoError(t, replay.GoTo(b.games, 8))
		assert.Equal(t, []any{8, game.Result{}}, []any{b.rest().Ply, b.status().Game.Result})
		require.NoError(t, replay.Step(b.games, 1))
		assert.Equal(t, 11, b.enter("e5").Ply, "a person may still play on")
	})
}

func TestNobodyLosesToASideThatCouldNeverMate(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		for _, c := range []struct{ fen, said string }{
			{"4k3/8/8/8/8/8/8/R3K3 w", "Drawn: resigned, with no way to be mated"},
			{"4k3/8/8/8/8/8/8/R3K3 b", "Black resigns: white wins"},
		} {
			b.start(c.fen, twoPeople)
			require.NoError(t, b.games.Resign(nil))
			assert.Equal(t, c.said, words.Result(b.status().Game.Result))
		}
		b.start("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", timed(twoPeople, time.Second, 0))
		time.Sleep(time.Hour)
		assert.Equal(t, game.Draw, b.status().Game.Result.Score)
	})
}

func TestAGUIThatLeavesFreesItsSeatsAndMayComeBack(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		first, second := b.join(), b.join()
		first.playOut("e2e4")
		second.playOut("e2e4")
		first.Leave()
		assert.Equal(t, game.Both(player.GUI), b.status().Game.Players)
		second.Leave()
		assert.Equal(t, game.Both(player.Open), b.status().Game.Players)

		b.join().Follow(moves(t, "e2e4 e7e5"))
		assert.Equal(t, game.Both(player.GUI), b.status().Game.Players)
		assert.Equal(t, 1, strings.Count(b.kept(), "1. e4"))
	})
}

func TestANameThatAKeptGameCouldNotGiveBackIsRefused(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Ann / Bo", "a\nb", "{x}", strings.Repeat("é", 41)} {
		assert.ErrorContains(t, game.Setup{Names: [2]string{"", name}}.Check(), "is no name")
	}
}

func TestAPawnThatAResetBringsHomeStandsInForNothing(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		b.start("startpos", twoPeople)
		b.enter("e4 e5 Be2 Qe7")
		require.NoError(t, b.games.Arrange(rules.Start(), nil))
		b.until("it rests", func(s game.Status) bool {
			require.Empty(b.t, s.Board.StandIns)
			return s.Board.State == board.AtRest
		})
	})
}
