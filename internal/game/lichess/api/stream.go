package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"lodestone/internal/sys/textfile"
)

// How long a stream may send nothing, not even a keep-alive.
const (
	playSilence      = 15 * time.Second  // a game's and the events' come every 7 s
	seekSilence      = 30 * time.Second  // every 10 s
	challengeSilence = 110 * time.Second // every 50 s
	watchSilence     = 5 * time.Minute   // none is promised
)

// ErrClosed says that the server ended a stream.
var ErrClosed = errors.New("the connection was closed by Lichess")

var errBadLine = &LinkError{"a line cannot be read"}

type stream struct {
	request
	silence time.Duration
	lenient bool   // a line that is too long or unreadable is skipped, and does not end the stream
	opened  func() // may be nil
}

// timedReader puts a deadline off at any byte, because a broadcast's keep-alive is a space with no line end.
type timedReader struct {
	source   io.Reader
	deadline *time.Timer
	silence  time.Duration
}

func (r timedReader) Read(into []byte) (int, error) {
	r.deadline.Reset(r.silence)
	return r.source.Read(into)
}

// readLines hands over each line, empty ones included, until the stream or the handler fails. It never returns nil.
func (c *Client) readLines(ctx context.Context, s stream, handle func(line string) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(playSilence, func() { cancel(ErrSilent) })
	defer deadline.Stop()
	body, err := c.open(ctx, s.request)
	if err != nil {
		return err
	}
	defer body.Close()
	if s.opened != nil {
		s.opened()
	}
	for lines := textfile.NewLines(timedReader{body, deadline, s.silence}, MaxLineBytes); ; {
		line, err := lines.Next()
		switch {
		case ctx.Err() == nil && errors.Is(err, io.EOF):
			return ErrClosed
		case s.lenient && errors.Is(err, textfile.ErrTooLong):
			continue
		case err != nil:
			return c.broken(ctx, err, errCut)
		}
		if err := handle(line); err != nil && (!s.lenient || !errors.Is(err, errBadLine)) {
			return err
		}
	}
}

// readJSON hands over each object with its type. An error object in place of an event ends the stream.
func (c *Client) readJSON(ctx context.Context, s stream, handle func(kind string, line []byte) error) error {
	return c.readLines(ctx, s, func(line string) error {
		if line == "" {
			return nil
		}
		var head struct{ Type, Error any }
		if err := decode([]byte(line), &head); err != nil {
			return err
		}
		if head.Type == nil && head.Error != nil {
			return &LinkError{c.errorIn([]byte(line))}
		}
		kind, _ := head.Type.(string)
		return handle(kind, []byte(line))
	})
}

func decode(line []byte, into any) error {
	if json.Unmarshal(line, into) != nil {
		return errBadLine
	}
	return nil
}
