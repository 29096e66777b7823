package lichess

import (
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/online"
	"lodestone/internal/game/modes/remote"
)

// Status is the account at one moment. The game has its own.
type Status struct {
	SignedIn bool               // there is a token, which may have expired
	Lobby    *online.LobbyState // nil unless the event stream is open
	Doing    string             // what a request is waiting for
	Link     *api.Link          // of the stream that it is waiting on, if that is not the lobby's
	Outcome  error              // why a request that nobody waited for, or a challenge, led to no game

	outcomeGame int  // the number of the game that had the board then. An outcome does not outlast it
	hasGame     bool // a game on Lichess has the board, and tells of its own link
}

// Status returns the state, and a channel that is closed when it may have changed. It may also change with the game.
func (b *Bridge) Status() (Status, <-chan struct{}) {
	s, changed := b.status.Get()
	now, _, _ := b.games.Status()
	if s.outcomeGame != now.Game.Number {
		s.Outcome = nil
	}
	mode := remote.Of(&now.Game).Mode
	s.hasGame = (mode == remote.Played || mode == remote.Watched) && !now.Game.Result.Over()
	return s, changed
}

func (b *Bridge) setOutcome(outcome error) {
	now, _, _ := b.games.Status()
	b.status.Update(func(s *Status) { s.Outcome, s.outcomeGame = outcome, now.Game.Number })
}
