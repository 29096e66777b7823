package game_test

// Which question a yes answers.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
)

func TestAYesToOneChallengeIsNoYesToTheNext(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		require.NoError(t, o.bridge.Connect())
		first := o.server.Challenge(fake.GameOptions{})
		time.Sleep(time.Second)
		o.holdUp("e1", "e8")
		time.Sleep(time.Second)
		o.server.Answer(first, "cancel")
		second := o.server.Challenge(fake.GameOptions{})
		o.holdUp("e1", "e8")
		time.Sleep(3 * time.Second)
		require.Empty(t, o.server.Requests("/accept"))

		o.holdUp("e1", "e8")
		status := o.until("a game has begun", func(s game.Status) bool { return remote.Playing(&s.Game) })
		assert.Equal(t, second, remote.Of(&status.Game).ID)
	})
}

// pressButton returns once a press has been answered, and another would not be the half of a double one.
func (b *table) pressButton() {
	b.desk.PressButton()
	time.Sleep(3 * time.Second)
}

// requireHaltEndsAtSecondPress is for a halted board on which a press may mean something else.
func (b *table) requireHaltEndsAtSecondPress() {
	b.t.Helper()
	said := b.listen()
	b.pressButton()
	require.Equal(b.t, board.Halted, b.status().Board.State)
	assert.Contains(b.t, said(), "Do that again to end the halt.")
	b.pressButton()
	assert.False(b.t, b.status().Board.Fault.Halted)
}

func TestAPressThatConfirmsAMoveEndsNoHalt(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); c.Sensors.Confirm = true }, func(b *table) {
		b.start("startpos", players(player.Hand, player.Hand))
		b.rest()
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Minute)
		said := b.listen()
		for ply, move := range []string{"e2e4", "e7e5", "g1f3"} {
			b.carry(move[:2], move[2:])
			time.Sleep(time.Second)
			b.pressButton()
			require.Equal(t, ply+1, b.status().Ply)
			require.Equal(t, board.Halted, b.status().Board.State)
		}
		assert.NotContains(t, said(), "halt", "such a press answers nothing else")
		piece := b.lift("b8")
		b.pressButton()
		require.Contains(t, said(), "still halted", "nor does one that finds no move end the halt")
		b.desk.Put(piece, b.at("b8"))
		b.pressButton()
		b.rest()
	})
}

func TestAPressJustAfterAHaltDoesNotEndIt(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Second)
		b.requireHaltEndsAtSecondPress()
	})
}

func TestAPressForOneHaltIsNoPressForTheNext(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Second)
		b.pressButton()
		require.NoError(t, b.board.Resume(b.t.Context(), b.status().Board.Fault.Number))
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Second)
		b.requireHaltEndsAtSecondPress()
	})
}

func TestAPressThatMayAcceptAnOfferDoesNotEndAHalt(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		g := o.joinNew(rapid, lichess.Request{Player: player.Hand})
		o.moveByHand("e4")
		require.NoError(t, g.Play("e7e5"))
		o.settle(g)
		g.OfferDraw()
		require.NoError(t, o.board.Halt())
		time.Sleep(time.Minute)
		o.requireHaltEndsAtSecondPress()
		assert.False(t, o.status().Game.Result.Over())
	})
}

func TestAPressThatMayKeepABlunderDoesNotEndAHalt(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		require.NoError(t, coach.SetGuard(b.games, true))
		b.start(backRanks, twoPeople)
		b.blunder()
		require.NoError(t, b.board.Halt())
		time.Sleep(time.Minute)
		b.requireHaltEndsAtSecondPress()
	})
}
