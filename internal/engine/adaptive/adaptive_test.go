package adaptive

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// play has a model of a person play: a level's difference wins seven games of eight, as between the fixed levels.
func play(level Level, person float64, games int, random *rand.Rand) (after Level, share float64) {
	for range games {
		points := 0.0
		if random.Float64() < 1/(1+math.Pow(7, level.Strength-person)) {
			points = 1
		}
		level, share = level.After(points), share+points/float64(games)
	}
	return level, share
}

func TestItSettlesAtAnEvenScoreAndFollowsAPersonWhoImproves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	level := First()
	for _, person := range []float64{1.8, 4.5, 7, 3} {
		var share float64
		level, _ = play(level, person, 15, random)
		assert.InDelta(t, person, level.Strength, 1)
		level, share = play(level, person, 100, random)
		assert.InDelta(t, 0.5, share, 0.06, person)
	}
}

func TestItStaysWithinTheLevelsAndADrawMovesNothing(t *testing.T) {
	high, low := First(), First()
	for range 20 {
		high, low = high.After(1), low.After(0)
	}
	assert.Equal(t, []float64{8, 1, 2}, []float64{high.Strength, low.Strength, First().After(0.5).Strength})
}

func TestAStrengthBetweenTwoLevelsSharesTheMoves(t *testing.T) {
	moves := map[int]int{}
	for ply := range 1000 {
		moves[ForMove(3.25, 7, ply)]++
		require.Equal(t, 8, ForMove(8, 7, ply))
	}
	assert.Len(t, moves, 2)
	assert.InDelta(t, 250, moves[4], 40)
}

func TestTheStore(t *testing.T) {
	home := t.TempDir()
	level, err := Load(home)
	require.NoError(t, err)
	assert.Equal(t, First(), level)

	require.NoError(t, Save(home, level.After(1)))
	text, _ := os.ReadFile(path(home))
	assert.JSONEq(t, `{"version": 1, "strength": 3, "step": 1, "games": 1}`, string(text))
	level, err = Load(home)
	require.NoError(t, err)
	assert.Equal(t, First().After(1), level)

	for text, cause := range map[string]string{`{"version": 2}`: "version is 2", `{"version": 1, "strength": 9}`: "strength is 9", "": "unexpected end"} {
		require.NoError(t, os.WriteFile(path(home), []byte(text), 0o600))
		_, err = Load(home)
		assert.ErrorContains(t, err, cause)
	}
}
