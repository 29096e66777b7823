package announce

// The modes that bring their own words.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/coach"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/player"
)

// backRanks has Ra8 mate, and Ra3 allow Rb1 mate.
const backRanks = "6k1/1p3ppp/8/8/8/8/1r3PPP/R5K1 w - - 0 1"

func TestTheCoachIsHeard(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		r.openings = true
		r.begin("", game.Setup{})
		r.carry("c2", "c4")
		r.hears(5*time.Second, "move: pawn c4", "opening: English Opening.")

		r.begin(backRanks, game.Setup{Players: [2]player.Kind{player.Hand, player.Engine}})
		for _, want := range []string{"hint: Hint: look at the white rook on a1.", "hint: Hint: play rook a8, checkmate, from a1 to a8."} {
			_, err := coach.GiveHint(r.t.Context(), r.games)
			require.NoError(r.t, err)
			r.hears(10*time.Second, want) // by when the gantry has pointed
		}
		require.NoError(r.t, coach.SetGuard(r.games, true))
		r.carry("a1", "a3")
		r.hears(20*time.Second, "move: rook a3", "blunder: That is a blunder: it allows a mate. You may take it back.")
	})
}

func TestAPuzzleIsHeard(t *testing.T) {
	inRoom(t, "lanes", func(r *room) {
		start, err := rules.ParseFEN(backRanks)
		require.NoError(r.t, err)
		mate := puzzle.Puzzle{ID: "mate", Start: start, Line: []rules.Move{{From: 0, To: 56}}}
		require.NoError(r.t, puzzles.StartList(r.games, []puzzle.Puzzle{mate}, [2]string{}, nil))
		r.hears(10*time.Minute, "puzzle: Find the best move for white.", "turn: White to move.")
		r.carry("a1", "a3")
		r.hears(time.Minute, "wrong: rook a3 is not it. Try again.")
		r.carry("a1", "a8")
		assert.Equal(r.t, []string{"move: rook a8, check", "check: check", "solved: That is it."}, lines(r.listen(5 * time.Second))[:3])
	})
}
