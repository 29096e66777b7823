package game_test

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

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	guimode "lodestone/internal/game/modes/gui"
	"lodestone/internal/game/modes/local"
)

const (
	book      = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4"
	foolsMate = "f2f3 e7e5 g2g4 d8h4"
)

func TestOnePlayerGetsTheWholeBookBeforeTheOtherStarts(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		for _, p := range []gui{b.join(), b.join()} {
			p.NewGame()
			p.playOut(book)
			time.Sleep(10 * time.Millisecond)
		}
		assert.Equal(t, 7, b.requireShows(book))
	})
}

func TestTwoPlayersMoveEachPieceOnceHoweverTheyInterleave(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		onTable(t, "lanes", "", func(b *table) {
			random, g := rand.New(rand.NewPCG(seed, 0)), moves(t, book)
			players, sent := []gui{b.join(), b.join()}, []int{0, 0}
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
	t.Parallel()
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
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		players := []gui{b.join(), b.join()}
		for round := range 2 {
			for _, p := range players {
				p.NewGame()
				p.playOut("e2e4 e7e5")
			}
			for i, text := range []string{"e2e4 e7e5 d2d4", "e2e4 e7e5 d2d4 d7d5"} {
				players[i].Think(moves(t, text).At(i + 2).Position().Turn())
				players[i].Follow(moves(t, text))
				players[1-i].Follow(moves(t, text))
			}
			assert.Equal(t, 4+8*round, b.requireShows("e2e4 e7e5 d2d4 d7d5"))
		}
	})
}

func TestOfTwoGamesAtOnceOneKeepsTheBoard(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		const other = "d2d4 d7d5 c2c4 c7c6 b1c3 g8f6 g1f3"
		first, second := b.join(), b.join()
		for ply := 1; ply <= 7; ply++ {
			first.Follow(moves(t, book).At(ply))
			time.Sleep(5 * time.Second)
			second.Follow(moves(t, other).At(ply))
			time.Sleep(5 * time.Second)
		}
		assert.Less(t, b.requireShows(other), 12)
		assert.Equal(t, 1, strings.Count(first.heard(), "error: another"))
		require.ErrorContains(t, first.Wait(b.t.Context()), "another game has the board")
	})
}

func TestAChangeOfCourseFirstPutsBackWhatWasMovedAside(t *testing.T) {
	t.Parallel()
	onTable(t, "tournament", "", func(b *table) {
		session, err := guimode.Join(b.games, "squares")
		require.NoError(t, err)
		session.Follow(moves(t, "g1f3"))
		b.until("a pawn has made room", func(s game.Status) bool { return s.Board.DragsDone == 1 })
		session.Follow(moves(t, ""))
		assert.Equal(t, 3+3, b.requireShows(""))
	})
}

func TestAJumpReplacesWhatWasWaiting(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		p := b.join()
		p.playOut(book)
		p.Follow(moves(t, "e2e4"))
		assert.Equal(t, 1, b.requireShows("e2e4"))
	})
}

var gameCount = flag.Int("games", 8, "the number of games to play in a row")

func TestManyGamesLeaveMemoryAndTheJournalFlat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	onTable(t, "lanes", path, func(b *table) {
		random := rand.New(rand.NewPCG(1, 0))
		var heap, journal [2]int64 // the most in each half
		for i := range *gameCount {
			session, err := guimode.Join(b.games, "squares")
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

func TestWaitFailsOnAnotherClientsPosition(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		first, second := b.join(), b.join()
		first.playOut("e2e4")
		second.playOut("")
		require.NoError(t, second.Wait(b.t.Context()))
		assert.Zero(t, b.status().Ply, "it waited to see that it was not catching up")
		require.ErrorIs(t, first.Wait(b.t.Context()), game.ErrTaken)
	})
}

// byHand moves a piece, and tells the board as a GUI does.
func (p gui) byHand(b *table, from, to, text string) {
	if from != to {
		b.desk.Place(b.desk.Lift(b.at(from)), b.at(to))
	}
	p.Follow(moves(p.t, text))
	p.Think(moves(p.t, text).Position().Turn())
}

func TestATakebackOrANewGameMayComeWithAMoveByHand(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		newGame        bool
		from, to, text string
	}{
		{false, "d2", "d4", "e2e4 e7e5 d2d4"}, {false, "f3", "h3", "e2e4 e7e5 g1h3"},
		{true, "d2", "d4", "d2d4"}, {true, "e4", "e4", "e2e4"},
	} {
		onTable(t, "lanes", "", func(b *table) {
			p := b.join()
			p.SetHandMoves(true)
			p.byHand(b, "e2", "e4", "e2e4")
			p.Follow(moves(t, "e2e4 e7e5"))
			b.requireShows("e2e4 e7e5")
			p.byHand(b, "g1", "f3", "e2e4 e7e5 g1f3")
			p.Follow(moves(t, "e2e4 e7e5 g1f3 b8c6"))
			b.requireShows("e2e4 e7e5 g1f3 b8c6")
			if c.newGame {
				p.NewGame()
			}
			p.byHand(b, c.from, c.to, c.text)
			b.requireShows(c.text)
		})
	}
}

