package fakelichess

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lodestone/physical"
)

// ChallengeTime is how long a real-time challenge lasts when no stream keeps it alive.
const ChallengeTime = 20 * time.Second

type challenge struct {
	id        string
	options   GameOptions
	outgoing  bool
	rematchOf string // a game's id. A rematch is announced as a challenge, but is in no list
	made      time.Time
	stream    *stream // that keeps it alive
}

func (s *Server) streamEvents(r *http.Request) any {
	st := s.openAlone(r)
	for _, g := range s.games {
		if !g.over() && !g.options.Others {
			s.write(st, g.event("gameStart"))
		}
	}
	for _, c := range s.challenges {
		if s.alive(c) && !c.outgoing && c.rematchOf == "" {
			s.write(st, c.event())
		}
	}
	return st
}

func (s *Server) listChallenges(*http.Request) any {
	lists := map[bool][]object{false: {}, true: {}}
	for _, c := range s.challenges {
		if s.alive(c) && c.rematchOf == "" {
			lists[c.outgoing] = append(lists[c.outgoing], c.describe("created"))
		}
	}
	return object{"in": lists[false], "out": lists[true]}
}

func (s *Server) playing(r *http.Request) any {
	games, myTurn := []object{}, 0
	wanted, _ := strconv.Atoi(r.Form.Get("nb"))
	for _, g := range s.games {
		if g.over() || g.options.Others || len(games) == min(cmp.Or(wanted, 9), 50) {
			continue
		}
		listed := g.event("")["game"].(object)
		delete(listed, "compat") // only the event stream has it
		listed["perf"], listed["rating"] = g.options.speed(), rating
		games = append(games, listed)
		if g.turn() == g.us() {
			myTurn++
		}
	}
	return object{"nowPlaying": games, "nbMyTurn": myTurn}
}

// alive reports whether a challenge has yet to lapse, which it does with no event.
func (s *Server) alive(c *challenge) bool {
	return !c.options.realTime() || c.rematchOf != "" || time.Since(c.made) < ChallengeTime || slices.Contains(s.streams, c.stream)
}

func readTerms(r *http.Request, timeKey, incrementKey string, unit time.Duration, source string) GameOptions {
	number := func(key string) float64 {
		n, _ := strconv.ParseFloat(r.Form.Get(key), 64)
		return n
	}
	o := GameOptions{
		Time: time.Duration(number(timeKey) * float64(unit)), Increment: time.Duration(number(incrementKey)) * time.Second,
		Days: int(number("days")), Level: int(number("level")), Rated: r.Form.Get("rated") == "true", FEN: r.Form.Get("fen"),
		Name: r.PathValue("name"), Source: source,
	}
	if r.Form.Get("color") == "black" {
		o.Colour = physical.Black
	}
	return o
}

func (s *Server) seek(r *http.Request) any {
	o := readTerms(r, "time", "increment", time.Minute, "lobby")
	switch {
	case o.Days > 0:
		if s.options.Willing {
			s.startGame(s.newID(), o)
		}
		return object{"id": s.newID()}
	case !o.realTime() || !o.boardCompatible() || o.Time > 3*time.Hour:
		return refuse("Invalid time control")
	case slices.ContainsFunc(s.streams, func(st *stream) bool { return st.path == Seeks && !st.closed && !st.cut }):
		return RateLimit.answer()
	}
	st := s.open(r)
	st.terms = o
	if s.options.Willing {
		s.matchSeek()
	}
	return st
}

// MatchSeek finds the open seek an opponent. It returns nil if there is none, as a seek ends with its request.
func (s *Server) MatchSeek() *Game {
	defer s.lock()()
	return s.matchSeek()
}

func (s *Server) matchSeek() (g *Game) {
	s.each(Seeks, func(st *stream) {
		st.close()
		g = s.startGame(s.newID(), st.terms)
	})
	return g
}

func (s *Server) challengeComputer(r *http.Request) any {
	o := readTerms(r, "clock.limit", "clock.increment", time.Second, "ai")
	if o.Level < 1 || o.Level > 8 || !o.boardCompatible() {
		return refuse("Invalid level or time control")
	}
	g := s.startGame(s.newID(), o)
	return reply{http.StatusCreated, object{"id": g.ID, "speed": o.speed(), "variant": o.variant(), "status": g.statusObject()}}
}

func (s *Server) challengeFriend(r *http.Request) any {
	o := readTerms(r, "clock.limit", "clock.increment", time.Second, "friend")
	if !o.boardCompatible() || o.Rated && o.FEN != "" || strings.EqualFold(o.Name, AccountID) {
		return refuse("Invalid challenge")
	}
	c := s.addChallenge(&challenge{options: o, outgoing: true})
	var answer any = c.describe("created")
	if r.Form.Get("keepAliveStream") == "true" {
		c.stream = s.open(r)
		s.write(c.stream, c.describe("created"))
		answer = c.stream
	}
	if s.options.Willing {
		s.endChallenge(c.id, "accept", "")
	}
	return answer
}

func (s *Server) addChallenge(c *challenge) *challenge {
	c.id, c.made = s.newID(), time.Now()
	s.challenges = append(s.challenges, c)
	s.publish(Events, c.event())
	return c
}

// Challenge has the opponent challenge the account, and returns the id that the game would keep.
func (s *Server) Challenge(options GameOptions) string {
	defer s.lock()()
	return s.addChallenge(&challenge{options: options}).id
}

// OfferRematch has the opponent offer the same game with the colours swapped, and returns the id that it would have.
func (g *Game) OfferRematch() string {
	defer g.server.lock()()
	options := g.options
	options.Colour = g.them()
	return g.server.addChallenge(&challenge{options: options, rematchOf: g.ID}).id
}

// Answer has the opponent "accept", "decline" or "cancel" a challenge, and reports whether it was still there.
func (s *Server) Answer(id, answer string) bool {
	defer s.lock()()
	return s.endChallenge(id, answer, "")
}

func (s *Server) answerChallenge(r *http.Request) any {
	id, answer := r.PathValue("id"), r.PathValue("answer")
	if g := s.game(id); answer == "cancel" && g != nil && !g.over() && g.abortable() {
		g.finish("aborted", "")
		return ok
	}
	allowed := slices.ContainsFunc(s.challenges, func(c *challenge) bool { return c.id == id && c.outgoing == (answer == "cancel") })
	if !allowed || !s.endChallenge(id, answer, r.Form.Get("reason")) {
		return notFound
	}
	return ok
}

func (s *Server) endChallenge(id, answer, reason string) bool {
	i := slices.IndexFunc(s.challenges, func(c *challenge) bool { return c.id == id && s.alive(c) })
	status := map[string]string{"accept": "accepted", "decline": "declined", "cancel": "canceled"}[answer]
	if i < 0 || status == "" {
		return false
	}
	c := s.challenges[i]
	s.challenges = slices.Delete(s.challenges, i, i+1)
	s.each("", func(st *stream) {
		if st == c.stream {
			s.write(st, object{"done": status})
			st.close()
		}
	})
	switch described := c.describe(status); answer {
	case "accept":
		s.startGame(c.id, c.options)
	case "decline":
		described["declineReason"], described["declineReasonKey"] = "No, thank you.", strings.ToLower(cmp.Or(reason, "generic"))
		s.publish(Events, object{"type": "challengeDeclined", "challenge": described})
	default:
		s.publish(Events, object{"type": "challengeCanceled", "challenge": described})
	}
	return true
}
