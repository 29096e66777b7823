package engine

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
)

var allEndings = flag.Bool("all-endings", false, "play every ending at every level, against Stockfish's defence")

// wonEndings begins with the three of every run: one to mate, one to promote, and one with too many men to solve.
var wonEndings = []string{
	"8/8/8/4k3/8/8/8/R3K3 w",
	"3k4/3p4/8/8/8/8/8/3K4 b",
	"8/8/8/4k3/8/8/8/RR1QK3 w",
	"8/8/8/4k3/8/8/8/3QK3 w",
	"8/8/8/4k3/8/8/8/2B1KB2 w",
	"8/8/8/4k3/8/8/8/1N2KB2 w",
	"8/8/8/4k3/8/8/8/RN2KB2 w",
	"8/8/8/4k3/8/8/8/1N2KBN1 w",
	"8/8/8/4k3/8/8/P6P/4K3 w",
	"8/8/8/4k3/8/8/PP3PPP/4K3 w",
}

// flee is a bare king that takes what it can, and otherwise keeps to the middle.
func flee(game *rules.Game, seed uint64) (choice rules.Move) {
	position, random, best := game.Position(), rand.New(rand.NewPCG(seed, uint64(game.Ply()))), -1e9
	for _, move := range position.Moves() {
		file, rank := move.To.File(), move.To.Rank()
		score := float64(9*position.After(move).Lead(position.Turn())+min(file, 7-file)+min(rank, 7-rank)) + random.Float64()
		if score > best {
			best, choice = score, move
		}
	}
	return choice
}

// finish returns how many moves the side to move takes to mate.
func finish(t *testing.T, fen string, attacker, defender mover) int {
	t.Helper()
	start, err := rules.ParseFEN(fen)
	require.NoError(t, err)
	game := rules.NewGame(start)
	for !game.Outcome().Over() {
		game, err = game.Play([]mover{attacker, defender}[game.Ply()%2](game, 1))
		require.NoError(t, err)
	}
	assert.Equal(t, rules.Checkmate, game.Outcome().Ending, game.String())
	return (game.Ply() + 1) / 2
}

func TestEveryLevelMatesABareKing(t *testing.T) {
	endings, tested, defender := wonEndings[:3], []int{1, 6}, mover(flee)
	if *allEndings {
		endings, tested, defender = wonEndings, []int{1, 2, 3, 4, 5, 6, 7, 8}, withNodes(t, "stockfish", 3000)
	}
	eachEngine(t, func(t *testing.T, command string) {
		at := levelsOf(t, command)
		if *allEndings {
			levelTime = usualLevelTime // or the top level would search each position to its full depth
		}
		for _, fen := range endings {
			var lengths []int
			for _, level := range tested {
				lengths = append(lengths, finish(t, fen, at(level), defender))
			}
			t.Log(fen, lengths)
			if fen == wonEndings[0] {
				assert.Greater(t, lengths[0], lengths[len(lengths)-1], "the lowest level dawdles")
			}
		}
	})
}
