package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lodestone/internal/board"
	"lodestone/internal/dev/fakelichess"
	"lodestone/internal/dev/testrig"
)

func TestAClockThatIsBehindMovesNothingUntilAPersonHasAnswered(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig := u.withRig("lanes", testrig.Options{Homing: true}, ports["tcp"], "")
	server := u.onLichess(fakelichess.Options{Opponent: fakelichess.Script(parseMoves(t, "c2c4 c7c5"))})
	u.editMachine("[service]\n", "[service]\nassume_start = true\n")
	server.StartGame(fakelichess.GameOptions{})
	join := u.start("lichess", "join")
	join.send("c4")
	join.expect("carried c7c5")
	u.must("stop")
	require.NoError(t, os.Chtimes(filepath.Join(u.home, "game.json"), time.Time{}, time.Now().AddDate(0, 0, 400)))

	for range 2 { // the question outlasts a service
		u.must("stop")
		eventually(t, "it has left", func() bool { return server.Streams(fakelichess.GameStream) == 0 })
		assert.Contains(t, u.start("serve").expect("Before the board can move"), "if you have tidied the pieces")
		eventually(t, "it has rejoined", func() bool { return server.Streams(fakelichess.GameStream) == 1 })
		assert.Equal(t, board.Unwatched, u.status().Fault.Kind)
	}
	assert.Equal(t, 2, rig.State().Drags)
	u.must("resume")
	eventually(t, "the boot is recorded", func() bool { _, err := os.Stat(filepath.Join(u.home, "boot.json")); return err == nil })
	u.must("stop")
	u.start("serve").expect("Serving")
	assert.Empty(t, u.status().Fault.Kind)
	u.requireAgreement(rig)
}
