package service

import (
	"fmt"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/modes/remote"
)

// WithLoginHint names the command that signs in to Lichess, if that is what an error calls for.
func WithLoginHint(err error) error {
	if api.NeedsSignIn(err) {
		return fmt.Errorf("%w (lodestone lichess login)", err)
	}
	return err
}

// busyOnline reports whether the board has a game on Lichess, or is waiting for one.
func (s *Service) busyOnline() bool {
	status, _, _ := s.Games.Status()
	account, _ := s.Lichess.Status()
	return account.Doing != "" || remote.Of(&status.Game).Mode != "" && !status.Game.Result.Over()
}
