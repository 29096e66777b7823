package client

import (
	"context"

	"lodestone/internal/game"
	"lodestone/internal/game/modes/remote"
)

// PlaysOnline reports whether a home's service promptly says that it is playing a game on Lichess.
func PlaysOnline(ctx context.Context, home string) bool {
	ctx, cancel := context.WithTimeout(ctx, signOfLifeTimeout)
	defer cancel()
	return serviceGameIs(ctx, home, remote.Playing)
}

// NeedsToken reports whether signing out would cut off the game of a home's service.
func NeedsToken(ctx context.Context, home string) bool {
	return serviceGameIs(ctx, home, remote.NeedsToken)
}

// serviceGameIs is false for a service that cannot be asked, which must keep nobody from stopping it or signing out.
func serviceGameIs(ctx context.Context, home string, test func(*game.Game) bool) bool {
	c, err := Join(ctx, Options{Home: home})
	if err != nil {
		return false
	}
	defer c.Close()
	status, err := c.Status(ctx)
	return err == nil && test(&status.Game)
}