func TestAMoveByHandOnAHaltedBoardIsNeverDragged(t *testing.T) {
	t.Parallel()
	onKeptTable(t, func(b *table) {
		p := b.join()
		p.SetHandMoves(true)
		p.byHand(b, "e2", "e4", "e2e4")
		p.Follow(moves(t, "e2e4 d7d5"))
		b.requireShows("e2e4 d7d5")
		require.NoError(t, b.board.Halt())
		b.desk.Lift(b.at("d5"))
		p.byHand(b, "e4", "d5", "e2e4 d7d5 e4d5")
		b.restart()
		require.NoError(t, b.games.Resume(b.t.Context(), 0))
		assert.Equal(t, 1, b.requireShows("e2e4 d7d5 e4d5"))
	})
}

func TestAGUIsGamesAreKeptAndLookingBackLosesNothing(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		p := b.join()
		p.playOut(foolsMate)
		p.Follow(moves(t, "f2f3"))
		p.Follow(moves(t, "f2f3 d7d5"))
		assert.Regexp(t, `(?s)2\. g4 Qh4# 0-1.*1\. f3 d5 \*`, b.kept())
	})
}

func TestAMoveByHandWhosePieceIsNotPlainIsAskedForAcrossARestart(t *testing.T) {
	t.Parallel()
	for before, then := range map[string]string{
		"":                    "fen 4k3/8/8/8/3R4/8/8/4K3 w - - 0 1 moves d4d5",
		"e2e4 d7d5 d2d3 d5e4": "startpos moves e2e4",
	} {
		onKeptTable(t, func(b *table) {
			p := b.join()
			p.playOut(before)
			drags := b.requireShows(before)
			next, err := rules.ParseGame(then, nil)
			require.NoError(t, err)
			p.SetHandMoves(true)
			p.NewGame()
			p.Follow(next)
			require.NotEmpty(t, b.status().Board.Fault.Handovers)
			b.restart()
			require.NotEmpty(t, b.status().Board.Fault.Handovers)
			require.NoError(t, b.games.Resume(b.t.Context(), 0))
			shown, _ := b.machine.Survey(b.rest().Board.Layout)
			assert.Equal(t, next.Position().Placement(), shown)
			assert.Equal(t, drags, b.desk.State().Drags)
		})
	}
}

func TestAGUIThatPlaysOnDoesNotTakeTheBoardFromAPerson(t *testing.T) {
	t.Parallel()
	for shows, take := range map[string]func(*table){
		"":          func(b *table) { b.start("startpos", twoPeople) },
		"d2d4 d7d5": func(b *table) { b.start("startpos", twoPeople); b.enter("d4 d5") },
		"e2e4":      func(b *table) { require.NoError(t, local.PlayOn(b.games, twoPeople)) },
	} {
		onTable(t, "lanes", "", func(b *table) {
			p := b.join()
			p.playOut("e2e4")
			take(b)
			for _, more := range []string{"e2e4 e7e5", "e2e4 e7e5 g1f3"} {
				p.Follow(moves(t, more))
				require.ErrorIs(t, p.Wait(b.t.Context()), guimode.ErrBenched)
				b.requireShows(shows)
			}
			p.NewGame()
			p.playOut("c2c4")
			b.requireShows("c2c4")
		})
	}
}

// The announcement proves little, as some GUIs make it before every position.
func TestANewGameThatExtendsAnEmptyOneTakesOnlyAnUnusedBoard(t *testing.T) {
	t.Parallel()
	for entered, shows := range map[string]string{"": "e2e4", "d4 d5": "d2d4 d7d5"} {
		onTable(t, "lanes", "", func(b *table) {
			p := b.join()
			p.Follow(moves(t, ""))
			b.start("startpos", twoPeople)
			b.enter(entered)
			p.NewGame()
			p.Follow(moves(t, "e2e4"))
			b.requireShows(shows)
		})
	}
}

func TestAGUIThatPlaysOnTakesBackABoardThatWasOnlyReset(t *testing.T) {
	t.Parallel()
	onTable(t, "lanes", "", func(b *table) {
		p := b.join()
		p.playOut("e2e4")
		b.start("startpos", game.Setup{})
		p.Follow(moves(t, "e2e4 e7e5"))
		b.requireShows("e2e4 e7e5")
	})
}
