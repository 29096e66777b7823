package board_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/board/belief"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

const toPromotion = "h2h4 g7g5 h4g5 h7h6 g5h6 a7a6 h6h7 a6a5"

// playByHand makes plain moves and captures. It leaves each victim off the table, and a promoted pawn as it is.
func (f *fixture) playByHand(before string, moves ...string) {
	for _, move := range moves {
		f.desk.Lift(f.at(move[2:4]))
		f.desk.Put(f.desk.Lift(f.at(move[:2])), f.at(move[2:4]))
		f.Add(board.Job{Want: f.after(before + " " + move), HandFrom: new(f.after(before)), Move: true})
		time.Sleep(time.Minute)
		before += " " + move
	}
}

// answer lifts and puts back each piece that is to be checked, and brings the others.
func (f *fixture) answer() {
	time.Sleep(10 * time.Minute)
	fault := f.status().Fault
	for _, check := range fault.Checks {
		piece := f.desk.Lift(check.At)
		time.Sleep(time.Second)
		f.desk.Put(piece, check.At)
	}
	f.follow(fault)
	time.Sleep(10 * time.Minute)
}

func TestAPawnThatMayHaveBeenExchangedCostsASetUpOneQuestionAtMost(t *testing.T) {
	for name, want := range map[string]string{
		"it is wanted as a pawn where it stands":        "4k3/8/8/8/8/8/6P1/4K3",
		"it is wanted as a queen, and so are all pawns": "4k3/8/8/8/P7/8/1PPPPPQP/4K1P1",
	} {
		onDesk(t, "lanes", withSensors, func(f *fixture) {
			f.reach(toPromotion)
			f.playByHand(toPromotion, "h7g8q", "a5a4", "g2g3", "a4a3", "g8g4", "b7b6", "g4h3", "b6b5", "h3g2")
			placement, err := physical.ParsePlacement(want)
			require.NoError(t, err)
			f.Divert(board.Job{Want: placement}, false)
			f.answer()
			require.Equal(t, board.AtRest, f.status().State, name)
			require.Empty(t, f.status().Stuck, name)
		})
	}
}

func TestAPawnMayBeExchangedWhileTheBoardIsOff(t *testing.T) {
	onDesk(t, "lanes", withSensors, func(f *fixture) {
		f.reach(toPromotion + " h7g8q a5a4 b2b4 b7b6 b4b5 h8h6 c2c4 c7c6 b5c6 b6b5 c6c7 b5b4")
		game := toPromotion + " h7g8q a5a4 b2b4 b7b6 b4b5 h8h6 c2c4 c7c6 b5c6 b6b5 c6c7 b5b4 c7b8q"
		f.reach(game)
		f.reach(game + " a8a7 g8f8")
		f.reach(game + " a8a7 g8f8 e8f8")
		f.Close()
		f.open()
		require.True(t, slices.ContainsFunc(f.status().Unsure, func(u board.Unsure) bool {
			return u.At == f.at("b8") && u.May == belief.Of('P')|belief.Of('Q')
		}))
	})
}

func TestASlotIsAskedAboutBeforeAPawnThatMayHaveBeenExchangedIsPointedAt(t *testing.T) {
	maskAllButG8 := func(c *config.Config) {
		withSensors(c)
		for square := range physical.Squares {
			if square.String() != "g8" {
				c.Sensors.Masked = append(c.Sensors.Masked, square)
			}
		}
	}
	onDesk(t, "lanes", maskAllButG8, func(f *fixture) {
		f.reach(toPromotion)
		f.playByHand(toPromotion, "h7g8q")
		fewPieces, err := physical.ParsePlacement("4k1R1/8/8/8/8/8/8/4K3")
		require.NoError(t, err)
		f.Divert(board.Job{Want: fewPieces}, false)
		time.Sleep(time.Minute)
		require.Empty(t, f.status().Stuck)
		require.NotEmpty(t, f.requireStopped(board.HelpNeeded).Checks)
	})
}
