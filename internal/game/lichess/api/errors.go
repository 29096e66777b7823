package api

import (
	"errors"
	"fmt"
	"time"
)

// The faults that only signing in mends.
var (
	ErrNoToken = errors.New("not signed in to Lichess")
	ErrExpired = errors.New("the Lichess token has expired or was revoked: sign in again")
	ErrBot     = errors.New("this is a BOT account, and Lichess lets only people play on a board")
)

// ErrSilent ends a stream that has stopped sending even its empty lines.
var ErrSilent = errors.New("the connection to Lichess fell silent")

// ErrUnreachable says that the network or the server is down. A request may or may not have taken effect.
var ErrUnreachable = errors.New("there is no connection to Lichess")

var errCut = errors.New("the connection to Lichess broke")

// ScopeError says that the token lacks a permission.
type ScopeError struct{ Scope string }

func (e *ScopeError) Error() string {
	return fmt.Sprintf("the Lichess token lacks the %s permission: sign in again, or make a token that has it", e.Scope)
}

// RefusedError says that a request had no effect, and that repeating it will not help.
type RefusedError struct {
	Status int // 0 if it was never sent
	Reason string
}

// refuse is for a request that is never sent.
func refuse(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

func (e *RefusedError) Error() string {
	if e.Status == 0 {
		return e.Reason
	}
	return "Lichess refused: " + e.Reason
}

// RateLimitError says that a request had no effect, and when it may be repeated.
type RateLimitError struct{ Until time.Time }

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("Lichess has had too many requests: wait %v", max(time.Until(e.Until).Round(time.Second), time.Second))
}

// LinkError says that no proper answer came. The request may or may not have taken effect.
type LinkError struct{ Reason string }

func (e *LinkError) Error() string { return "no proper answer from Lichess: " + e.Reason }

// UnplayableError says why the board cannot play a game.
type UnplayableError struct {
	Decline DeclineReason // what to tell a challenger
	Reason  string
}

func (e *UnplayableError) Error() string { return "the board cannot play this game: " + e.Reason }

// NeedsSignIn reports whether only another token can mend a fault.
func NeedsSignIn(err error) bool {
	return errors.Is(err, ErrNoToken) || errors.Is(err, ErrExpired) || errors.Is(err, ErrBot) || is[*ScopeError](err)
}

// IsFinal reports whether trying again with the same token is of no use.
func IsFinal(err error) bool {
	return NeedsSignIn(err) || is[*RefusedError](err) || is[*UnplayableError](err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
