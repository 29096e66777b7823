package fakelichess

import (
	"cmp"
	"math"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
	"lodestone/physical"
)

const rating = 1500

var statusIDs = map[string]int{
	"started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32, "timeout": 33, "draw": 34, "outoftime": 35,
	"cheat": 36, "noStart": 37, "unknownFinish": 38, "insufficientMaterialClaim": 39, "variantEnd": 60,
}

func colourName(c physical.Colour) string { return [...]string{"white", "black"}[c] }

func person(name string) object {
	return object{"id": strings.ToLower(name), "name": name, "rating": rating}
}

func (o GameOptions) realTime() bool        { return o.Time != 0 || o.Increment != 0 }
func (o GameOptions) length() time.Duration { return o.Time + 40*o.Increment }
func (o GameOptions) name() string          { return cmp.Or(o.Name, OpponentName) }

func (o GameOptions) speed() string {
	switch {
	case !o.realTime():
		return "correspondence"
	case o.length() < 3*time.Minute:
		return "bullet"
	case o.length() < 8*time.Minute:
		return "blitz"
	case o.length() < 25*time.Minute:
		return "rapid"
	}
	return "classical"
}

func (o GameOptions) boardCompatible() bool {
	return o.speed() != "bullet" && (o.speed() != "blitz" || o.Source != "lobby")
}

func (o GameOptions) compat() object { return object{"bot": false, "board": o.boardCompatible()} }

func (o GameOptions) variant() object {
	key := cmp.Or(o.Variant, "standard")
	if o.Variant == "" && o.FEN != "" {
		key = "fromPosition"
	}
	return object{"key": key, "name": key}
}

// spell writes the last move of a game, castling as the king taking its rook if asked.
func spell(game *rules.Game, kingTakesRook bool) string {
	if game.Ply() == 0 {
		return ""
	}
	move := game.Last()
	if kingTakesRook && game.Position().Placement()[move.To].Kind() == physical.King {
		switch move.To {
		case move.From + 2:
			move.To++
		case move.From - 2:
			move.To -= 2
		}
	}
	return move.String()
}

func (g *Game) state() object {
	var moves []string
	for _, step := range g.game.Since(0) {
		moves = append(moves, spell(step, g.server.options.KingTakesRook || g.options.FEN != ""))
	}
	state := object{"type": "gameState", "moves": strings.Join(moves, " "), "status": g.status}
	for side, letter := range []string{"w", "b"} {
		state[letter+"time"] = g.remaining(physical.Colour(side)).Milliseconds()
		state[letter+"inc"] = g.options.Increment.Milliseconds()
		if !g.options.realTime() && g.options.Days == 0 {
			state[letter+"time"] = math.MaxInt32
		}
		if g.draw[side] || g.declinedDraw[side] {
			state[letter+"draw"] = true
		}
		if g.takeback[side] {
			state[letter+"takeback"] = true
		}
	}
	if g.winner != "" {
		state["winner"] = g.winner
	}
	if g.abortable() && g.options.realTime() && !g.over() {
		state["expiration"] = object{"idleMillis": time.Since(g.moved).Milliseconds(), "millisToMove": FirstMoveTime.Milliseconds()}
	}
	return state
}

func (g *Game) full() object {
	o := g.options
	full := object{
		"type": "gameFull", "id": g.ID, "variant": o.variant(), "speed": o.speed(), "perf": object{"name": o.speed()},
		"rated": o.Rated, "createdAt": g.created.UnixMilli(), "initialFen": cmp.Or(o.FEN, "startpos"), "state": g.state(),
		colourName(g.us()): person(AccountName), colourName(g.them()): person(o.name()),
	}
	if o.Level > 0 { // the server gives the computer no id or name, though its schema asks for both
		full[colourName(g.them())] = object{"aiLevel": o.Level}
	}
	if o.realTime() {
		full["clock"] = object{"initial": o.Time.Milliseconds(), "increment": o.Increment.Milliseconds()}
	}
	if o.Days > 0 {
		full["daysPerTurn"] = o.Days
	}
	return full
}

func (g *Game) statusObject() object { return object{"id": statusIDs[g.status], "name": g.status} }

func (g *Game) event(kind string) object {
	o := g.options
	game := object{
		"gameId": g.ID, "id": g.ID, "fullId": g.ID + "full", "color": colourName(g.us()), "fen": g.game.Position().FEN(),
		"lastMove": spell(g.game, true), "isMyTurn": g.turn() == g.us(), "hasMoved": g.game.Ply() > int(g.us()),
		"source": cmp.Or(o.Source, "friend"), "speed": o.speed(), "rated": o.Rated, "variant": o.variant(),
		"status": g.statusObject(), "compat": o.compat(),
		"opponent": object{"id": strings.ToLower(o.name()), "username": o.name(), "rating": rating},
	}
	if o.FEN != "" && g.game.Ply() == 0 {
		game["fen"] = o.FEN
	}
	if o.Level > 0 {
		game["opponent"] = object{"id": nil, "username": "Stockfish", "ai": o.Level}
	}
	if o.realTime() || o.Days > 0 {
		game["secondsLeft"] = int(g.remaining(g.us()).Seconds())
	}
	if g.winner != "" {
		game["winner"] = g.winner
	}
	return object{"type": kind, "game": game}
}

func (g *Game) presence() object {
	if g.goneSince.IsZero() {
		return object{"type": "opponentGone", "gone": false}
	}
	wait := max(0, ClaimTime-time.Since(g.goneSince))
	return object{"type": "opponentGone", "gone": true, "claimWinInSeconds": int(math.Ceil(wait.Seconds()))}
}

func (c *challenge) describe(status string) object {
	o := c.options
	from, to, direction, colour := person(o.name()), person(AccountName), "in", o.Colour.Other()
	if c.outgoing {
		from, to, direction, colour = to, from, "out", o.Colour
	}
	clock := object{"type": "unlimited"}
	if o.realTime() {
		clock = object{"type": "clock", "limit": int(o.Time.Seconds()), "increment": int(o.Increment.Seconds())}
	} else if o.Days > 0 {
		clock = object{"type": "correspondence", "daysPerTurn": o.Days}
	}
	described := object{
		"id": c.id, "url": "https://lichess.invalid/" + c.id, "status": status, "challenger": from, "destUser": to,
		"variant": o.variant(), "rated": o.Rated, "speed": o.speed(), "timeControl": clock, "direction": direction,
		"color": colourName(colour), "finalColor": colourName(colour), "perf": object{"icon": "", "name": o.speed()},
	}
	if o.FEN != "" {
		described["initialFen"] = o.FEN
	}
	if c.rematchOf != "" {
		described["rematchOf"] = c.rematchOf
	}
	return described
}

func (c *challenge) event() object {
	return object{"type": "challenge", "challenge": c.describe("created"), "compat": c.options.compat()}
}
