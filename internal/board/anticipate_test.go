package board_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/engine"
	"lodestone/internal/rules"
	"lodestone/internal/uci"
	"lodestone/physical"
)

func TestTheHeadWaitsUnderTheVictim(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		p, g := b.join(), game(t, "e2e4 d7d5 g1f3 a7a6")
		p.Follow(g)
		drags := b.requireShows("e2e4 d7d5 g1f3 a7a6")
		capture := game(t, "e2e4 d7d5 e4d5").Last()
		p.Expect(g.Position(), capture)
		assert.Equal(t, drags, b.requireShows("e2e4 d7d5 g1f3 a7a6"))
		assert.Equal(t, b.machine.Centre(capture.To), b.Head())
	})
}

func TestAFlickeringVariationDoesNotShakeTheGantry(t *testing.T) {
	for _, period := range []time.Duration{20 * time.Millisecond, 300 * time.Millisecond} {
		onTable(t, "lanes", "", func(b *table) {
			p := b.join()
			p.Follow(game(t, ""))
			for i := range 100 {
				p.Expect(rules.Start(), game(t, []string{"a2a3", "h2h3"}[i%2]).Last())
				time.Sleep(period)
			}
			_, travels := b.counts()
			assert.LessOrEqual(t, travels, 3)
		})
	}
}

var stockfishGames = flag.Int("stockfish-games", 0, "the number of games over which to measure anticipation; each takes over a minute")

// thought is what an engine said about one move, and when.
type thought struct {
	game    *rules.Game // after the move
	guesses []guess
	length  time.Duration
}

type guess struct {
	after time.Duration
	move  rules.Move
}

// TestAnticipationWithStockfish has Stockfish play itself in real time, and replays what it said on the virtual clock.
func TestAnticipationWithStockfish(t *testing.T) {
	if *stockfishGames == 0 {
		t.Skip("a measurement, which -stockfish-games asks for")
	}
	path, err := engine.Find("", "stockfish")
	require.NoError(t, err)
	stockfish, random := engine.New(path), rand.New(rand.NewPCG(1, 0))
	defer stockfish.Close()
	var moves int
	var with, without time.Duration
	for range *stockfishGames {
		var thoughts []thought
		stockfish.NewGame()
		require.NoError(t, stockfish.Ready(t.Context()))
		for g := rules.RandomGame(random, 2); g.Ply() < 80 && len(g.Position().Moves()) > 0; {
			now, began := thought{}, time.Now()
			line := stockfish.Think(t.Context(), engine.Job{Game: g, Limits: uci.MoveTime(time.Second), Began: began, Info: func(info string) {
				if variation := uci.Variation(info); len(variation) > 0 {
					now.guesses = append(now.guesses, guess{time.Since(began), variation[0]})
				}
			}})
			g, err = g.Play(line[0])
			require.NoError(t, err)
			now.game, now.length = g, time.Since(began)
			thoughts = append(thoughts, now)
		}
		for _, side := range []physical.Colour{physical.White, physical.Black} {
			with, without = with+replay(t, thoughts, side, true), without+replay(t, thoughts, side, false)
		}
		moves += len(thoughts)
	}
	ratio := with.Seconds() / without.Seconds()
	t.Logf("%d moves: %.3f s with, %.3f s without, ratio %.3f", moves, with.Seconds()/float64(moves), without.Seconds()/float64(moves), ratio)
	assert.LessOrEqual(t, ratio, 0.8)
}

// replay returns the total time from each bestmove of one side to the board's rest.
func replay(t *testing.T, thoughts []thought, side physical.Colour, anticipate bool) (total time.Duration) {
	t.Helper()
	onTable(t, "lanes", "", func(b *table) {
		p := b.join()
		for _, thought := range thoughts {
			before := thought.game.At(thought.game.Ply() - 1)
			if before.Position().Turn() != side {
				continue
			}
			p.Follow(before)
			require.NoError(t, p.Wait(b.t.Context()))
			began := time.Now()
			for _, g := range thought.guesses {
				if time.Sleep(g.after - time.Since(began)); anticipate {
					p.Expect(before.Position(), g.move)
				}
			}
			time.Sleep(thought.length - time.Since(began))
			began = time.Now()
			p.Follow(thought.game)
			require.NoError(t, p.Wait(b.t.Context()))
			total += time.Since(began)
		}
	})
	return total
}
