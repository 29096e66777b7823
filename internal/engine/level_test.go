package engine

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/dev/long"
	"lodestone/internal/engine/adaptive"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

var (
	matchGames  = flag.Int("match-games", 0, "play this many games between each level and the one below")
	matchEngine = flag.String("match-engine", "stockfish", "the command of the real engine for those")
)

const matchPlies = 120

var usualLevelTime = levelTime

// topLevelNodes stands in for the time of a real engine's top level. It is far fewer than Stockfish searches in
// that time.
const topLevelNodes = 40_000

type mover func(game *rules.Game, seed uint64) rules.Move

func moverOf(t *testing.T, e *Engine, level int) mover {
	return func(game *rules.Game, seed uint64) rules.Move {
		if game.Ply() < 4 {
			e.NewGame()
			require.NoError(t, e.Ready(t.Context()))
		}
		line := e.Think(t.Context(), Job{Game: game, Level: level, Seed: seed})
		require.NoError(t, e.Fallback())
		return line[0]
	}
}

func withNodes(t *testing.T, command string, nodes int64) mover {
	e := Open(t.TempDir(), config.Engine{Command: command, Limit: uci.Limits{Numbers: map[string]int64{"nodes": nodes}}})
	t.Cleanup(e.Close)
	return moverOf(t, e, 0)
}

// levelsOf gives one engine's levels, with no bound of time, so that they play the same moves on every computer.
func levelsOf(t *testing.T, command string) func(level int) mover {
	levelTime = time.Hour
	t.Cleanup(func() { levelTime = usualLevelTime })
	e := Open(t.TempDir(), config.Engine{Command: command})
	t.Cleanup(e.Close)
	return func(level int) mover { return moverOf(t, e, level) }
}

func atLevel(t *testing.T, command string, level int) mover {
	if command != Builtin && level == MaxLevel {
		return withNodes(t, command, topLevelNodes)
	}
	return levelsOf(t, command)(level)
}

func eachEngine(t *testing.T, test func(t *testing.T, command string)) {
	for _, command := range []string{Builtin, "stockfish"} {
		t.Run(command, func(t *testing.T) {
			if err := Open("", config.Engine{Command: command}).Fallback(); err != nil && !long.Wanted() {
				t.Skip(err)
			}
			test(t, command)
		})
	}
}

// beginner knows the values of the pieces and sees one capture in reply, but has no plan: it picks among equals by lot.
func beginner(game *rules.Game, seed uint64) (choice rules.Move) {
	position, random, best := game.Position(), rand.New(rand.NewPCG(seed, uint64(game.Ply()))), -1e9
	for _, move := range position.Moves() {
		after := position.After(move)
		replies, worst := after.Moves(), after.Lead(position.Turn())
		if len(replies) == 0 && after.InCheck() {
			return move
		}
		for _, reply := range replies {
			if after.Captured(reply) != physical.NoPiece {
				worst = min(worst, after.After(reply).Lead(position.Turn()))
			}
		}
		if score := float64(worst) + random.Float64(); score > best {
			best, choice = score, move
		}
	}
	return choice
}

// match returns a's points. Each random opening of two plies is played with both colours. At the last ply, a side
// that is a minor piece ahead has won.
func match(t *testing.T, a, b mover, games, plies int) (points float64) {
	t.Helper()
	for i := range games {
		points += playGame(t, a, b, i, plies)
	}
	return points
}

// playGame returns a's points in one game of a match.
func playGame(t *testing.T, a, b mover, i, plies int) float64 {
	t.Helper()
	game, colour := rules.RandomGame(rand.New(rand.NewPCG(uint64(i/2), 0)), 2), physical.Colour(i%2)
	for game.Ply() < plies && !game.Outcome().Over() {
		move := b
		if game.Position().Turn() == colour {
			move = a
		}
		var err error
		game, err = game.Play(move(game, uint64(i)))
		require.NoError(t, err)
	}
	switch outcome, lead := game.Outcome(), game.Position().Lead(colour); {
	case outcome.Ending == rules.Checkmate && outcome.Winner == colour, !outcome.Over() && lead >= 3:
		return 1
	case outcome.Ending == rules.Checkmate, !outcome.Over() && lead <= -3:
		return 0
	}
	return 0.5
}

