package game_test

// Gestures that are made by accident, or at a bad moment.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

// listen returns a function that gives what features and modes have said since it was last called.
func (b *table) listen() func() string {
	session := b.games.Subscribe()
	return func() string {
		var said strings.Builder
		time.Sleep(3 * time.Second)
		for _, e := range session.Events() {
			if speaker, ok := e.News.(game.Speaker); ok {
				fmt.Fprintln(&said, speaker.Speech().Text)
			}
		}
		return said.String()
	}
}

func TestFallenKingsAcceptNothingOnlineAndGetNoHint(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{Player: player.Hand})
		o.moveByHand("e4")
		require.NoError(t, g.Play("e7e5"))
		o.settle(g)
		said, drags := o.listen(), o.desk.State().Drags
		o.holdUp("e8")
		assert.Empty(t, said())
		assert.Equal(t, drags, o.desk.State().Drags)

		g.OfferDraw()
		o.holdUp("e1", "e8")
		assert.Equal(t, "Do that again to accept the draw.\n", said())
		time.Sleep(time.Minute)
		o.desk.PressButton()
		time.Sleep(handTime)
		o.desk.PressButton()
		said()
		require.False(t, o.status().Game.Result.Over(), "it was a minute later, and a double press is one")
		o.holdUp("e1", "e8")
		said()
		require.Equal(t, game.Draw, o.status().Game.Result.Score)

		g.OfferRematch()
		assert.Regexp(t, "offers a rematch.* hold up both kings", said())
		o.holdUp("e1", "e8")
		o.holdUp("e1", "e8")
		o.until("the rematch has begun", func(s game.Status) bool { return remote.Playing(&s.Game) && s.Ply == 0 })
	})
}

func TestAChallengeIsNotAcceptedOverAGameInPlay(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		require.NoError(t, o.bridge.Connect())
		o.playByHand("a3")
		said := o.listen()
		o.server.Challenge(rapid)
		for range 2 {
			o.holdUp("e1", o.kingOf(physical.Black))
		}
		assert.Empty(t, said())
		require.NoError(t, o.games.Resign(nil))
		assert.Contains(t, said(), "challenges you")
	})
}

func TestAWinIsClaimedWithTheKings(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{Player: player.Hand})
		o.moveByHand("e4")
		require.NoError(t, g.Play("e7e5"))
		o.moveByHand("a3")
		g.SetGone(true)
		time.Sleep(5 * time.Minute)
		o.holdUp("e1", "e8")
		o.holdUp("e1", "e8")
		time.Sleep(time.Second)
		assert.Equal(t, game.WhiteWins, o.status().Game.Result.Score)
	})
}

func TestAMoveIsConfirmedWithTheKingsToo(t *testing.T) {
	t.Parallel()
	confirming := func(c *config.Config) { withSensors(c); c.Sensors.Confirm = true }
	onChangedTable(t, "lanes", "", confirming, func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		for ply, move := range []string{"e2e4", "e7e5", "e1e2"} {
			b.rest()
			b.carry(move[:2], move[2:])
			time.Sleep(time.Second)
			white, black := map[bool]string{false: "e1", true: "e2"}[ply == 2], "e8"
			kings := []int{b.lift(white), b.lift(black)}
			time.Sleep(time.Duration(ply+2) * time.Second) // at last, until they are asked for
			require.Equal(t, ply, b.status().Ply)
			b.desk.Put(kings[0], b.at(white))
			b.desk.Put(kings[1], b.at(black))
			time.Sleep(time.Second)
			require.Equal(t, ply+1, b.status().Ply)
		}
	})
}

func TestAYesAnswersOnlyWhatWasAskedBeforeIt(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Minute)
		b.desk.PressButton()
		b.rest()
		require.NoError(t, b.board.Halt())
		time.Sleep(handTime)
		b.desk.PressButton()
		time.Sleep(time.Minute)
		assert.Equal(t, board.Halted, b.status().Board.State, "the second half of a double press")
	})
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", twoPeople)
		b.desk.Drop(b.machine.SquareMM / 2)
		require.NoError(t, b.games.Enter(t.Context(), "a4"))
		slip := b.until("it slips", func(s game.Status) bool { return s.Board.Fault.Doubt != nil }).Board.Fault
		b.holdUp("e1", "e8")
		b.desk.PressButton()
		time.Sleep(time.Minute)
		assert.Equal(t, slip.Doubt, b.status().Board.Fault.Doubt, "the piece still lies between squares")
	})
}

func TestAStrayKingMayBePutBack(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("8/p7/8/3k4/8/4K3/P7/8 w", players(player.Hand, player.Hand))
		b.playByHand("a3", "a6")
		b.carry("e3", "e4")
		time.Sleep(7 * time.Second)
		require.Equal(t, new(physical.Square(20)), b.status().Hand.Stray)
		b.carry("e4", "e3")
		time.Sleep(time.Minute)
		assert.Zero(t, b.status().Hand)
		assert.Equal(t, 3, b.playByHand("Kd3").Ply)
	})
}

