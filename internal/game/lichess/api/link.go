package api

import (
	"context"
	"errors"
	"sync"
	"time"

	"lodestone/internal/sys/sleep"
)

// LinkState says how a stream stands.
type LinkState int

// The states of a link. The last three are final.
const (
	Connecting   LinkState = iota // for the first time
	Connected                     // what is shown is current
	Reconnecting                  // after a cut, silence or a bad line
	RateLimited                   // waiting out a 429
	SignedOut                     // the token is of no use
	Failed                        // refused for good
	Closed                        // ended in order
)

// Link is the state of a stream, with its cause.
type Link struct {
	State LinkState
	Err   error // why it is not connected
}

// Ended reports whether the stream will not be opened again.
func (l Link) Ended() bool { return l.State >= SignedOut }

// ErrFinished is returned by a stream's handler when there is nothing more to hear.
var ErrFinished = errors.New("the stream is finished")

var errReopen = errors.New("the stream is being reopened")

// maxUnreachableWait is short, since an attempt that does not reach Lichess counts against none of its limits.
const maxUnreachableWait = 4 * time.Second

// Redialer keeps a stream open. The first retry is at once, and the waits then double. They start afresh only when a
// connection has lasted or has made Progress, so two programs that close each other's stream slow down.
type Redialer struct {
	MinWait, MaxWait time.Duration
	Report           func(Link) // told of every state but Connected, which only the stream's handler can know

	mu     sync.Mutex
	wait   time.Duration
	cancel context.CancelCauseFunc
}

// Run calls connect until it fails for good, returns ErrFinished, or the context ends.
func (r *Redialer) Run(ctx context.Context, connect func(context.Context) error) {
	for {
		err := r.attempt(ctx, connect)
		switch {
		case ctx.Err() != nil, errors.Is(err, ErrFinished):
			r.Report(Link{State: Closed})
			return
		case NeedsSignIn(err):
			r.Report(Link{State: SignedOut, Err: err})
			return
		case IsFinal(err):
			r.Report(Link{State: Failed, Err: err})
			return
		case errors.Is(err, errReopen):
			continue
		}
		state, wait := Reconnecting, r.nextWait(err)
		if limit, ok := errors.AsType[*RateLimitError](err); ok {
			state, wait = RateLimited, time.Until(limit.Until)
		}
		r.Report(Link{state, err})
		_ = sleep.For(ctx, wait)
	}
}

func (r *Redialer) attempt(ctx context.Context, connect func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	r.mu.Lock()
	r.cancel = cancel
	r.mu.Unlock()
	defer time.AfterFunc(2*r.MaxWait, r.Progress).Stop()
	return connect(ctx)
}

func (r *Redialer) nextWait(cause error) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	wait := r.wait
	if errors.Is(cause, ErrUnreachable) {
		wait = min(wait, maxUnreachableWait)
	}
	r.wait = min(max(2*wait, r.MinWait), r.MaxWait)
	return wait
}

// Progress says that the connection has been of use, so that the next retry is at once.
func (r *Redialer) Progress() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wait = 0
}

// Reopen replaces the open connection, if there is one.
func (r *Redialer) Reopen() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cancel != nil {
		r.cancel(errReopen)
	}
}
