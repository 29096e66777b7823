package follow

import (
	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

const noEpoch = -1

// Seat is one client's history.
type Seat struct {
	// HandMoves says that the opponent of the client's engine moves their own pieces.
	HandMoves bool

	// The rest is the arbiter's to set.
	Game    *rules.Game      // the last that the client sent, if any
	Joining bool             // that is a prefix of one just begun: it is catching up, or starting another
	Benched bool             // it plays on without the board
	hand    *physical.Colour // the side of the engine's opponent, once known
	epoch   int              // the last in which the board followed this client
	fresh   bool             // it has announced a new game
}

// Join adds a client.
func (a *Arbiter) Join() *Seat {
	if a.seats == nil {
		a.seats = map[*Seat]struct{}{}
	}
	s := &Seat{epoch: noEpoch}
	a.seats[s] = struct{}{}
	return s
}

// Leave removes a client.
func (a *Arbiter) Leave(s *Seat) { delete(a.seats, s) }

// Seated reports whether a client plays in the board's game.
func (a *Arbiter) Seated(s *Seat) bool { return s.epoch == a.epoch }

// NewGame says that the client's next position is of another game.
func (s *Seat) NewGame() { s.fresh = true }

// MovesByHand reports whether a side's moves are made on the board before the client sends them.
func (s *Seat) MovesByHand(side physical.Colour) bool {
	return s.HandMoves && s.hand != nil && *s.hand == side
}

// play decides to play the client's moves after a ply. Before its engine has searched, a lone move is the opponent's.
func (s *Seat) play(from int) Decision {
	if s.hand == nil && s.Game.Ply() == from+1 {
		s.hand = new(s.Game.Position().Turn().Other())
	}
	d := Decision{Action: Play, Seat: s, Game: s.Game, From: from}
	if s.HandMoves {
		d.ByHand = s.hand
	}
	return d
}

// endsInHandMove reports whether a takeback or a new game has come together with the person's next move, which is how
// a GUI that sends positions only before a search tells of them.
func (s *Seat) endsInHandMove(game *rules.Game, another bool) bool {
	switch {
	case !s.HandMoves || game.Ply() == 0:
		return false
	case s.Game == nil:
		return game.Ply() == 1 && (s.hand == nil || s.MovesByHand(game.Position().Turn().Other()))
	case another:
		return game.Ply() == 1
	}
	takenBack := s.Game.Extends(game.At(game.Ply()-1)) && !s.Game.Extends(game)
	return takenBack && (game.Ply() == 1 || s.MovesByHand(game.Position().Turn().Other()))
}
