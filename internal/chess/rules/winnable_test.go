package rules_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

const wall = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3"

func TestWhoCanWin(t *testing.T) {
	for fen, want := range map[string][2]bool{
		"startpos":                                        {true, true},
		wall:                                              {false, false},
		"4k3/8/8/p1p1p1p1/P1P1P1P1/8/P7/4K3":              {false, false}, // a pawn has a move left
		"4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3":              {false, false}, // its own pawns shut the bishop in
		"4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3":             {true, true},   // it can be given up for a pawn
		"4k3/8/8/p1p1p3/P1P1P3/8/8/4K3":                   {true, true},   // the kings walk round
		"3bk3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/3BK3":      {false, false},
		"4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K3 w - c6": {true, true},
		"7k/6Q1/8/8/8/8/8/K7 b":                           {false, false}, // the queen must be taken
		"7k/8/8/8/8/8/8/KQ6":                              {true, false},
	} {
		position := setupOf(t, fen)
		assert.Equal(t, want, [2]bool{position.CanWin(physical.White), position.CanWin(physical.Black)}, fen)
	}
	assert.Equal(t, rules.DeadPosition, rules.NewGame(setupOf(t, wall)).Outcome().Ending)
}

// Walls of random shapes, with random men behind them, are played at random.
func TestNobodyGivesCheckInADeadPosition(t *testing.T) {
	random, dead := rand.New(rand.NewPCG(1, 1)), 0
	for range 1500 {
		var placement physical.Placement
		for file := random.IntN(2); file < 8; file += 1 + random.IntN(2) {
			rank := 3 + random.IntN(4)/3
			placement[8*(rank-random.IntN(9)/8)+file], placement[8*(rank+1)+file] = 'P', 'p'
		}
		placement[random.IntN(24)], placement[40+random.IntN(24)] = physical.Piece("\x00BBNRP"[random.IntN(6)]), physical.Piece("\x00bb"[random.IntN(3)])
		placement[random.IntN(8)], placement[56+random.IntN(8)] = 'K', 'k'
		start, err := rules.ParseFEN(placement.String())
		if err != nil || rules.NewGame(start).Outcome().Ending != rules.DeadPosition {
			continue
		}
		dead++
		for position, ply := start, 0; ply < 40 && len(position.Moves()) > 0; ply++ {
			moves := position.Moves()
			position = position.After(moves[random.IntN(len(moves))])
			require.False(t, position.InCheck(), "%s came from %s", position.FEN(), start.FEN())
		}
	}
	assert.Greater(t, dead, 20)
}
