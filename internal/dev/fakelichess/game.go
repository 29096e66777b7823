package fakelichess

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// The time for each side's first move, and before a win can be claimed from an opponent who has left.
const (
	FirstMoveTime = 25 * time.Second
	ClaimTime     = 10 * time.Second
)

// GameOptions describe a game or a challenge. The zero value is a casual game with no clock, the account being White.
type GameOptions struct {
	Colour          physical.Colour // the account's
	Time, Increment time.Duration
	Days            int
	Rated           bool
	Variant         string // only announced: the rules are always standard
	FEN             string // announced as it is. If it is not standard chess, play begins from the start position
	Level           int    // the opponent is the computer
	Name            string // the opponent's
	Source          string
	Opponent        Opponent
	Others          bool // it is other people's game, and in none of the account's lists
}

// Game is a game on the server. Its methods act for the opponent, and do nothing once it is over.
type Game struct {
	ID string

	server         *Server
	options        GameOptions
	created, moved time.Time
	game           *rules.Game
	left           [2]time.Duration
	timer          *time.Timer
	status, winner string
	draw, takeback [2]bool
	declinedDraw   [2]bool // the server still shows an offer that a move has declined
	goneSince      time.Time
	shown          int // the last ply that the public stream has reached
}

// StartGame begins a game, as if the account had begun it elsewhere.
func (s *Server) StartGame(options GameOptions) *Game {
	defer s.lock()()
	return s.startGame(s.newID(), options)
}

// Game returns the game with an id, or nil.
func (s *Server) Game(id string) *Game {
	defer s.lock()()
	return s.game(id)
}

func (s *Server) game(id string) *Game {
	if i := slices.IndexFunc(s.games, func(g *Game) bool { return g.ID == id }); i >= 0 {
		return s.games[i]
	}
	return nil
}

func (s *Server) startGame(id string, o GameOptions) *Game {
	start, err := rules.ParseFEN(o.FEN)
	if err != nil {
		start = rules.Start()
	}
	if o.Opponent == nil {
		o.Opponent = s.options.Opponent
	}
	g := &Game{ID: id, server: s, options: o, created: time.Now(), moved: time.Now(), game: rules.NewGame(start), status: "started"}
	limit := cmp.Or(o.Time, o.Increment, time.Duration(o.Days)*24*time.Hour) // 0+5 starts with its increment
	g.left = [2]time.Duration{limit, limit}
	s.games = append(s.games, g)
	g.announce("gameStart")
	g.changed()
	return g
}

func (g *Game) announce(kind string) {
	if !g.options.Others {
		g.server.publish(Events, g.event(kind))
	}
}

func (g *Game) us() physical.Colour   { return g.options.Colour }
func (g *Game) them() physical.Colour { return g.options.Colour.Other() }
func (g *Game) turn() physical.Colour { return g.game.Position().Turn() }
func (g *Game) over() bool            { return g.status != "started" }
func (g *Game) abortable() bool       { return g.game.Ply() < 2 }

// remaining is a side's time now. The clocks start once both sides have moved.
func (g *Game) remaining(side physical.Colour) time.Duration {
	if side != g.turn() || g.abortable() || g.over() || !g.options.realTime() {
		return g.left[side]
	}
	return max(0, g.left[side]-time.Since(g.moved))
}

func (g *Game) play(side physical.Colour, uci string) error {
	if g.over() || g.turn() != side {
		return errors.New("not your turn, or the game is over")
	}
	move, err := rules.ParseUCI(uci)
	if err != nil {
		return err
	}
	next, err := g.game.Play(move)
	if err != nil {
		return err
	}
	if !g.abortable() {
		g.left[side] = g.remaining(side) + g.options.Increment
	}
	g.game, g.moved, g.takeback = next, time.Now(), [2]bool{}
	g.declinedDraw[side.Other()] = g.draw[side.Other()]
	g.draw[side.Other()] = false
	g.showMove()
	switch position := next.Position(); { // a last move comes only with the final status
	case len(position.Moves()) > 0:
		g.changed()
	case position.InCheck():
		g.finish("mate", colourName(side))
	default:
		g.finish("stalemate", "")
	}
	return nil
}

