package game_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/game"
	"lodestone/internal/game/player"
)

func (b *table) tidy() {
	for i, piece := range b.machine.StartLayout().Pieces {
		b.desk.Put(i, piece.At)
	}
}

// afterTidying runs a test just after a game was tidied away: with the service running, and with a new one.
func afterTidying(t *testing.T, test func(*table)) {
	t.Helper()
	for _, overnight := range []bool{false, true} {
		onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
			b.start("startpos", players(player.Hand, player.Hand))
			b.playByHand("e4", "e5", "Nf3")
			if overnight {
				b.close()
				b.desk.KillHost(true)
			}
			b.tidy()
			if overnight {
				b.open()
			}
			test(b)
			assert.Contains(t, b.kept(), "2. Nf3")
		})
	}
}

func TestAPositionThatIsAskedForAfterTidyingIsSetUp(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"d2d4", "e2e4 e7e5 g1f3"} {
		afterTidying(t, func(b *table) {
			b.start(moves(t, text).Position().FEN(), twoPeople)
			assert.NotZero(t, b.requireShows(text))
			assert.Equal(t, twoPeople.Players, b.status().Game.Players)
			assert.Zero(t, b.status().Board.Fault)
		})
	}
}

func TestAGUIsGameAfterTidyingIsSetUp(t *testing.T) {
	t.Parallel()
	afterTidying(t, func(b *table) {
		p := b.join()
		p.Follow(moves(t, "d2d4"))
		require.NoError(t, p.Wait(b.t.Context()))
		assert.Equal(t, 1, b.requireShows("d2d4"))
	})
}

func TestTidyingIsNoticedAtTheFirstReading(t *testing.T) {
	t.Parallel()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
		b.playByHand("e4")
		b.close()
		b.desk.KillHost(true)
		b.tidy()
		b.open()
		b.start("startpos", players(player.Hand, player.Hand))
		time.Sleep(handTime)
		b.carry("d2", "d4")
		b.requireShows("d2d4")
	})
}

func TestAGUIThatAwaitsAMoveKeepsItsGameThroughTidying(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		p, g := b.join(), moves(t, "e2e4 e7e5")
		p.Follow(g)
		answer := p.askHand(g)
		b.requireShows("e2e4 e7e5")
		b.tidy()
		assert.Equal(t, 4, b.requireShows("e2e4 e7e5"))
		b.carry("d2", "d4")
		assert.Equal(t, "d2d4", (<-answer).String())
	})
}

func TestAGUIsGameThatIsTidiedAwayIsNotSetUpAgain(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		b.join().Follow(moves(t, "e2e4 e7e5"))
		drags := b.requireShows("e2e4 e7e5")
		b.tidy()
		assert.Equal(t, drags, b.requireShows(""))
	})
}

func TestAGUIsGameIsTidiedAwayWithMovesStillToShow(t *testing.T) {
	t.Parallel()
	const text = "e2e4 e7e5 g1f3 b8c6"
	for _, rests := range []bool{true, false} {
		onSensedTable(t, "lanes", func(b *table) {
			p := b.join()
			if rests {
				p.Follow(moves(t, "e2e4 e7e5"))
				b.requireShows("e2e4 e7e5")
			} else {
				p.playOut("e2e4 e7e5 g1f3")
				b.until("the third move is next", func(s game.Status) bool { return s.Board.Jobs == 1 })
			}
			require.NoError(t, b.board.Halt())
			p.Follow(moves(t, text))
			p.Leave()
			drags := b.desk.State().Drags
			b.tidy()
			time.Sleep(time.Minute)
			b.desk.ParkByHand()
			require.NoError(t, b.games.Resume(b.t.Context(), 0))
			assert.Equal(t, drags, b.requireShows(""))
			assert.Contains(t, b.kept(), "Nc6")
		})
	}
}

func TestAGUIsGameThatGoesOnAfterTidyingIsSetUp(t *testing.T) {
	t.Parallel()
	for _, overnight := range []bool{false, true} {
		onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
			p := b.join()
			p.Follow(moves(t, "e2e4 e7e5"))
			b.requireShows("e2e4 e7e5")
			if overnight {
				b.close()
				b.desk.KillHost(true)
			}
			b.tidy()
			if overnight {
				b.open()
				p = b.join()
			} else {
				time.Sleep(handTime)
			}
			p.Follow(moves(t, "e2e4 e7e5 g1f3"))
			b.requireShows("e2e4 e7e5 g1f3")
		})
	}
}

func TestAnAssumedPositionWaitsForItsPieces(t *testing.T) {
	t.Parallel()
	onSensedTable(t, "lanes", func(b *table) {
		require.NoError(t, b.games.Assume(b.t.Context(), moves(t, "e2e4").Position()))
		time.Sleep(time.Minute)
		b.carry("e2", "e4")
		assert.Zero(t, b.requireShows("e2e4"))
		assert.Equal(t, game.Hand{}, b.status().Hand)
	})
}

func TestAFirstMoveMayFollowTidyingAtOnce(t *testing.T) {
	t.Parallel()
	for _, turned := range []bool{false, true} {
		for _, pause := range []time.Duration{100 * time.Millisecond, 1100 * time.Millisecond} {
			onSensedTable(t, "lanes", func(b *table) {
				setup := players(player.Hand, player.Hand)
				setup.Turned = turned
				b.start("startpos", setup)
				b.playByHand("e4", "e5", "Nf3", "Nc6")
				g := b.status().Game
				for _, back := range slices.Backward(g.Moves.Since(0)) {
					b.carry(g.Square(back.Last().To).String(), g.Square(back.Last().From).String())
				}
				time.Sleep(pause)
				next := moves(t, "d2d4")
				b.makeMove(game.Game{Moves: next.At(0), Turned: turned}, next.Last())
				status := b.until("it is answered", func(s game.Status) bool { return s.Ply == 2 && s.Board.Jobs == 0 })
				assert.True(t, status.Game.Moves.Extends(next))
				assert.Equal(t, turned, status.Game.Turned)
				assert.Contains(t, b.kept(), "Nc6")
				assert.Empty(t, b.desk.State().Accidents)
			})
		}
	}
}
