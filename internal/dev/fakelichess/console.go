package fakelichess

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
)

// Help lists what Command takes.
const Help = `challenge [10+5]   the opponent challenges you; with no clock it never lapses
accept, decline    the opponent answers your challenge, or takes up your seek
draw, takeback     the opponent offers one, or accepts yours
say WORDS          the opponent chats
resign, rematch    the opponent resigns, or offers another game
leave, return      the opponent leaves the game, or comes back
tv                 a new game on every channel, with a move every 5 s
down, up           the server cannot be reached, or can again`

// Command does what a person has typed, for the opponent or the server.
func (s *Server) Command(line string) error {
	word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch word {
	case "challenge":
		var minutes, seconds int
		if _, err := fmt.Sscanf(cmp.Or(rest, "0+0"), "%d+%d", &minutes, &seconds); err != nil {
			return errors.New("a clock is minutes and seconds, as in 10+5")
		}
		s.Challenge(GameOptions{Time: time.Duration(minutes) * time.Minute, Increment: time.Duration(seconds) * time.Second})
	case "accept", "decline":
		if !s.answerOutgoing(word) && (word == "decline" || s.MatchSeek() == nil) {
			return errors.New("there is nothing to answer")
		}
	case "tv":
		s.showRandomGame()
	case "down", "up":
		s.SetDown(word == "down")
	default:
		return s.commandInGame(word, rest)
	}
	return nil
}

func (s *Server) commandInGame(word, rest string) error {
	act := map[string]func(*Game){
		"draw": (*Game).OfferDraw, "takeback": (*Game).OfferTakeback, "resign": (*Game).Resign,
		"say": func(g *Game) { g.Say(rest) }, "rematch": func(g *Game) { g.OfferRematch() },
		"leave": func(g *Game) { g.SetGone(true) }, "return": func(g *Game) { g.SetGone(false) },
	}[word]
	if act == nil {
		return errors.New("type one of these:\n" + Help)
	}
	g := s.latestGame()
	if g == nil {
		return errors.New("no game has begun")
	}
	act(g)
	return nil
}

func (s *Server) latestGame() *Game {
	defer s.lock()()
	for _, g := range slices.Backward(s.games) {
		if !g.options.Others {
			return g
		}
	}
	return nil
}

func (s *Server) answerOutgoing(answer string) bool {
	defer s.lock()()
	i := slices.IndexFunc(s.challenges, func(c *challenge) bool { return c.outgoing && s.alive(c) })
	return i >= 0 && s.endChallenge(s.challenges[i].id, answer, "")
}

func (s *Server) showRandomGame() {
	const pace = 5 * time.Second
	waits := func(*rules.Game) (move rules.Move, ok bool) { return move, false }
	g := s.StartGame(GameOptions{Time: 30 * time.Minute, Others: true, Opponent: waits})
	s.Feature(g)
	var step func()
	step = func() {
		g.do(func() {
			if moves := g.game.Position().Moves(); s.tv == g {
				_ = g.play(g.turn(), moves[rand.IntN(len(moves))].String())
				time.AfterFunc(pace, step)
			}
		})
	}
	time.AfterFunc(pace, step)
}