func TestNoGameIsTakenForOneAtOdds(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.playByHand("Nf3", "Nf6", "Nd4", "Ng8")
		knight := b.lift("d4")
		b.holdUp("e8")
		b.desk.Put(knight, b.at("d4"))
		time.Sleep(time.Minute)
		assert.Equal(t, 4, b.status().Ply, "a king was knocked while a piece was in the air")
	})
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Sensors.Confirm = true }, func(b *table) {
		b.start("rnbqkbnr/ppp1pppp/8/8/3p4/8/PPP1PPPP/RNBQKBNR w", players(player.Hand, player.Hand))
		number := b.rest().Game.Number
		b.lift("d4")
		b.carry("d1", "d4")
		time.Sleep(time.Minute)
		assert.Equal(t, number, b.status().Game.Number, "a capture of the only piece that was out")
	})
}

func TestPiecesThatWereLeftOffMayComeBackAtFirst(t *testing.T) {
	t.Parallel()
	for _, pause := range []time.Duration{1100 * time.Millisecond, time.Minute} { // before the reply, and after
		onSensedTable(t, "lanes", func(b *table) {
			queen, rook := b.lift("d1"), b.lift("h1")
			b.carry("e2", "e4")
			time.Sleep(pause)
			for i, square := range []string{"d1", "h1"} {
				b.desk.Put([]int{queen, rook}[i], b.at(square))
				time.Sleep(time.Minute)
			}
			status := b.rest()
			assert.Equal(t, rules.Start(), status.Game.Moves.At(0).Position())
			assert.Equal(t, 4, b.playByHand("Qe2").Ply)
			assert.Equal(t, 1, strings.Count(b.kept(), "[Event"))
			assert.NotContains(t, b.kept(), "[FEN")
			b.requireTruthIsBelieved()
		})
	}
}

func TestTheQueenChoosesAtAnyStart(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		setup game.Setup
		halt  bool
	}{
		"for two people": {setup: players(player.Hand, player.Hand)},
		"turned":         {setup: game.Setup{Turned: true}},
		"halted":         {halt: true},
	} {
		onSensedTable(t, "lanes", func(b *table) {
			b.start("startpos", test.setup)
			g := b.rest().Game
			if test.halt {
				require.NoError(t, b.board.Halt())
			}
			b.carry(g.Square(3).String(), g.Square(26).String())
			if time.Sleep(time.Minute); test.halt {
				require.Equal(t, board.Halted, b.status().Board.State)
				b.desk.PressButton()
			}
			g = b.playByHand("e4").Game
			assert.Equal(t, 3, g.Level, name)
			assert.Equal(t, [2]player.Kind{player.Hand, player.Engine}, g.Players, name)
			b.requireTruthIsBelieved()
		})
	}
}

func TestAGUIsGameTakesNoGesture(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		p := b.join()
		p.Follow(moves(t, ""))
		time.Sleep(time.Minute)
		p.askHand(moves(t, ""))
		before := b.status().Game
		b.carry("d1", "c4")
		time.Sleep(time.Minute)
		b.holdUp("e8")
		b.carry("e1", "e4")
		b.carry("e8", "d5")
		time.Sleep(time.Minute)
		status := b.status()
		assert.Len(t, status.HandAsks(b.machine), 4, "the kings are asked for")
		assert.Equal(t, []int{before.Number, before.Level}, []int{status.Game.Number, status.Game.Level})
		assert.Equal(t, "gui", status.Game.Mode)
	})
}

func TestPuzzlesAreChosenShownAndLeftWithThePieces(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		said := b.listen()
		b.choose("a6")
		solving := func(s game.Status) bool {
			return s.Game.Mode == puzzles.Name && s.Refusal() == nil && game.Shown(s.Board)
		}
		b.until("a puzzle is set", solving)
		assert.Contains(t, said(), "To stop, put both kings in the centre")
		b.holdUp(b.kingOf(physical.Black))
		assert.Equal(t, "Do that again for the solution.\n", said())
		number := b.status().Game.Number
		b.holdUp(b.kingOf(physical.Black))
		b.until("the next is set", func(s game.Status) bool { return solving(s) && s.Game.Number > number })
		assert.Contains(t, said(), "The solution is")

		white, black := b.lift(b.kingOf(physical.White)), b.lift(b.kingOf(physical.Black))
		b.desk.Lift(b.at("e4"))
		b.desk.Lift(b.at("d5"))
		time.Sleep(handTime)
		b.desk.Put(white, b.at("e4"))
		b.desk.Put(black, b.at("d5"))
		b.until("they are left", func(s game.Status) bool { return s.Game.Mode != puzzles.Name })
		b.helpReset()
	})
}

func TestBlackPlaysAWholeGameOnATurnedBoard(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.holdUp("e8", "d8")
		g := b.until("White has moved", func(s game.Status) bool { return s.Ply == 1 && game.Shown(s.Board) }).Game
		require.True(t, g.Turned)
		on := func(square physical.Square) string { return g.Square(square).String() }
		const e1, e4, d5, e8 = 4, 28, 35, 60
		said := b.listen()
		b.holdUp(on(e1))
		assert.Contains(t, said(), "Hint: look at the black")
		b.rest()
		b.desk.Lift(b.at(on(e4)))
		b.carry(on(e8), on(d5))
		b.carry(on(e1), on(e4))
		b.helpReset()
		assert.Contains(t, b.kept(), `[Result "1-0"]`)
		assert.True(t, b.status().Game.Turned)
	})
}
