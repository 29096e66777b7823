package board_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/rules"
)

const (
	book      = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4"
	foolsMate = "f2f3 e7e5 g2g4 d8h4"
)

func TestOnePlayerGetsTheWholeBookBeforeTheOtherStarts(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		for _, p := range []player{b.join(), b.join()} {
			p.NewGame()
			p.playOut(book)
			time.Sleep(10 * time.Millisecond)
		}
		assert.Equal(t, 7, b.requireShows(book))
	})
}

func TestTwoPlayersMoveEachPieceOnceHoweverTheyInterleave(t *testing.T) {
	for seed := range uint64(30) {
		onTable(t, "lanes", "", func(b *table) {
			random, g := rand.New(rand.NewPCG(seed, 0)), game(t, book)
			players, sent := []player{b.join(), b.join()}, []int{0, 0}
			for min(sent[0], sent[1]) <= g.Ply() {
				if i := random.IntN(2); sent[i] <= g.Ply() {
					players[i].Follow(g.At(sent[i]))
					sent[i]++
					time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
				}
			}
			assert.Equal(t, 7, b.requireShows(book), "seed %d", seed)
		})
	}
}

func TestANewGameTakesTheBoardFromAnEngineThatIsMerelyAlive(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		old, fresh := b.join(), b.join()
		old.playOut(foolsMate)
		time.Sleep(3 * time.Second)
		fresh.NewGame()
		fresh.playOut("f2f3 e7e5")
		b.requireShows("f2f3 e7e5")
		assert.Contains(t, old.heard(), "carried d8h4", "the last move is shown before the reset")
		assert.Equal(t, "arranged drags, carried f2f3, carried e7e5", fresh.heard())
	})
}

func TestTheSamePlayersStartAnotherGame(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		players := []player{b.join(), b.join()}
		for round := range 2 {
			for _, p := range players {
				p.NewGame()
				p.playOut("e2e4 e7e5")
			}
			for i, moves := range []string{"e2e4 e7e5 d2d4", "e2e4 e7e5 d2d4 d7d5"} {
				players[i].Think(game(t, moves).At(i + 2).Position())
				players[i].Follow(game(t, moves))
				players[1-i].Follow(game(t, moves))
			}
			assert.Equal(t, 4+8*round, b.requireShows("e2e4 e7e5 d2d4 d7d5"))
		}
	})
}

func TestOfTwoGamesAtOnceOneKeepsTheBoard(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		const other = "d2d4 d7d5 c2c4 c7c6 b1c3 g8f6 g1f3"
		first, second := b.join(), b.join()
		for ply := 1; ply <= 7; ply++ {
			first.Follow(game(t, book).At(ply))
			time.Sleep(5 * time.Second)
			second.Follow(game(t, other).At(ply))
			time.Sleep(5 * time.Second)
		}
		assert.Less(t, b.requireShows(other), 12)
		assert.Equal(t, 1, strings.Count(first.heard(), "error: another"))
		require.ErrorContains(t, first.Wait(b.t.Context()), "another game has the board")
	})
}

func TestAChangeOfCourseFirstPutsBackWhatWasMovedAside(t *testing.T) {
	onTable(t, "tournament", "", func(b *table) {
		session, err := b.owner.Join("squares")
		require.NoError(t, err)
		session.Follow(game(t, "g1f3"))
		for drags := 0; drags == 0; drags, _ = b.counts() {
			time.Sleep(10 * time.Millisecond)
		}
		session.Follow(game(t, ""))
		assert.Equal(t, 3+3, b.requireShows(""))
	})
}

func TestAJumpReplacesWhatWasWaiting(t *testing.T) {
	onTable(t, "lanes", "", func(b *table) {
		p := b.join()
		p.playOut(book)
		p.Follow(game(t, "e2e4"))
		assert.Equal(t, 1, b.requireShows("e2e4"))
	})
}

var gameCount = flag.Int("games", 60, "the number of games to play in a row")

func TestManyGamesLeaveMemoryAndTheJournalFlat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	onTable(t, "lanes", path, func(b *table) {
		random := rand.New(rand.NewPCG(1, 0))
		var heap, journal [2]int64 // the most in each half
		for i := range *gameCount {
			session, err := b.owner.Join("squares")
			require.NoError(t, err)
			g := rules.RandomGame(random, 30)
			for ply := range g.Ply() + 1 {
				session.Follow(g.At(ply))
				require.NoError(t, session.Wait(b.t.Context()))
			}
			session.Leave()
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			info, err := os.Stat(path)
			require.NoError(t, err)
			half := 2 * i / *gameCount
			heap[half], journal[half] = max(heap[half], int64(memory.HeapAlloc)), max(journal[half], info.Size())
		}
		t.Logf("most in each half: heap %v bytes, journal %v bytes", heap, journal)
		assert.Less(t, heap[1], heap[0]+100_000)
		assert.Less(t, journal[1], journal[0]+10_000)
	})
}
