package game_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
)

func TestAnIllegalMoveMayBeCorrectedByHand(t *testing.T) {
	t.Parallel()
	for _, halted := range []bool{false, true} {
		for square, want := range map[string]string{"g1": "", "f3": "g1f3"} {
			onSensedTable(t, "lanes", func(b *table) {
				b.start("startpos", players(player.Hand, player.Hand))
				b.rest()
				if halted {
					require.NoError(t, b.board.Halt())
				}
				b.carry("g1", "g3")
				b.until("it objects", func(s game.Status) bool { return s.Hand.Illegal != nil })
				knight := b.lift("g3")
				time.Sleep(5 * time.Second)
				b.desk.Put(knight, b.at(square))
				assert.Zero(t, b.requireShows(want))
				assert.Zero(t, b.status().Board.Jobs)
			})
		}
	}
}

func TestAStoppedBoardCarriesOnWhenItsMoveIsMadeForIt(t *testing.T) {
	t.Parallel()
	for _, move := range []string{"g1f3", "e4d5"} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start("startpos", twoPeople)
			b.enter("e4 d5")
			b.carry("a2", "a2") // so that the gantry holds back
			b.rest()
			require.NoError(t, b.games.Enter(b.t.Context(), move))
			piece := b.lift(move[:2])
			b.until("it stops", func(s game.Status) bool { return s.Board.Fault.Kind == board.Mismatch })
			b.desk.Lift(b.at(move[2:]))
			time.Sleep(handTime)
			b.desk.Put(piece, b.at(move[2:]))
			assert.Equal(t, 2, b.requireShows("e2e4 d7d5 "+move))
			assert.Zero(t, b.status().Board.Fault)
		})
	}
}

// underSimulator has real switches under a gantry that moves nothing.
func underSimulator(t *testing.T, test func(*table)) {
	t.Helper()
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Backend.Name = config.Simulator }, func(b *table) {
		b.desk.Unhook()
		time.Sleep(time.Second)
		test(b)
	})
}

func TestTheSimulatorsMovesAreCopiedAtAnyPace(t *testing.T) {
	t.Parallel()
	played := moves(t, "e2e4 d7d5 e4d5 d8d5 b1c3 d5a2 a1a2 e7e5")
	for _, copyAfter := range []time.Duration{0, 7 * time.Second} {
		for _, replyAfter := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
			t.Run(fmt.Sprint(copyAfter, replyAfter), func(t *testing.T) {
				underSimulator(t, func(b *table) {
					b.start("startpos", players(player.Page, player.Hand))
					for ply := 0; ply < played.Ply(); ply += 2 {
						b.rest()
						require.NoError(t, b.games.Enter(b.t.Context(), played.At(ply+1).Last().String()))
						time.Sleep(copyAfter)
						b.makeMove(game.Game{Moves: played.At(ply)}, played.At(ply+1).Last())
						time.Sleep(replyAfter)
						b.makeMove(game.Game{Moves: played.At(ply + 1)}, played.At(ply+2).Last())
						b.until("the reply is read", func(s game.Status) bool { return s.Ply == ply+2 })
					}
					assert.Equal(t, played.String(), b.rest().Game.Moves.String())
				})
			})
		}
	}
}

func TestACaptureThatIsMadeBeforeAGUIAsksForItIsRead(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		p, g := b.join(), moves(t, "e2e4 d7d5")
		p.Follow(g)
		b.rest()
		b.makeMove(b.status().Game, rules.Move{From: 28, To: 35})
		time.Sleep(time.Second)
		p.askHand(g)
		b.requireShows("e2e4 d7d5 e4d5")
	})
}

func TestAPieceThatIsAdjustedBeforeADragLeavesNoStaleReading(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Page))
		b.playByHand("e4")
		require.NoError(t, b.games.Enter(b.t.Context(), "e5"))
		b.carry("a7", "a7")
		b.rest()
		log, err := b.games.SensorLog()
		require.NoError(t, err)
		assert.True(t, strings.HasSuffix(log, b.status().Board.Felt.Reading.String()+"\n"), log)
	})
}
