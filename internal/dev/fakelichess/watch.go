package fakelichess

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

const (
	tvStream        = "/api/tv/"
	publicStream    = "/api/stream/game/"
	broadcastStream = "/api/stream/broadcast/"
)

// PublicDelay is how long the stream of a watched game holds each move back.
const PublicDelay = 3 * time.Second

// Feature puts a game on every TV channel.
func (s *Server) Feature(g *Game) {
	defer s.lock()()
	s.tv = g
	s.publish(tvStream, g.featured())
}

func (s *Server) streamTV(r *http.Request) any {
	st := s.open(r)
	if s.tv != nil {
		s.write(st, s.tv.featured())
	}
	return st
}

func (g *Game) names() (names [2]string) {
	names[g.us()], names[g.them()] = AccountName, g.options.name()
	if g.options.Others {
		names[g.us()] = "Stranger"
	}
	return names
}

func (g *Game) seat(side physical.Colour) object {
	name := g.names()[side]
	return object{"user": object{"id": strings.ToLower(name), "name": name}, "rating": rating}
}

func (g *Game) featured() object {
	var players []object
	for _, side := range []physical.Colour{physical.White, physical.Black} {
		seat := g.seat(side)
		seat["color"], seat["seconds"] = colourName(side), int(g.left[side].Seconds())
		players = append(players, seat)
	}
	return object{"t": "featured", "d": object{"id": g.ID, "orientation": "white", "players": players, "fen": g.game.Position().FEN()}}
}

// frame gives a position as watchers get it: a FEN of two fields, and castling as the king taking its rook.
func (g *Game) frame(at *rules.Game) object {
	frame := object{
		"fen": strings.Join(strings.Fields(at.Position().FEN())[:2], " "),
		"wc":  int(g.left[physical.White].Seconds()), "bc": int(g.left[physical.Black].Seconds()),
	}
	if at.Ply() > 0 {
		frame["lm"] = spell(at, true)
	}
	return frame
}

func (g *Game) description() object {
	described := object{
		"id": g.ID, "variant": g.options.variant(), "speed": g.options.speed(), "status": g.statusObject(),
		"players": object{"white": g.seat(physical.White), "black": g.seat(physical.Black)},
	}
	if g.winner != "" {
		described["winner"] = g.winner
	}
	return described
}

func (g *Game) streamPublic(r *http.Request) any {
	st := g.server.open(r)
	g.server.write(st, g.description())
	for ply := range min(g.shown, g.game.Ply()) + 1 {
		g.server.write(st, g.frame(g.game.At(ply)))
	}
	if g.over() {
		g.endPublic(st)
	}
	return st
}

func (g *Game) endPublic(st *stream) {
	for _, step := range g.game.Since(g.shown) {
		g.server.write(st, g.frame(step))
	}
	g.server.write(st, g.description())
	st.close()
}

// showMove tells the watchers.
func (g *Game) showMove() {
	s := g.server
	if s.tv == g {
		s.publish(tvStream, object{"t": "fen", "d": g.frame(g.game)})
	}
	time.AfterFunc(PublicDelay, func() {
		g.do(func() {
			if g.shown < g.game.Ply() {
				g.shown++
				s.publish(publicStream+g.ID, g.frame(g.game.At(g.shown)))
			}
		})
	})
	g.broadcast()
}

func (g *Game) broadcast() {
	g.server.each(broadcastStream, func(st *stream) { st.unsent += g.pgn() })
}

// streamBroadcast serves every game on the server, whatever the round.
func (s *Server) streamBroadcast(r *http.Request) any {
	st := s.open(r)
	for _, g := range s.games {
		st.unsent += g.pgn()
	}
	return st
}

func (g *Game) pgn() string {
	result := map[string]string{"": "*", "white": "1-0", "black": "0-1"}[g.winner]
	if g.over() && g.winner == "" {
		result = "1/2-1/2"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "[White %q]\n[Black %q]\n[Result %q]\n[GameURL \"https://lichess.invalid/%s\"]\n", g.names()[0], g.names()[1], result, g.ID)
	if g.options.FEN != "" {
		fmt.Fprintf(&text, "[FEN %q]\n", g.options.FEN)
	}
	text.WriteString("\n")
	for _, step := range g.game.Since(0) {
		before := step.At(step.Ply() - 1).Position()
		left := time.Time{}.Add(g.left[before.Turn()]).Format(time.TimeOnly) // now, since past clocks are not kept
		fmt.Fprintf(&text, "%s %s { [%%clk %s] } ", before.MoveNumber(), before.SAN(step.Last()), left[1:])
	}
	return text.String() + result + "\n\n\n"
}
