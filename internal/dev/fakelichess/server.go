// Package fakelichess imitates the Lichess Board API for tests: one account, its games and challenges, a scripted
// opponent, and faults to order. It follows the published specification and the reported habits of the real server,
// and shares no code with the client.
package fakelichess

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"lodestone/internal/chess/rules"
)

// The account, its first token, and the people that it meets.
const (
	AccountID    = "player"
	AccountName  = "Player"
	Token        = "lip_fakeToken0123456789"
	OpponentName = "Opponent"
)

type object = map[string]any

// Options are a server's habits.
type Options struct {
	Opponent      Opponent // plays in every game that has none of its own. Nil leaves the moves to Game.Play
	Willing       bool     // seeks are matched, and challenges, draws and takebacks accepted, at once
	KingTakesRook bool     // castling is listed as e1h1 in standard games too, as it always is in games from a FEN
	Bot           bool     // the account is a BOT
}

// Server is an http.Handler. Its methods and those of its games are safe for concurrent use.
type Server struct {
	options Options
	routes  *http.ServeMux

	mu         sync.Mutex
	tokens     map[string][]string // with their scopes
	codes      map[string]authorisation
	games      []*Game
	challenges []*challenge
	streams    []*stream
	faults     []fault
	requests   []string
	transcript []Line
	tv         *Game
	serial     int
	uses       map[string][]time.Time // of each limit, lately
	down       bool
}

// Line is something that the server sent: an answer or a line of a stream.
type Line struct {
	Route  string // the method and the path's pattern
	Status int
	Text   string
}

// A handler runs under the lock, and returns an object, a reply, a redirect or a *stream.
type (
	handler func(r *http.Request) any
	reply   struct {
		status int
		body   object
	}
	redirect string
)

var ok = object{"ok": true}

func refuse(reason string) reply { return reply{http.StatusBadRequest, object{"error": reason}} }

var notFound = reply{http.StatusNotFound, object{"error": "Not found"}}

// New returns a server on which Token is valid.
func New(options Options) *Server {
	s := &Server{
		options: options, routes: http.NewServeMux(), codes: map[string]authorisation{},
		tokens: map[string][]string{Token: {"board:play", "study:read", "challenge:read"}}, uses: map[string][]time.Time{},
	}
	play := func(h handler) handler { return s.needs("board:play", h) }
	for pattern, h := range map[string]handler{
		"GET /oauth":               s.authorise,
		"POST /api/token":          s.exchange,
		"POST /api/token/test":     s.testToken,
		"DELETE /api/token":        s.needs("", s.revoke),
		"GET /api/account":         s.needs("", s.limited("account", 30, 5*time.Minute, s.account)),
		"GET /api/account/playing": s.needs("", s.playing),

		"GET /api/stream/event":             play(s.limited("events", 30, 10*time.Minute, s.streamEvents)),
		"POST /api/board/seek":              play(s.limited("new game", 5, time.Minute, s.seek)),
		"POST /api/challenge/ai":            play(s.limited("new game", 5, time.Minute, s.challengeComputer)),
		"GET /api/challenge":                s.needs("challenge:read", s.listChallenges),
		"POST /api/challenge/{name}":        play(s.challengeFriend),
		"POST /api/challenge/{id}/{answer}": play(s.answerChallenge),

		"GET /api/board/game/stream/{id}":             play(s.inGame((*Game).stream)),
		"POST /api/board/game/{id}/move/{move}":       play(s.inGame((*Game).move)),
		"POST /api/board/game/{id}/draw/{answer}":     play(s.inGame((*Game).answerDraw)),
		"POST /api/board/game/{id}/takeback/{answer}": play(s.inGame((*Game).answerTakeback)),
		"POST /api/board/game/{id}/{action}":          play(s.inGame((*Game).act)),

		"GET /api/tv/{channel}/feed":             s.streamTV,
		"GET /api/stream/game/{id}":              s.inGame((*Game).streamPublic),
		"GET /api/stream/broadcast/round/{file}": s.needs("study:read", s.streamBroadcast),
	} {
		s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, h) })
	}
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Server) serve(w http.ResponseWriter, r *http.Request, h handler) {
	_ = r.ParseForm()
	s.mu.Lock()
	s.requests = append(s.requests, strings.TrimSpace(r.Method+" "+r.URL.RequestURI()+" "+r.PostForm.Encode()))
	fault := s.takeFault(r.URL.Path)
	answer := fault.answer()
	if answer == nil {
		answer = h(r)
	}
	if body, plain := answer.(object); plain {
		answer = reply{http.StatusOK, body}
	}
	if a, whole := answer.(reply); whole {
		s.transcript = append(s.transcript, Line{r.Pattern, a.status, encode(a.body)})
	}
	s.mu.Unlock()

	if st, streaming := answer.(*stream); streaming {
		defer s.forget(st)
	}
	fault.interrupt(r)
	switch a := answer.(type) {
	case reply:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(a.status)
		fmt.Fprintln(w, encode(a.body))
	case redirect:
		http.Redirect(w, r, string(a), http.StatusSeeOther)
	case *stream:
		s.pump(w, r, a)
	}
}

func encode(o object) string {
	text, _ := json.Marshal(o)
	return string(text)
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) newID() string {
	s.serial++
	return fmt.Sprintf("fake%04d", s.serial)
}

// Requests returns those so far that hold a text, each as "METHOD /path?query form".
func (s *Server) Requests(holding string) []string {
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.Contains(r, holding) })
}

// Transcript returns all that the server has said of its own accord, which leaves out what was given to Send.
func (s *Server) Transcript() []Line {
	defer s.lock()()
	return slices.Clone(s.transcript)
}

// Opponent chooses a move whenever it is the opponent's turn, or passes. It must not call the server.
type Opponent func(game *rules.Game) (move rules.Move, ok bool)

// Script is an opponent that follows a game, for as long as the account does.
func Script(whole *rules.Game) Opponent {
	return func(game *rules.Game) (rules.Move, bool) {
		return whole.At(game.Ply() + 1).Last(), whole.Ply() > game.Ply() && whole.Extends(game)
	}
}

// FirstMove is an opponent that plays the first legal move.
func FirstMove(game *rules.Game) (rules.Move, bool) { return game.Position().Moves()[0], true }
