package api

import (
	"context"
	"math"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"lodestone/internal/chess/rules"
)

// GameEvent is a GameFull, GameState, ChatLine or OpponentGone.
type GameEvent interface{ gameEvent() }

func (GameFull) gameEvent()     {}
func (GameState) gameEvent()    {}
func (ChatLine) gameEvent()     {}
func (OpponentGone) gameEvent() {}

// GameFull opens every game stream. Arrays here and in GameState are indexed by physical.Colour.
type GameFull struct {
	Players [2]Player
	Terms   Terms
	Created time.Time
	Start   rules.Position
	State   GameState
}

// GameState is the whole of a game so far. Its move list may be longer than the last, the same, or shorter.
type GameState struct {
	Outcome
	Moves          string // in UCI, where castling may be e1g1 or e1h1
	Timed          bool
	TimeLeft       [2]time.Duration
	Draw, Takeback [2]bool   // who offers or asks for one
	FirstMoveBy    time.Time // when the game is aborted for want of a first move; else zero
}

// ChatLine is something that a player said.
type ChatLine struct{ From, Text string }

// OpponentGone says that the opponent has left, and when a win may be claimed. With no time, the opponent is back.
type OpponentGone struct{ ClaimAt time.Time }

func millis(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

type wireState struct {
	Moves                              *string
	Status, Winner                     text
	WTime, BTime                       int64
	WDraw, BDraw, WTakeback, BTakeback bool
	Expiration                         *struct{ IdleMillis, MillisToMove int64 }
}

func (w wireState) state() (GameState, error) {
	if w.Moves == nil { // which must not pass for a game taken back to its start
		return GameState{}, errBadLine
	}
	s := GameState{Outcome: outcomeOf(w.Status, w.Winner), Moves: *w.Moves}
	if w.WTime != math.MaxInt32 {
		s.Timed, s.TimeLeft = true, [2]time.Duration{millis(w.WTime), millis(w.BTime)}
	}
	if s.Over() { // nothing is on offer or awaited any more
		return s, nil
	}
	s.Draw, s.Takeback = [2]bool{w.WDraw, w.BDraw}, [2]bool{w.WTakeback, w.BTakeback}
	if e := w.Expiration; e != nil {
		s.FirstMoveBy = time.Now().Add(millis(e.MillisToMove - e.IdleMillis))
	}
	return s, nil
}

func decodeFull(line []byte) (GameFull, error) {
	var w struct {
		White, Black      wirePlayer
		Variant           wireVariant
		Speed, InitialFEN text
		Rated             bool
		CreatedAt         int64
		DaysPerTurn       int
		Clock             struct{ Initial, Increment int64 }
		State             wireState
	}
	if err := decode(line, &w); err != nil {
		return GameFull{}, err
	}
	start, err := checkPlayable(w.Variant.Key, w.InitialFEN, w.Speed, nil)
	if err != nil {
		return GameFull{}, err
	}
	state, err := w.State.state()
	return GameFull{
		Players: [2]Player{w.White.player(), w.Black.player()}, Created: time.UnixMilli(w.CreatedAt),
		Terms: Terms{Time: millis(w.Clock.Initial), Increment: millis(w.Clock.Increment), Days: w.DaysPerTurn, Rated: w.Rated},
		Start: start, State: state,
	}, err
}

// decodeGameEvent returns nil for a type that it does not know, and for what a player may not see.
func decodeGameEvent(kind string, line []byte) (GameEvent, error) {
	switch kind {
	case "gameFull":
		return decodeFull(line)
	case "gameState":
		var w wireState
		if err := decode(line, &w); err != nil {
			return nil, err
		}
		return w.state()
	case "chatLine":
		var w struct{ Room, Username, Text text }
		err := decode(line, &w)
		if w.Room == "spectator" { // their talk of the game would be advice
			return nil, err
		}
		return ChatLine{From: string(w.Username), Text: string(w.Text)}, err
	case "opponentGone":
		var w struct {
			Gone              bool
			ClaimWinInSeconds int64
		}
		if err := decode(line, &w); err != nil || !w.Gone {
			return OpponentGone{}, err
		}
		return OpponentGone{time.Now().Add(seconds(w.ClaimWinInSeconds))}, nil
	}
	return nil, nil
}

// StreamGame reads a game until the connection or the handler fails. A line that cannot be read ends it, since that
// may have been a move. To the server, this stream being open is the player being present.
func (c *Client) StreamGame(ctx context.Context, id string, handle func(GameEvent) error) error {
	r := request{route: "GET /api/board/game/stream/%s", names: []string{id}}
	return c.readJSON(ctx, stream{request: r, silence: playSilence}, func(kind string, line []byte) error {
		event, err := decodeGameEvent(kind, line)
		if event == nil || err != nil {
			return err
		}
		return handle(event)
	})
}

// Move sends a move once, ahead of any other request since a clock is running. Unless it is refused, a move
// that fails may yet have been played.
func (c *Client) Move(ctx context.Context, id string, move rules.Move) error {
	return c.callNow(ctx, request{route: "POST /api/board/game/%s/move/%s", names: []string{id, move.String()}}, nil)
}

// Action is something other than a move that a player does in a game.
type Action string

// The actions. To offer is also to accept the other side's offer.
const (
	OfferDraw       Action = "draw/yes"
	DeclineDraw     Action = "draw/no"
	OfferTakeback   Action = "takeback/yes"
	DeclineTakeback Action = "takeback/no"
	Abort           Action = "abort"
	Resign          Action = "resign"
	ClaimVictory    Action = "claim-victory"
	ClaimDraw       Action = "claim-draw"
)

// Act sends an action. Success means that it was heard: only the game's stream says whether it took effect.
func (c *Client) Act(ctx context.Context, id string, action Action) error {
	return c.post(ctx, "/api/board/game/%s/"+string(action), id, nil)
}

// Chat says something to the opponent.
func (c *Client) Chat(ctx context.Context, id, message string) error {
	const maxChatRunes = 140
	switch message = Clean(message); {
	case message == "" || utf8.RuneCountInString(message) > maxChatRunes:
		return refuse("a chat message has 1 to %d characters", maxChatRunes)
	case strings.Contains(message, c.Token()):
		return refuse("the message holds your token, and was not sent")
	}
	return c.post(ctx, "/api/board/game/%s/chat", id, url.Values{"room": {"player"}, "text": {message}})
}
