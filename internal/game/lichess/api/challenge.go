package api

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"time"
)

// DeclineReason is what a challenger is told.
type DeclineReason string

// The reasons that a board has.
const (
	DeclineGeneric  DeclineReason = "generic"
	DeclineTooFast  DeclineReason = "tooFast"
	DeclineStandard DeclineReason = "standard"
)

// ErrDeclined says that a challenge was not taken up.
var ErrDeclined = errors.New("the challenge was declined or withdrawn")

// Seek looks for an opponent. A real-time seek lasts only as long as the call, which returns nil when the seek was
// matched or has lapsed: only the event stream says which. A correspondence seek is posted, and stays.
func (c *Client) Seek(ctx context.Context, terms Terms) error {
	r := request{route: "POST /api/board/seek", form: terms.form("time", "increment", time.Minute)}
	if !terms.RealTime() {
		return c.call(ctx, r, nil)
	}
	err := c.readJSON(ctx, stream{request: r, silence: seekSilence, lenient: true}, func(string, []byte) error { return nil })
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

// ChallengeComputer starts a game against the Lichess computer.
func (c *Client) ChallengeComputer(ctx context.Context, level int, terms Terms) error {
	form := terms.challengeForm()
	form.Del("rated")
	form.Set("level", strconv.Itoa(level))
	return c.call(ctx, request{route: "POST /api/challenge/ai", form: form}, nil)
}

// Challenge offers a friend a game, and tells made its id, which the game will keep. A real-time challenge is kept
// alive until it is accepted (nil) or declined (ErrDeclined). Any other is posted, and stays.
func (c *Client) Challenge(ctx context.Context, friend string, terms Terms, made func(id string)) error {
	r := request{route: "POST /api/challenge/%s", names: []string{friend}, form: terms.challengeForm()}
	var answer struct{ ID, Done text }
	if !terms.RealTime() {
		err := c.call(ctx, r, &answer)
		if err == nil {
			made(string(answer.ID))
		}
		return err
	}
	r.form.Set("keepAliveStream", "true")
	err := c.readJSON(ctx, stream{request: r, silence: challengeSilence}, func(_ string, line []byte) error {
		switch err := decode(line, &answer); {
		case err != nil:
			return err
		case answer.Done == "accepted":
			return ErrFinished
		case answer.Done != "":
			return ErrDeclined
		}
		made(string(answer.ID))
		return nil
	})
	if errors.Is(err, ErrFinished) {
		return nil
	}
	return err
}

// Challenges asks for those that wait for an answer: to the account, and from it. Rematch offers are not among them.
func (c *Client) Challenges(ctx context.Context) (incoming, outgoing []Challenge, err error) {
	var answer struct{ In, Out []wireChallenge }
	err = c.call(ctx, request{route: "GET /api/challenge", scope: ScopeChallenges}, &answer)
	for _, w := range answer.In {
		incoming = append(incoming, w.challenge(wireCompat{}))
	}
	for _, w := range answer.Out {
		outgoing = append(outgoing, w.challenge(wireCompat{}))
	}
	return incoming, outgoing, err
}

// Accept takes a challenge up.
func (c *Client) Accept(ctx context.Context, id string) error {
	return c.post(ctx, "/api/challenge/%s/accept", id, nil)
}

// Decline turns a challenge down.
func (c *Client) Decline(ctx context.Context, id string, reason DeclineReason) error {
	return c.post(ctx, "/api/challenge/%s/decline", id, url.Values{"reason": {string(reason)}})
}

// Cancel withdraws a challenge of ours. If it has just been accepted, this aborts its game.
func (c *Client) Cancel(ctx context.Context, id string) error {
	return c.post(ctx, "/api/challenge/%s/cancel", id, nil)
}