// challenge has a level play the one below, and the beginner play level 1.
func challenge(t *testing.T, command string, level, games, plies int) {
	t.Helper()
	name, stronger := "a beginner", mover(beginner)
	if level > 1 {
		name, stronger = fmt.Sprint("level ", level), atLevel(t, command, level)
	}
	below := max(1, level-1)
	points := match(t, stronger, atLevel(t, command, below), games, plies)
	t.Logf("%s against level %d: %g of %d", name, below, points, games)
	assert.Greater(t, points, float64(games)/2, name)
}

// The top levels are too slow for every run.
func TestEachBuiltinLevelBeatsTheOneBelow(t *testing.T) {
	games, plies, top := 4, 60, 3
	if *matchGames > 0 {
		games, plies, top = *matchGames, matchPlies, MaxLevel
	}
	for level := 1; level <= top; level++ {
		t.Run(fmt.Sprint(level), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { challenge(t, Builtin, level, games, plies) })
		})
	}
}

func TestEachLevelOfARealEngineBeatsTheOneBelow(t *testing.T) {
	if *matchGames == 0 {
		t.Skip("a measurement, which -match-games asks for")
	}
	for level := 1; level <= MaxLevel; level++ {
		t.Run(fmt.Sprint(level), func(t *testing.T) { challenge(t, *matchEngine, level, *matchGames, matchPlies) })
	}
}

func TestTheAdaptiveLevelSettlesAtAnEvenScore(t *testing.T) {
	const settlingGames = 10
	if *matchGames == 0 {
		t.Skip("a measurement, which -match-games asks for")
	}
	for _, fixed := range []int{2, 4, 6} {
		person, at := atLevel(t, *matchEngine, fixed), levelsOf(t, *matchEngine)
		level, points, strengths := adaptive.First(), 0.0, 0.0
		opponent := func(game *rules.Game, seed uint64) rules.Move {
			return at(adaptive.ForMove(level.Strength, seed, game.Ply()))(game, seed)
		}
		for i := range settlingGames + *matchGames {
			scored := playGame(t, person, opponent, i, matchPlies)
			if i >= settlingGames {
				points, strengths = points+scored, strengths+level.Strength
			}
			level = level.After(scored)
		}
		games := float64(*matchGames)
		t.Logf("level %d scores %g of %g, against a mean strength of %.1f", fixed, points, games, strengths/games)
		assert.InDelta(t, 0.5, points/games, 0.1)
	}
}

func TestASeedRepeatsALevelsMoves(t *testing.T) {
	eachEngine(t, func(t *testing.T, command string) {
		move, start := atLevel(t, command, 1), rules.NewGame(rules.Start())
		moves := map[rules.Move]bool{}
		for seed := range uint64(5) {
			first := move(start, seed)
			assert.Equal(t, first, move(start, seed))
			moves[first] = true
		}
		assert.Greater(t, len(moves), 2)

		mateInOne, err := rules.ParseGame("startpos moves f2f3 e7e5 g2g4", nil)
		require.NoError(t, err)
		assert.Equal(t, "d8h4", move(mateInOne, 0).String())
	})
}

func BenchmarkTopBuiltinLevel(b *testing.B) {
	game, err := rules.ParseGame("fen r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N2/PP1P1PPP/RNBQR1K1 w", nil)
	require.NoError(b, err)
	for e := Open("", config.Engine{Command: Builtin}); b.Loop(); {
		e.Think(b.Context(), Job{Game: game, Level: MaxLevel})
	}
}
