package game_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/game"
	"lodestone/internal/game/player"
)

// afterPromotion has a pawn take on a8 by hand, where Black's queen can take it.
func afterPromotion(t *testing.T, test func(*table)) {
	t.Helper()
	onChangedTable(t, "lanes", filepath.Join(t.TempDir(), "journal"), withSensors, func(b *table) {
		b.start("r2qkbnr/pPpppppp/8/8/8/8/P1PPPPPP/RNBQKBNR w", players(player.Hand, player.Page))
		b.rest()
		b.lift("a8")
		b.carry("b7", "a8")
		b.until("the promotion is read", func(s game.Status) bool { return s.Ply == 1 })
		test(b)
		b.requireTruthIsBelieved()
	})
}

func TestTheGantryWaitsForAPawnToBeExchanged(t *testing.T) {
	t.Parallel()
	afterPromotion(t, func(b *table) {
		drags, spare := b.desk.State().Drags, b.machine.Spares[0].At
		require.NoError(t, b.games.Enter(t.Context(), "Qxa8"))
		time.Sleep(2500 * time.Millisecond)
		require.Equal(t, drags, b.desk.State().Drags)
		pawn := b.lift("a8")
		b.desk.Put(b.desk.Lift(spare), b.at("a8"))
		b.desk.Put(pawn, spare)
		assert.Equal(t, 2, b.rest().Ply)
	})
}

func TestAPawnThatIsNeverExchangedMovesAsItsPiece(t *testing.T) {
	t.Parallel()
	afterPromotion(t, func(b *table) {
		b.enter("h6")
		b.restart()
		b.playByHand("Qxa7")
		b.enter("h5 Qa3 h4")
		assert.Equal(t, "a3", b.status().Board.StandIns[0].Square.String())
	})
}
