package api

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/rules"
)

// Channels lists the TV channels of standard chess, the slowest first.
var Channels = []string{"classical", "rapid", "best", "blitz", "bot", "computer", "bullet", "ultraBullet"}

// Frame is one line about a watched game: a description, a position, or both.
type Frame struct {
	ID       string // set in a description, with the players and the outcome
	Players  [2]Player
	Outcome  Outcome
	Position *rules.Position // nil if the line has none
	Numbered bool            // the position came with its move number
	LastMove string          // in UCI, with castling as e1h1
	Timed    bool
	TimeLeft [2]time.Duration
}

type wireFrame struct {
	FEN, LM text
	WC, BC  *int64
}

func (w wireFrame) frame() Frame {
	f := Frame{LastMove: string(w.LM)}
	if w.WC != nil && w.BC != nil {
		f.Timed, f.TimeLeft = true, [2]time.Duration{seconds(*w.WC), seconds(*w.BC)}
	}
	// A FEN may stop after any field. The side to move is then whichever is possible, and so are the castling rights.
	fields := strings.Fields(string(w.FEN))
	f.Numbered = len(fields) == 6
	if len(fields) == 0 {
		return f
	}
	for _, rest := range [][]string{{"w", "KQkq"}, {"b", "KQkq"}, {"w"}, {"b"}} {
		whole := slices.Concat(fields, rest[min(len(fields)-1, len(rest)):])
		if p, err := rules.ParseFEN(strings.Join(whole, " ")); err == nil {
			f.Position = &p
			break
		}
	}
	return f
}

func seconds(n int64) time.Duration { return time.Duration(n) * time.Second }

func watched(route, name string) stream {
	return stream{request: request{route: route, names: []string{name}, anonymous: true}, silence: watchSilence, lenient: true}
}

// FindChannel returns the one of Channels that a name means, in either case.
func FindChannel(name string) (string, error) {
	i := slices.IndexFunc(Channels, func(channel string) bool { return strings.EqualFold(channel, name) })
	if i < 0 {
		return "", refuse("%.40q is not a channel of standard chess: choose from %s", name, strings.Join(Channels, ", "))
	}
	return Channels[i], nil
}

// StreamTV reads a channel's games until the connection ends.
func (c *Client) StreamTV(ctx context.Context, name string, handle func(Frame)) error {
	channel, err := FindChannel(name)
	if err != nil {
		return err
	}
	return c.readJSON(ctx, watched("GET /api/tv/%s/feed", channel), func(_ string, line []byte) error {
		var w struct {
			T text
			D struct {
				wireFrame
				ID      text
				Players []struct {
					wirePlayer
					Color   text
					Seconds *int64
				}
			}
		}
		if err := decode(line, &w); err != nil || w.T != "featured" && w.T != "fen" {
			return err
		}
		f := w.D.frame()
		f.ID = string(w.D.ID)
		for _, p := range w.D.Players {
			f.Players[colourOf(p.Color)] = p.player()
			if p.Seconds != nil {
				f.Timed, f.TimeLeft[colourOf(p.Color)] = true, seconds(*p.Seconds)
			}
		}
		handle(f)
		return nil
	})
}

// StreamPublicGame reads anyone's game, which the server delays by 3 to 60 s. At its end it returns ErrFinished.
func (c *Client) StreamPublicGame(ctx context.Context, id string, handle func(Frame)) error {
	var over bool
	err := c.readJSON(ctx, watched("GET /api/stream/game/%s", id), func(_ string, line []byte) error {
		var w struct {
			wireFrame
			ID, Winner text
			Variant    wireVariant
			Status     struct{ Name text }
			Players    struct{ White, Black wirePlayer }
		}
		if err := decode(line, &w); err != nil {
			return err
		}
		if _, err := startOf(w.Variant.Key, ""); err != nil {
			return err
		}
		f := w.frame()
		f.ID, f.Outcome = string(w.ID), outcomeOf(w.Status.Name, w.Winner)
		f.Players = [2]Player{w.Players.White.player(), w.Players.Black.player()}
		over = over || f.Outcome.Over()
		handle(f)
		return nil
	})
	if over && errors.Is(err, ErrClosed) {
		return ErrFinished
	}
	return err
}

var endsWithResult = regexp.MustCompile(`(^|\s)(1-0|0-1|1/2-1/2|\*)$`)

// StreamBroadcast reads a broadcast's round: the PGN of every game, and then of a game again whenever it changes.
func (c *Client) StreamBroadcast(ctx context.Context, round string, opened func(), handle func(pgn string)) error {
	var game strings.Builder
	r := request{route: "GET /api/stream/broadcast/round/%s.pgn", names: []string{round}, scope: ScopeBroadcasts}
	return c.readLines(ctx, stream{request: r, silence: watchSilence, opened: opened}, func(line string) error {
		if line == "" {
			return nil
		}
		if game.Len()+len(line) > MaxLineBytes {
			return &LinkError{fmt.Sprintf("a game is over %d bytes long", MaxLineBytes)}
		}
		game.WriteString(line + "\n")
		if endsWithResult.MatchString(line) {
			handle(game.String())
			game.Reset()
		}
		return nil
	})
}
