package online

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lodestone/internal/chess/rules"
	fake "lodestone/internal/dev/fakelichess"
	"lodestone/physical"
)

// breakStream cuts or silences the game's stream, and may spoil the attempts to reopen it.
func breakStream(server *fake.Server, random *rand.Rand) {
	faults := []fake.Fault{fake.RateLimit, fake.BadGateway, fake.ErrorObject, fake.CutRequest, fake.HangRequest, fake.CutAnswer}
	for range random.IntN(3) {
		server.Fail(fake.GameStream, faults[random.IntN(len(faults))])
	}
	[]func(string){server.Cut, server.Silence, server.End}[random.IntN(3)](fake.GameStream)
}

// breakMove spoils the sending of the next move, and returns how many requests it should then take.
func breakMove(server *fake.Server, random *rand.Rand) int {
	noEffect := []fake.Fault{fake.RateLimit, fake.BadGateway, fake.CutRequest, fake.HangRequest}
	failures := random.IntN(3)
	for range failures {
		server.Fail(fake.Moves, noEffect[random.IntN(len(noEffect))])
	}
	if random.IntN(3) > 0 {
		server.Fail(fake.Moves, []fake.Fault{fake.CutAnswer, fake.HangAnswer}[random.IntN(2)])
	}
	return failures + 1
}

func TestNoMoveIsLostOrDoubledWhenEveryStepIsCut(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			simulate(t, fake.Options{KingTakesRook: seed%4 < 2}, func(w *world) {
				random := rand.New(rand.NewPCG(seed, 0))
				whole, us := rules.RandomGame(random, 60), physical.Colour(seed%2)
				g, m := w.start(fake.GameOptions{Colour: us})
				requests := 0
				for _, next := range whole.Since(0) {
					breakStream(w.server, random)
					pass(time.Duration(random.IntN(3)) * time.Second)
					if next.Position().Turn() == us {
						require.NoError(w, g.Play(next.Last().String()))
					} else {
						requests += breakMove(w.server, random)
						require.NoError(w, m.Play(next))
						require.NoError(w, m.Play(next), "a repeat does nothing")
					}
					s := w.await(m, func(s Snapshot) bool { return s.Game.Ply() >= next.Ply() || s.Dropped != nil })
					require.NoError(w, s.Dropped)
					require.Equal(w, next.String(), s.Game.String())
					require.Equal(w, next.String(), g.Moves().String())
				}
				pass(time.Minute)
				require.Len(w, w.server.Requests(fake.Moves), requests, "a move that was played is never sent again")
				for _, line := range w.server.Transcript() {
					require.False(w, strings.Contains(line.Route, fake.Moves) && line.Status == 400, "%v", line)
				}
			})
		})
	}
}
