package review

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/puzzle"
	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/engine"
	"lodestone/internal/engine/search"
	"lodestone/physical"
)

// shallow is an analyst that no computer's speed or load can change.
type shallow struct{}

func (shallow) Name() string { return "a shallow search" }

func (shallow) Analyse(ctx context.Context, game *rules.Game, _ engine.Effort) (engine.Analysis, error) {
	if game.Outcome().Ending == rules.Checkmate {
		return engine.Analysis{Score: -uci.Checkmate}, nil
	}
	result := search.Best(ctx, game, search.Limits{Depth: 2}, func(uci.Info) {})
	return engine.Analysis{Score: result.Score, Line: result.Moves}, ctx.Err()
}

func reviewOf(t *testing.T, text string) *Review {
	t.Helper()
	game, err := pgn.NewReader(strings.NewReader(text)).Next()
	require.NoError(t, err)
	require.NoError(t, game.Err)
	done := 0
	r, err := Run(t.Context(), shallow{}, game.Played(), func(percent int) {
		assert.GreaterOrEqual(t, percent, done)
		done = percent
	})
	require.NoError(t, err)
	assert.GreaterOrEqual(t, done, 50)
	return r
}

const scholarsMate = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"

func TestJudgements(t *testing.T) {
	const mate = uci.Checkmate
	for _, c := range []struct {
		before, after uci.Score
		want          Judgement
	}{
		{0, -54, Sound}, {0, -55, Inaccuracy}, {0, -111, Mistake}, {0, -169, Blunder}, {0, 300, Sound},
		{2000, 1000, Sound},
		{-700, 3 - mate, Blunder}, {-701, 3 - mate, Mistake}, {-1000, 3 - mate, Inaccuracy},
		{mate - 2, 700, Blunder}, {mate - 2, 701, Mistake}, {mate - 2, 1000, Inaccuracy}, {mate - 2, 2 - mate, Blunder},
		{mate - 1, mate - 9, Sound}, {9 - mate, 1 - mate, Sound}, {mate - 1, mate, Sound},
	} {
		assert.Equal(t, c.want, Judge(c.before, c.after), "%v to %v", c.before, c.after)
	}
}

func TestAccuracy(t *testing.T) {
	r := reviewOf(t, "1. e4 e5 2. Nf3 Nc6")
	for i, scores := range [][2]uci.Score{{0, 0}, {0, 0}, {0, -200}, {200, 200}} {
		r.Moves[i].Before, r.Moves[i].After = scores[0], scores[1]
	}
	// White's second move loses 17.62 points, for 45.73%. The weights are 0.5 and 8.81, so the means are 62.76 and 48.65.
	assert.InDelta(t, 55.70, r.Summary(physical.White).Accuracy, 0.02)
	assert.InDelta(t, 100, r.Summary(physical.Black).Accuracy, 1e-9)
	assert.Zero(t, reviewOf(t, "1. e4").Summary(physical.Black))
}

func TestAGameIsJudgedAndWrittenForOtherReaders(t *testing.T) {
	r := reviewOf(t, scholarsMate)
	blunder := r.Moves[5]
	assert.Equal(t, "blunder 3... Nf6", blunder.Judgement.String()+" "+blunder.Name())
	assert.Equal(t, 1, r.Summary(physical.Black).Counts[Blunder])
	assert.InDelta(t, 97.5, r.Chances()[7], 0.1)

	var text strings.Builder
	require.NoError(t, r.WritePGN(&text, map[string]string{"White": "Ann", "Result": "?"}))
	line := strings.ReplaceAll(text.String(), "\n", " ")
	assert.Contains(t, line, `[Opening "Bishop's Opening"]`)
	assert.Regexp(t, `3\.\.\. Nf6 \$4 \{ \[%eval #1\] Blunder\. \S+ was best\. \} \(3\.\.\. [^)]+\) 4\. Qxf7# 1-0`, line)
	again, err := pgn.NewReader(strings.NewReader(text.String())).Next()
	require.NoError(t, err)
	assert.Equal(t, r.Game.String(), again.Played().String())
	assert.Equal(t, "Ann", again.Tags["White"])
}

func TestThrowingAWinAwayByStalemateIsABlunder(t *testing.T) {
	r := reviewOf(t, "[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 1\"]\n1. Qf7")
	assert.Equal(t, Blunder, r.Moves[0].Judgement)
	assert.Equal(t, "Qf8#", r.Moves[0].BetterName())
}

// stopwatch adds up the time that a review allows its engine, and finds fault with as many moves as it can.
type stopwatch struct {
	shallow
	allowed time.Duration
}

func (s *stopwatch) Analyse(_ context.Context, game *rules.Game, effort engine.Effort) (engine.Analysis, error) {
	s.allowed += effort.Time
	return engine.Analysis{Score: 500, Line: game.Position().Moves()[:1]}, nil
}

func TestFortyMovesAreAllowedTwentyFiveSeconds(t *testing.T) {
	game, watch := rules.RandomGame(rand.New(rand.NewPCG(1, 0)), 80), &stopwatch{}
	require.Equal(t, 80, game.Ply())
	_, err := Run(t.Context(), watch, game, func(int) {})
	require.NoError(t, err)
	assert.InDelta(t, 24, watch.allowed.Seconds(), 1)
}

func TestAMistakeBecomesAPuzzleThatAnySoundMoveSolves(t *testing.T) {
	mistakes := reviewOf(t, scholarsMate).Mistakes(physical.Black)
	require.Len(t, mistakes, 1)
	p, err := mistakes[0].Puzzle(t.Context(), shallow{})
	require.NoError(t, err)
	require.NoError(t, p.Check())
	assert.Equal(t, "d1h5", p.Line[0].String())
	for text, want := range map[string]puzzle.Verdict{"Qe7": puzzle.Solved, "Qf6": puzzle.Solved, "g6": puzzle.Solved, "Nf6": puzzle.Wrong, "a6": puzzle.Wrong} {
		move, err := p.At(1).ParseMove(text)
		require.NoError(t, err)
		assert.Equal(t, want, p.Judge(1, move), text)
	}
}
