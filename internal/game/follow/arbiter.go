// Package follow decides whose game the board shows when GUIs send positions. Each position is judged against its
// client's own history and the board's game:
//
//	the client's game...                    means                         and the board
//	carries on one that the board has left  a rival game                  stays with a game in play, else jumps
//	extends the board's                     moves, or the second player   plays what is new
//	is a prefix, and the client was behind  it is catching up             stays
//	is a prefix of a game only just begun   it may be catching up         waits a moment to see
//	is anything else                        a takeback, jump or new game  jumps
//
// It only decides: the caller moves the board, and keeps other goroutines out.
package follow

import (
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// MaxPliesPlayed is how many new moves are played one by one. A longer jump is reached directly.
const MaxPliesPlayed = 4

const (
	longestBook = 24 // plies
	catchUpTime = 2 * time.Second
	inPlayTime  = time.Minute // a game whose players are silent for longer gives way to a rival
)

// Board is what the arbiter needs to know of the board.
type Board struct {
	Game     *rules.Game
	Local    bool // it is being played on the board itself, and is not over
	AtRest   bool
	RestedAt time.Time
}

// Action is what the board does about a position.
type Action int

// The actions.
const (
	Stay  Action = iota
	Bench        // stay, and tell the client that another game has the board
	Play         // play the moves after ply From, one by one
	Jump         // go straight to the last position
)

// Decision is the outcome of a position.
type Decision struct {
	Action  Action
	Seat    *Seat
	Game    *rules.Game
	From    int
	Another bool // it is another game than the board's
	// ByHand is the side whose moves after ply From a person has made on the board already, if there is one.
	ByHand *physical.Colour
}

// Arbiter holds the seats. Its zero value has none.
type Arbiter struct {
	seats    map[*Seat]struct{}
	epoch    int         // counts the games that did not extend the one before
	followed bool        // the board's game came from a GUI, or one has joined it
	before   *rules.Game // the game that the board's replaced
	searches int         // in this epoch
	heardAt  time.Time   // of the last line from one of its players
}

// situation names a row of the table above.
type situation int

const (
	first situation = iota // the board has no game to speak of
	rival
	extension
	overtaken // the other player's lines have overtaken this one's
	catchingUp
	departure
)

// Follow judges a position from a client.
func (a *Arbiter) Follow(s *Seat, game *rules.Game, board Board) Decision {
	known := board.Game
	if a.unplayed(board) {
		known = nil
	}
	game = continuation(game, known, s.Game)
	continuing := a.continues(s, game, board)
	another := s.fresh && !continuing || game.Ply() == 0
	situation, seated := a.classify(s, game, board, continuing), a.Seated(s)
	movedByHand := s.endsInHandMove(game, another)
	if !continuing && s.Game != nil && (another || !movedByHand) {
		s.hand = nil
	}
	s.Game, s.fresh, s.Joining = game, false, false

	var d Decision
	switch situation {
	case first:
		d = a.beginFirst(s, board, another)
	case departure:
		d = a.begin(s, board, another || !seated)
	case rival:
		return a.contest(s, board)
	case extension:
		return a.extend(s, board)
	case catchingUp:
		s.Joining, s.Benched, a.heardAt = true, false, time.Now()
	case overtaken:
	}
	if d.Action == Jump && movedByHand {
		d.From, d.ByHand = game.Ply()-1, new(game.Position().Turn().Other())
	}
	return d
}

// continues reports whether a game carries on the client's last. Some GUIs announce a new game before every position,
// so the announcement is believed only of a game with no moves, or where neither the last nor the board's has any.
func (a *Arbiter) continues(s *Seat, game *rules.Game, board Board) bool {
	if s.Game == nil || !game.Extends(s.Game) {
		return false
	}
	neverPlayed := s.Game.Ply() == 0 && a.unplayed(board)
	return !s.fresh || game.Ply() > 0 && !neverPlayed
}

func (a *Arbiter) classify(s *Seat, game *rules.Game, board Board, continuing bool) situation {
	seated, joining, behind := a.Seated(s), s.Joining && continuing, board.Game.Extends(game)
	settled := continuing && !joining // in a game of its own
	switch {
	case settled && !seated && board.Local:
		return rival
	case a.unplayed(board):
		return first
	case settled && !seated && !board.Game.Extends(s.Game):
		return rival
	case game.Extends(board.Game):
		return extension
	case behind && continuing && seated:
		return overtaken
	case behind && (joining || !seated && a.justBegun(s, board)):
		return catchingUp
	case settled:
		return rival
	}
	return departure
}

func (a *Arbiter) unplayed(board Board) bool { return !a.followed && board.Game.Ply() == 0 }

// extend seats the client at the board's game, and plays the moves that it adds.
func (a *Arbiter) extend(s *Seat, board Board) Decision {
	from := board.Game.Ply()
	s.epoch, s.Benched, a.followed, a.heardAt = a.epoch, false, true, time.Now()
	for other := range a.seats {
		if other.Joining && s.Game.Ply() > from { // the game is alive, so whoever is behind is late, or a rival
			other.Joining, other.epoch = false, a.epoch
		}
	}
	if s.Game.Ply()-from > MaxPliesPlayed {
		return Decision{Action: Jump, Seat: s, Game: s.Game}
	}
	return s.play(from)
}

// begin gives the board to a game that does not extend the one it has.
func (a *Arbiter) begin(s *Seat, board Board, another bool) Decision {
	a.unseat(board.Game)
	s.epoch, s.Joining, s.Benched, a.followed = a.epoch, false, false, true
	return Decision{Action: Jump, Seat: s, Game: s.Game, Another: another}
}

// beginFirst is begin for a board that has no game yet, and may well stand a move or two short of this one.
func (a *Arbiter) beginFirst(s *Seat, board Board, another bool) Decision {
	d := a.begin(s, board, another)
	shown := board.Game.Position().Placement()
	for ply := d.Game.Ply() - 1; ply >= max(0, d.Game.Ply()-MaxPliesPlayed); ply-- {
		if d.Game.At(ply).Position().Placement() == shown && d.Game.Position().Placement() != shown {
			d = s.play(ply)
			break
		}
	}
	d.Another = true
	return d
}

// contest settles the claim of a game that goes on although the board shows another.
func (a *Arbiter) contest(s *Seat, board Board) Decision {
	switch {
	case !s.Benched && a.before != nil && a.before.Extends(s.Game): // a late word on the game that has just ended
	case !board.Local && (!a.inPlay(s, board) || time.Since(a.heardAt) > inPlayTime):
		return a.begin(s, board, true)
	case !s.Benched:
		s.Benched, s.epoch = true, noEpoch
		return Decision{Action: Bench, Seat: s}
	}
	return Decision{}
}

// unseat takes the board from the clients that follow its game, which is given.
func (a *Arbiter) unseat(game *rules.Game) {
	*a = Arbiter{seats: a.seats, epoch: a.epoch + 1, before: game, heardAt: time.Now()}
}

// Yield gives the board up to a game that is no client's. The one that it had is given.
func (a *Arbiter) Yield(game *rules.Game) {
	a.unseat(game)
	for s := range a.seats {
		s.Joining = false
	}
}

// Exclude undoes a decision for a board that no client may have. Its client plays on without the board.
func (a *Arbiter) Exclude(d Decision, board Board) {
	a.unseat(board.Game)
	d.Seat.epoch, d.Seat.Joining, d.Seat.Benched = noEpoch, false, true
}

// inPlay reports whether the board's game has a move to make, and another client to make it.
func (a *Arbiter) inPlay(asker *Seat, board Board) bool {
	for s := range a.seats {
		if s != asker && a.Seated(s) {
			return len(board.Game.Position().Moves()) > 0
		}
	}
	return false
}

func (a *Arbiter) justBegun(asker *Seat, board Board) bool {
	return a.searches <= 1 && board.Game.Ply() <= longestBook && a.inPlay(asker, board) &&
		(!board.AtRest || time.Now().Before(a.catchUpDeadline(board)))
}

// catchUpDeadline counts from the board's rest too, since a GUI that waits for the board sends nothing meanwhile.
func (a *Arbiter) catchUpDeadline(board Board) time.Time {
	if board.RestedAt.After(a.heardAt) {
		return board.RestedAt.Add(catchUpTime)
	}
	return a.heardAt.Add(catchUpTime)
}

// Think notes that a client searches for a side. One that searches where it stands is not catching up.
func (a *Arbiter) Think(s *Seat, side physical.Colour, board Board) (d Decision) {
	if s.Joining {
		d = a.begin(s, board, true)
	}
	if a.Seated(s) {
		a.searches++
	}
	s.hand = new(side.Other())
	return d
}

// Tick gives the board to a client that did not catch up after all. If it is too soon, it says when to ask again.
func (a *Arbiter) Tick(board Board) (d Decision, again time.Time) {
	for s := range a.seats {
		if !s.Joining || !board.AtRest {
			continue
		}
		if deadline := a.catchUpDeadline(board); time.Now().Before(deadline) {
			return d, deadline
		}
		return a.begin(s, board, true), again
	}
	return d, again
}
