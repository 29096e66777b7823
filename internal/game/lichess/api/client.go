package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MaxLineBytes is the limit on a line of a stream, on an answer, and on one game of a broadcast.
	MaxLineBytes = 256 << 10

	requestTimeout = 5 * time.Second
	minPause       = time.Minute // after a 429, doubling with each in a row
	maxPause       = 10 * time.Minute
)

// The permissions that a token needs.
const (
	ScopePlay       = "board:play"
	ScopeBroadcasts = "study:read"
	ScopeChallenges = "challenge:read" // only to list the challenges that the account has sent
)

// pause holds one kind of request back after a 429. Lichess limits each kind by itself, and a refused seek or line of
// chat must never cost a game on the clock.
type pause struct {
	until  time.Time
	length time.Duration
}

// Client speaks for one token. It is safe for concurrent use.
type Client struct {
	site  *Site
	token *string       // a pointer, so that no printing or encoding of a client can show it
	turn  chan struct{} // held for the length of a request. Streams and moves do not wait for it

	owner   atomic.Pointer[Account] // nil until it has been asked for
	expired atomic.Bool

	mu     sync.Mutex
	pauses map[string]pause // by route
}

// Expired reports whether the server has refused the token, so that this client sends it no more.
func (c *Client) Expired() bool { return c.expired.Load() }

type request struct {
	route     string   // the method and the path, with %s for each name. Each route is one kind of request
	names     []string // ids or user names
	form      url.Values
	plain     string // a body in place of the form
	anonymous bool
	scope     string // the permission to name if one is missing, when not ScopePlay
}

// post sends a form to a path with one id in it, and expects nothing but success.
func (c *Client) post(ctx context.Context, path, id string, form url.Values) error {
	return c.call(ctx, request{route: "POST " + path, names: []string{id}, form: form}, nil)
}

// call makes one request in its turn, and decodes the answer unless that is nil.
func (c *Client) call(ctx context.Context, r request, answer any) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return c.callNow(ctx, r, answer)
}

func (c *Client) callNow(ctx context.Context, r request, answer any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, &LinkError{"it took over " + requestTimeout.String()})
	defer cancel()
	body, err := c.open(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, MaxLineBytes))
	if err != nil {
		return c.broken(ctx, err, errCut)
	}
	if answer != nil && json.Unmarshal(data, answer) != nil {
		return &LinkError{"its answer cannot be read"}
	}
	return nil
}

// open sends a request, and returns the body of a successful answer.
func (c *Client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	method, path, _ := strings.Cut(r.route, " ")
	for _, name := range r.names {
		if err := checkName(name); err != nil {
			return nil, err
		}
		path = strings.Replace(path, "%s", name, 1)
	}
	if err := c.allowed(r); err != nil {
		return nil, err
	}
	body, kind := r.form.Encode(), "application/x-www-form-urlencoded"
	if r.plain != "" {
		body, kind = r.plain, "text/plain"
	}
	out, err := http.NewRequestWithContext(ctx, method, c.site.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, &RefusedError{Reason: c.hide(err.Error())}
	}
	out.Header.Set("User-Agent", "Lodestone")
	if body != "" {
		out.Header.Set("Content-Type", kind)
	}
	if !r.anonymous {
		out.Header.Set("Authorization", "Bearer "+c.Token())
	}
	response, err := c.site.HTTP.Do(out)
	if err != nil {
		return nil, c.broken(ctx, err, ErrUnreachable)
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		return nil, c.failure(r, response)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pauses, r.route)
	return response.Body, nil
}

func (c *Client) allowed(r request) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch until := c.pauses[r.route].until; {
	case c.Expired() && !r.anonymous:
		return ErrExpired
	case time.Now().Before(until):
		return &RateLimitError{until}
	}
	return nil
}

// broken describes a failed connection, in the plain words given if the network is at fault. The idle ones are dropped
// too, as they may have died with it.
func (c *Client) broken(ctx context.Context, err, plain error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	cause := context.Cause(ctx)
	switch {
	case cause != nil:
	case is[net.Error](err), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		cause = plain
	default: // such as a bad certificate, which its own words explain
		cause = &LinkError{c.hide(err.Error())}
	}
	if is[*LinkError](cause) || errors.Is(cause, plain) || errors.Is(cause, ErrSilent) {
		c.site.HTTP.CloseIdleConnections()
	}
	return cause
}

func (c *Client) failure(r request, response *http.Response) error {
	status := response.StatusCode
	data, _ := io.ReadAll(io.LimitReader(response.Body, MaxLineBytes))
	reason := cmp.Or(c.errorIn(data), strconv.Itoa(status)+" "+http.StatusText(status))
	switch {
	case status == http.StatusTooManyRequests:
		return c.pause(r.route, response.Header.Get("Retry-After"))
	case strings.Contains(strings.ToLower(reason), "missing scope"):
		return &ScopeError{cmp.Or(r.scope, ScopePlay)}
	case status == http.StatusUnauthorized && !r.anonymous:
		c.expired.Store(true)
		return ErrExpired
	case status/100 == 3:
		return &RefusedError{status, "it redirects, and the token is never sent on: check lichess.url in the machine file"}
	case status/100 == 4 && status != http.StatusRequestTimeout:
		return &RefusedError{status, reason}
	case status >= http.StatusBadGateway:
		return fmt.Errorf("%w (%s)", ErrUnreachable, reason)
	}
	return &LinkError{reason}
}

// errorIn returns the server's complaint, if the data is one. It is text, or for a bad form an object.
func (c *Client) errorIn(data []byte) string {
	var answer struct{ Error json.RawMessage }
	if json.Unmarshal(data, &answer) != nil {
		return ""
	}
	reason := string(answer.Error)
	_ = json.Unmarshal(answer.Error, &reason)
	return c.hide(reason)
}

func (c *Client) pause(route, retryAfter string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pauses[route]
	p.length = min(max(2*p.length, minPause), maxPause)
	wait := p.length
	if seconds, err := strconv.ParseUint(retryAfter, 10, 16); err == nil {
		wait = min(max(time.Duration(seconds)*time.Second, time.Second), maxPause)
	}
	p.until = time.Now().Add(wait)
	c.pauses[route] = p
	return &RateLimitError{p.until}
}
