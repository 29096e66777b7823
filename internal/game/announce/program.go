package announce

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	slowTime   = 5 * time.Second // that the owner's program may take over a line before it is reported
	endingTime = time.Second     // that a program has to end by itself, once its input has
)

// addProgram starts the owner's program, which gets a line of JSON for each announcement.
func (a *Announcer) addProgram() {
	if a.Settings.Program == nil {
		return
	}
	input, feed, err := os.Pipe()
	var l *listener
	l = a.add("announce.program", "", func(_ context.Context, said Announcement) error {
		defer time.AfterFunc(slowTime, func() { a.note(l, errors.New("it does not read its input")) }).Stop()
		return json.NewEncoder(feed).Encode(said)
	})
	ctx, kill := context.WithCancel(context.Background())
	ended := make(chan struct{})
	var closing atomic.Bool
	go func() {
		defer close(ended)
		defer input.Close() // only once the cause is noted, which says more than a broken pipe
		var complaint string
		if err == nil {
			complaint, err = run(ctx, a.Settings.Program, input)
		}
		if !closing.Load() {
			a.mu.Lock()
			l.ended = explain(cmp.Or(err, errors.New("it has ended")), complaint)
			a.mu.Unlock()
			a.note(l, nil)
		}
	}()
	a.closeProgram = sync.OnceFunc(func() {
		closing.Store(true)
		defer time.AfterFunc(endingTime, kill).Stop()
		_ = feed.Close()
		<-ended
	})
}
