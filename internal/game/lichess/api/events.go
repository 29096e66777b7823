package api

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

// Event is news of one game or of one challenge, to the account or from it. A new stream first repeats every current
// game, and the challenges to the account other than rematches.
type Event struct {
	Game      *Game
	Challenge *Challenge
	Ended     bool // the game is over, or the challenge was declined or withdrawn
}

// Game is one of the account's games, as it stood when it was announced.
type Game struct {
	ID            string
	Colour        physical.Colour // ours
	Opponent      Player
	Speed, Source string
	MyTurn        bool
	TimeLeft      time.Duration // 0 without a clock
	Unplayable    error         // an *UnplayableError, or nil
}

// Correspondence reports whether the game has days for each move, or no clock.
func (g Game) Correspondence() bool { return g.Speed == "correspondence" }

// Challenge is an offer of a game.
type Challenge struct {
	ID         string
	From, To   Player
	Terms      Terms // its Side is the challenger's
	Rematch    bool
	Unplayable error // an *UnplayableError, or nil
}

type (
	wireVariant struct{ Key text }
	wireCompat  struct{ Board *bool }
)

type wireGame struct {
	GameID, ID, Color, Speed, Source text
	IsMyTurn                         bool
	SecondsLeft                      int64
	Variant                          wireVariant
	Opponent                         wirePlayer
	Compat                           wireCompat
}

// game leaves the position for the game's stream to judge: a listed one is not the first, and may lack the side to move.
func (w wireGame) game() Game {
	_, unplayable := checkPlayable(w.Variant.Key, "", w.Speed, w.Compat.Board)
	return Game{
		ID: string(cmp.Or(w.GameID, w.ID)), Colour: colourOf(w.Color), Opponent: w.Opponent.player(),
		Speed: string(w.Speed), Source: string(w.Source), MyTurn: w.IsMyTurn, TimeLeft: seconds(w.SecondsLeft), Unplayable: unplayable,
	}
}

// MaxPlaying is the most games that Lichess lists when asked: the most urgent ones.
const MaxPlaying = 50

// Playing asks for the account's games in progress, which it can tell with no event stream.
func (c *Client) Playing(ctx context.Context) (games []Game, err error) {
	var answer struct{ NowPlaying []wireGame }
	err = c.call(ctx, request{route: fmt.Sprint("GET /api/account/playing?nb=", MaxPlaying)}, &answer)
	for _, w := range answer.NowPlaying {
		games = append(games, w.game())
	}
	return games, err
}

type wireChallenge struct {
	ID, Speed, Color, InitialFEN, RematchOf text
	Challenger, DestUser                    wirePlayer
	Variant                                 wireVariant
	Rated                                   bool
	TimeControl                             struct{ Limit, Increment, DaysPerTurn int64 }
}

func (w wireChallenge) challenge(compat wireCompat) Challenge {
	c := Challenge{
		ID: string(w.ID), From: w.Challenger.player(), To: w.DestUser.player(), Rematch: w.RematchOf != "",
		Terms: Terms{
			Time: seconds(w.TimeControl.Limit), Increment: seconds(w.TimeControl.Increment),
			Days: int(w.TimeControl.DaysPerTurn), Rated: w.Rated, Side: Side(w.Color),
		},
	}
	start, err := checkPlayable(w.Variant.Key, w.InitialFEN, w.Speed, compat.Board)
	if c.Unplayable = err; err == nil && start != rules.Start() {
		c.Terms.From = &start
	}
	return c
}

// StreamEvents reads the account's events until the connection ends, and returns why it did. The server allows one
// such stream for each token, and closes the older.
func (c *Client) StreamEvents(ctx context.Context, opened func(), handle func(Event)) error {
	s := stream{request: request{route: "GET /api/stream/event"}, silence: playSilence, lenient: true, opened: opened}
	return c.readJSON(ctx, s, func(kind string, line []byte) error {
		var w struct {
			Game      wireGame
			Challenge wireChallenge
			Compat    wireCompat
		}
		if err := decode(line, &w); err != nil {
			return err
		}
		switch kind {
		case "gameStart", "gameFinish":
			handle(Event{Game: new(w.Game.game()), Ended: kind != "gameStart"})
		case "challenge", "challengeCanceled", "challengeDeclined":
			handle(Event{Challenge: new(w.Challenge.challenge(w.Compat)), Ended: kind != "challenge"})
		}
		return nil
	})
}
