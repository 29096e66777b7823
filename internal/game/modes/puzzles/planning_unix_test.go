//go:build unix

package puzzles_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/puzzles"
	"lodestone/internal/game/player"
)

// holdPlanning returns a function that waits for the next planning of a round, and calls meanwhile in the middle of it.
//
// Two pipes pose as indexes, and opening one waits for its other end. So the planning has begun once the first is open,
// and cannot end until the second is.
func (b *table) holdPlanning() (whilePlanning func(meanwhile func())) {
	pipes := []string{filepath.Join(b.home, "puzzles", "a.index"), filepath.Join(b.home, "puzzles", "b.index")}
	for _, pipe := range pipes {
		require.NoError(b.t, unix.Mkfifo(pipe, 0o600))
	}
	letPast := func(pipe string) {
		file, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		require.NoError(b.t, err)
		require.NoError(b.t, file.Close())
		require.NoError(b.t, os.Remove(pipe))
	}
	return func(meanwhile func()) {
		letPast(pipes[0])
		defer letPast(pipes[1])
		require.True(b.t, b.answers(), "the planning holds the game's lock")
		meanwhile()
	}
}

// answers waits in real time for the game's lock, since the test's clock stands while anyone waits for one.
func (b *table) answers() bool {
	const patienceMS = 30_000
	var answered atomic.Bool
	go b.games.View(func(*game.Table) { answered.Store(true) })
	for ms := 0; ms < patienceMS && !answered.Load(); ms++ {
		_, _ = unix.Poll(nil, 1)
	}
	return answered.Load()
}

func TestTheGameAnswersWhileARoundIsPlanned(t *testing.T) {
	onTable(t, "", func(b *table) {
		wish, done := puzzles.Wish{Set: b.add("mine.csv", promotion)}, make(chan error, 1)
		whilePlanning := b.holdPlanning()
		go func() { done <- puzzles.Start(b.games, wish, nil) }()
		whilePlanning(func() {
			status, _, _ := b.games.Status()
			assert.NotEqual(b.t, puzzles.Name, status.Game.Mode)
		})
		require.NoError(b.t, <-done)
		assert.Contains(b.t, b.heard()[0], "puzzle promote")

		whilePlanning = b.holdPlanning()
		go func() { done <- puzzles.Skip(b.games) }()
		whilePlanning(func() {
			require.NoError(b.t, b.games.Start(rules.Start(), game.Setup{Players: game.Both(player.Page)}, nil))
		})
		assert.ErrorContains(b.t, <-done, "has moved on")
		assert.Empty(b.t, b.heard(), "the new game is neither replaced nor ended")
	})
}

func TestAHaltWhileARoundIsPlannedDoesNotEndTheRun(t *testing.T) {
	onTable(t, "", func(b *table) {
		b.start(puzzles.Wish{Set: b.add("mine.csv", twoMates)})
		whilePlanning := b.holdPlanning()
		b.enter("Ra8")
		_, err := b.games.Await(b.t.Context(), func(s game.Status) bool { return game.Shown(s.Board) })
		require.NoError(b.t, err)
		time.Sleep(1500 * time.Millisecond) // exactly the pause after a puzzle, since the clock stands while a pipe is waited for
		whilePlanning(func() { b.games.View(func(t *game.Table) { require.NoError(b.t, t.Board.Halt()) }) })
		status := b.rest()
		assert.False(b.t, status.Game.Result.Over())
		require.NoError(b.t, b.games.Board().Resume(b.t.Context(), status.Board.Fault.Number))
		assert.Contains(b.t, b.rest().Game.Result.Reason, "no more such puzzles")
	})
}
