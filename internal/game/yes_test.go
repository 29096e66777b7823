package game_test

// Which question a yes answers.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "lodestone/internal/dev/fakelichess"
	"lodestone/internal/game"
	"lodestone/internal/game/modes/remote"
)

func TestAYesToOneChallengeIsNoYesToTheNext(t *testing.T) {
	t.Parallel()
	onOnlineTable(t, "", withSensors, fake.Options{}, func(o *onlineTable) {
		require.NoError(t, o.bridge.Connect())
		first := o.server.Challenge(fake.GameOptions{})
		time.Sleep(time.Second)
		o.holdUp("e1", "e8")
		time.Sleep(time.Second)
		o.server.Answer(first, "cancel")
		second := o.server.Challenge(fake.GameOptions{})
		o.holdUp("e1", "e8")
		time.Sleep(3 * time.Second)
		require.Empty(t, o.server.Requests("/accept"))

		o.holdUp("e1", "e8")
		status := o.until("a game has begun", func(s game.Status) bool { return remote.Playing(&s.Game) })
		assert.Equal(t, second, remote.Of(&status.Game).ID)
	})
}
