package lichess

import (
	"context"

	"lodestone/internal/game"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
	"lodestone/internal/sys/sleep"
)

// listenForRematch keeps the event stream open through the game in hand and for a while after it, because Lichess
// tells of a rematch offer only once, and only there.
func (b *Bridge) listenForRematch() {
	_, release, err := b.useLobby()
	if err != nil {
		return // the game says what is wrong with the token
	}
	ctx, stop := context.WithCancel(b.ctx)
	b.replaceHold(&b.listening, stop)
	go func() {
		defer release()
		defer stop()
		status, _ := b.games.Await(ctx, func(s game.Status) bool { return !remote.Playing(&s.Game) })
		if status.Game.Result.Reason != remote.LeftOnline {
			_ = sleep.For(ctx, online.RematchTime)
		}
	}()
}