// changed sends the state, sets the deadline, and lets the opponent move.
func (g *Game) changed() {
	g.server.publish(GameStream+g.ID, g.state())
	if g.timer != nil {
		g.timer.Stop()
	}
	if g.over() {
		return
	}
	if g.options.realTime() {
		wait, status, winner := g.remaining(g.turn()), "outoftime", colourName(g.turn().Other())
		if g.abortable() {
			wait, status, winner = FirstMoveTime-time.Since(g.moved), "aborted", ""
		}
		g.timer = time.AfterFunc(wait, func() { g.End(status, winner) })
	}
	if g.turn() == g.them() && g.options.Opponent != nil {
		if move, chosen := g.options.Opponent(g.game); chosen {
			_ = g.play(g.them(), move.String())
		}
	}
}

func (g *Game) finish(status, winner string) {
	g.left[g.turn()] = g.remaining(g.turn())
	g.status, g.winner = status, winner
	g.changed()
	g.server.each(GameStream+g.ID, (*stream).close)
	g.announce("gameFinish")
	g.server.each(publicStream+g.ID, g.endPublic)
	g.broadcast()
}

func (g *Game) offerDraw(side physical.Colour) {
	if g.draw[side.Other()] || side == g.us() && g.server.options.Willing {
		g.finish("draw", "")
		return
	}
	g.draw[side] = true
	g.changed()
}

func (g *Game) offerTakeback(side physical.Colour) {
	asker := side
	if g.takeback[side.Other()] {
		asker = side.Other()
	} else if side != g.us() || !g.server.options.Willing {
		g.takeback[side] = true
		g.changed()
		return
	}
	plies := 1 // back to the asker's turn
	if g.turn() == asker {
		plies = 2
	}
	g.game, g.moved, g.takeback = g.game.At(g.game.Ply()-plies), time.Now(), [2]bool{}
	g.changed()
}

func (g *Game) do(action func()) {
	defer g.server.lock()()
	if !g.over() {
		action()
	}
}

// Play makes the opponent's move, or says why it cannot.
func (g *Game) Play(uci string) error {
	defer g.server.lock()()
	return g.play(g.them(), uci)
}

// PlayElsewhere makes the account's move, as from a phone.
func (g *Game) PlayElsewhere(uci string) error {
	defer g.server.lock()()
	return g.play(g.us(), uci)
}

// Moves returns the game so far.
func (g *Game) Moves() *rules.Game {
	defer g.server.lock()()
	return g.game
}

// Status returns the server's word for how the game stands.
func (g *Game) Status() string {
	defer g.server.lock()()
	return g.status
}

// OfferDraw offers a draw, or accepts one.
func (g *Game) OfferDraw() { g.do(func() { g.offerDraw(g.them()) }) }

// OfferTakeback asks for a takeback, or grants one.
func (g *Game) OfferTakeback() { g.do(func() { g.offerTakeback(g.them()) }) }

// Resign gives the account the win.
func (g *Game) Resign() { g.End("resign", colourName(g.us())) }

// End finishes the game with any status. The winner is "white", "black" or empty.
func (g *Game) End(status, winner string) { g.do(func() { g.finish(status, winner) }) }

// Rewrite replaces the moves with any others from the same start.
func (g *Game) Rewrite(game *rules.Game) {
	g.do(func() {
		g.game, g.moved = game, time.Now()
		g.changed()
	})
}

// Say sends a line of chat.
func (g *Game) Say(text string) { g.do(func() { g.chat(g.options.name(), text) }) }

// SetGone has the opponent leave, or come back.
func (g *Game) SetGone(gone bool) {
	g.do(func() {
		g.goneSince = time.Time{}
		if gone {
			g.goneSince = time.Now()
		}
		g.server.publish(GameStream+g.ID, g.presence())
	})
}
