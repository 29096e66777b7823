package board

// Whose game does the board show? Each client's position is judged against its own history and the board's game:
//
//	the client's game...                    means                         and the board
//	carries on one that the board has left  a rival game                  stays with a game in play, else jumps
//	extends the board's                     moves, or the second player   plays what is new
//	is a prefix, and the client was behind  it is catching up             stays
//	is a prefix of a game only just begun   it may be catching up         waits a moment to see
//	is anything else                        a takeback, jump or new game  jumps

import (
	"errors"
	"time"

	"lodestone/internal/rules"
)

// MostPliesPlayed is how many new moves are played one by one. A longer jump is reached directly.
const MostPliesPlayed = 4

const (
	longestBook = 24 // plies
	catchUpTime = 2 * time.Second
	inPlayTime  = time.Minute // a game whose players are silent for longer gives way to a rival
)

var errBenched = errors.New("another game has the board, so this one plays on without it")

// table is the game that the board shows, or is heading for.
type table struct {
	game     *rules.Game // nil before the first, and after the pieces were placed by hand
	before   *rules.Game // the game that it replaced
	epoch    int         // counts the games that did not extend the one before
	searches int         // in this epoch
	heardAt  time.Time   // of the last line from one of its players
}

// seat is a client's history.
type seat struct {
	last    *rules.Game
	epoch   int  // the last in which the board followed this client
	fresh   bool // it has announced a new game
	joining bool // its game is a prefix of one just begun: it is catching up, or starting another
	benched bool
}

func (o *Owner) follow(s *Session, game *rules.Game) {
	game = continuation(game, o.game, s.last)
	// Some GUIs announce a new game before every position, so the announcement alone proves nothing.
	continuing := s.last != nil && game.Extends(s.last) && (!s.fresh || game.Ply() > 0)
	previous, joining := s.last, s.joining && continuing
	another := s.fresh && !continuing || game.Ply() == 0
	s.last, s.fresh, s.joining = game, false, false
	if !continuing {
		s.hand = nil
	}
	if o.game == nil {
		o.begin(s, game, another)
		return
	}
	seated, behind := s.epoch == o.epoch, o.game.Extends(game)
	switch {
	case continuing && !joining && !seated && !o.game.Extends(previous):
		o.contest(s, game)
	case game.Extends(o.game):
		o.extend(s, game)
	case behind && continuing && seated:
		// The other player's lines have overtaken this one's.
	case behind && (joining || !seated && o.justBegun(s)):
		s.joining, s.benched, o.heardAt = true, false, time.Now()
	case continuing && !joining:
		o.contest(s, game)
	default:
		o.begin(s, game, another || !seated)
	}
}

// extend seats the client at the board's game, and plays the moves that it adds.
func (o *Owner) extend(s *Session, game *rules.Game) {
	from := o.game.Ply()
	s.epoch, s.benched, o.game, o.heardAt = o.epoch, false, game, time.Now()
	if game.Ply() == from {
		return
	}
	for other := range o.sessions {
		if other.joining { // the game is alive, so whoever is behind is late, or a rival
			other.joining, other.epoch = false, o.epoch
		}
	}
	if game.Ply()-from > MostPliesPlayed {
		o.jump(s, game, false)
	} else {
		o.play(s, game, from)
	}
}

// begin gives the board to a game that does not extend the one it has.
func (o *Owner) begin(s *Session, game *rules.Game, another bool) {
	first := o.game == nil
	o.table = table{game: game, before: o.game, epoch: o.epoch + 1, heardAt: time.Now()}
	s.epoch, s.joining, s.benched = o.epoch, false, false
	// A board that has no game yet may well stand a move or two short of this one.
	for ply := game.Ply() - 1; first && ply >= max(0, game.Ply()-MostPliesPlayed); ply-- {
		if o.shows(game.At(ply)) && !o.shows(game) {
			o.play(s, game, ply)
			return
		}
	}
	o.jump(s, game, another)
}

func (o *Owner) shows(game *rules.Game) bool {
	placement, _ := o.machine.Survey(o.layout)
	return len(o.queue) == 0 && placement == game.Position().Placement()
}

// contest settles the claim of a game that goes on although the board shows another.
func (o *Owner) contest(s *Session, game *rules.Game) {
	switch {
	case !s.benched && o.before != nil && o.before.Extends(game):
		// A late word on the game that has just ended.
	case !o.inPlay(s) || time.Since(o.heardAt) > inPlayTime:
		o.begin(s, game, true)
	case !s.benched:
		s.benched, s.epoch = true, 0
		s.tell("error: " + errBenched.Error())
	}
}

// inPlay reports whether the board's game has a move to make, and another client to make it.
func (o *Owner) inPlay(asker *Session) bool {
	for s := range o.sessions {
		if s != asker && !s.visitor && s.epoch == o.epoch {
			return len(o.game.Position().Moves()) > 0
		}
	}
	return false
}

func (o *Owner) justBegun(asker *Session) bool {
	return o.searches <= 1 && o.game.Ply() <= longestBook && o.inPlay(asker) &&
		(!o.atRest() || time.Now().Before(o.catchUpDeadline()))
}

// catchUpDeadline counts from the board's rest too, since a GUI that waits for the board sends nothing meanwhile.
func (o *Owner) catchUpDeadline() time.Time {
	if o.restedAt.After(o.heardAt) {
		return o.restedAt.Add(catchUpTime)
	}
	return o.heardAt.Add(catchUpTime)
}

// think notes a search. A client that searches where it stands is not catching up.
func (o *Owner) think(s *Session) {
	if s.joining {
		o.begin(s, s.last, true)
	}
	if s.epoch == o.epoch {
		o.searches++
	}
}

// seatJoiner gives the board to a client that did not catch up after all. If it is too soon, it says when to ask again.
func (o *Owner) seatJoiner() (again time.Time) {
	for s := range o.sessions {
		if !s.joining {
			continue
		}
		if deadline := o.catchUpDeadline(); time.Now().Before(deadline) {
			return deadline
		}
		o.begin(s, s.last, true)
		o.wake()
	}
	return time.Time{}
}
