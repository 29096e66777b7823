package game_test

import (
	"cmp"
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/chess/rules"
	"lodestone/internal/chess/uci"
	"lodestone/internal/dev/desk"
	"lodestone/internal/engine"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/local"
	"lodestone/internal/game/player"
	"lodestone/internal/machine/config"
	"lodestone/physical"
)

func TestTheHeadWaitsUnderTheVictim(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		p, g := b.join(), moves(t, "e2e4 d7d5 g1f3 a7a6")
		p.Follow(g)
		drags := b.requireShows("e2e4 d7d5 g1f3 a7a6")
		capture := moves(t, "e2e4 d7d5 e4d5").Last()
		p.Expect(g.Position(), capture)
		assert.Equal(t, drags, b.requireShows("e2e4 d7d5 g1f3 a7a6"))
		assert.Equal(t, b.machine.Centre(capture.To), b.desk.State().Head)
	})
}

func TestAFlickeringVariationDoesNotShakeTheGantry(t *testing.T) {
	t.Parallel()
	for _, period := range []time.Duration{20 * time.Millisecond, 300 * time.Millisecond} {
		onTable(t, "lanes", "", func(b *table) {
			p := b.join()
			p.Follow(moves(t, ""))
			for i := range 100 {
				p.Expect(rules.Start(), moves(t, []string{"a2a3", "h2h3"}[i%2]).Last())
				time.Sleep(period)
			}
			assert.LessOrEqual(t, b.desk.State().Steps, 3*desk.StepsPerSegment, "it made three travels at most")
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

// stockfishThoughts has Stockfish play itself in real time, at a second a move, for replaying on the virtual clock.
var stockfishThoughts = sync.OnceValues(func() (games [][]thought, err error) {
	stockfish, random := engine.Open("", config.Engine{Command: "stockfish"}), rand.New(rand.NewPCG(1, 0))
	defer stockfish.Close()
	for range *stockfishGames {
		var thoughts []thought
		stockfish.NewGame()
		if err := cmp.Or(stockfish.Fallback(), stockfish.Ready(context.Background())); err != nil {
			return nil, err
		}
		for g := rules.RandomGame(random, 2); g.Ply() < 80 && !g.Outcome().Over(); {
			now, began := thought{}, time.Now()
			line := stockfish.Think(context.Background(), engine.Job{Game: g, Limits: uci.MoveTime(time.Second), Guess: func(move rules.Move) {
				now.guesses = append(now.guesses, guess{time.Since(began), move})
			}})
			if g, err = g.Play(line[0]); err != nil {
				return nil, err
			}
			now.game, now.length = g, time.Since(began)
			thoughts = append(thoughts, now)
		}
		games = append(games, thoughts)
	}
	return games, nil
})

func needThoughts(t *testing.T) [][]thought {
	t.Helper()
	if *stockfishGames == 0 {
		t.Skip("a measurement, which -stockfish-games asks for")
	}
	games, err := stockfishThoughts()
	require.NoError(t, err)
	return games
}

func TestAnticipationWithStockfish(t *testing.T) {
	t.Parallel()
	var plies int
	var with, without time.Duration
	for _, thoughts := range needThoughts(t) {
		for _, side := range []physical.Colour{physical.White, physical.Black} {
			with, without = with+rethink(t, thoughts, side, true), without+rethink(t, thoughts, side, false)
		}
		plies += len(thoughts)
	}
	ratio := with.Seconds() / without.Seconds()
	t.Logf("%d moves: %.3f s with, %.3f s without, ratio %.3f", plies, with.Seconds()/float64(plies), without.Seconds()/float64(plies), ratio)
	assert.LessOrEqual(t, ratio, 0.8)
}

// recordedEngine thinks as Stockfish did, and for as long.
type recordedEngine []thought

func (r recordedEngine) Choose(ctx context.Context, turn player.Turn) (rules.Move, bool) {
	i := slices.IndexFunc(r, func(t thought) bool { return t.game.Ply() == turn.Game.Ply()+1 && t.game.Extends(turn.Game) })
	if i < 0 {
		return rules.Move{}, false
	}
	began := time.Now()
	for _, g := range append(slices.Clone(r[i].guesses), guess{r[i].length, r[i].game.Last()}) {
		select {
		case <-time.After(g.after - time.Since(began)):
			turn.Guess(g.move)
		case <-ctx.Done():
			return rules.Move{}, false
		}
	}
	return r[i].game.Last(), true
}

// TestReplyTimeWithStockfish measures from a person's piece landing to the reply at rest, up to any promotion.
func TestReplyTimeWithStockfish(t *testing.T) {
	t.Parallel()
	assert.LessOrEqual(t, replySeconds(t, "no slot sensed", func(*config.Sensors) {}), 3.6)
	assert.LessOrEqual(t, replySeconds(t, "every slot sensed", func(s *config.Sensors) { s.Slots = 32 }), 3.3)
	assert.LessOrEqual(t, replySeconds(t, "captured_off_slots", func(s *config.Sensors) { s.CapturedOffSlots = true }), 3.3)
}

func replySeconds(t *testing.T, name string, adjust func(*config.Sensors)) float64 {
	t.Helper()
	var replies int
	var total time.Duration
	for _, thoughts := range needThoughts(t) {
		for _, person := range []physical.Colour{physical.White, physical.Black} {
			onChangedTable(t, "lanes", "", func(c *config.Config) { withSensors(c); adjust(&c.Sensors) }, func(b *table) {
				time.Sleep(time.Second)
				b.games.SetEngine(recordedEngine(thoughts))
				b.start("startpos", players(player.Hand, player.Hand))
				b.playByHand(thoughts[0].game.At(1).Last().String(), thoughts[0].game.At(2).Last().String())
				setup := players(player.Engine, player.Engine)
				setup.Players[person] = player.Hand
				require.NoError(t, local.PlayOn(b.games, setup))
				for i := int(person); i+1 < len(thoughts); i += 2 {
					if thoughts[i].game.Last().Promotion+thoughts[i+1].game.Last().Promotion != physical.Unknown {
						break
					}
					g := b.rest().Game
					time.Sleep(5 * time.Second)
					b.makeMove(g, thoughts[i].game.Last())
					landed := time.Now()
					b.until("the reply is at rest", func(s game.Status) bool {
						return s.Ply == thoughts[i+1].game.Ply() && s.Board.State == board.AtRest
					})
					replies, total = replies+1, total+time.Since(landed)
				}
				require.Empty(t, b.desk.State().Accidents)
			})
		}
	}
	t.Logf("%s: %.3f s over %d replies", name, total.Seconds()/float64(replies), replies)
	return total.Seconds() / float64(replies)
}

// rethink returns the total time from each bestmove of one side to the board's rest.
func rethink(t *testing.T, thoughts []thought, side physical.Colour, anticipate bool) (total time.Duration) {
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
