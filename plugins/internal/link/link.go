// Package link carries lines to and from a controller, over a serial port or TCP. No call on it can hang.
package link

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"go.bug.st/serial"
)

const (
	longestLine  = 1024 // bytes
	backlogLines = 1024
	writeLimit   = 2 * time.Second // a write never exceeds the controller's buffer, so only a dead link makes it wait
)

// overlong is read in place of a line that is too long, as any part of that could pass for a reply or a reading.
const overlong = "(a line of over 1024 bytes)"

var (
	// ErrQuiet means that no line came in the time allowed.
	ErrQuiet = errors.New("the controller does not answer")
	// ErrLost means that the port has closed or failed.
	ErrLost = errors.New("the connection to the controller was lost")
)

// Link is an open port. It is for one goroutine, and runs one more that reads until Close.
type Link struct {
	// BootTime is how long to keep quiet after opening. A board that restarts when its port opens is deaf for a while,
	// and bytes can hold it in its boot loader.
	BootTime time.Duration

	port    io.ReadWriteCloser
	lines   chan string
	closed  chan struct{}
	readErr error // set before lines is closed
	last    string
	unended atomic.Value // the string that has come since the last line end
}

func start(port io.ReadWriteCloser, bootTime time.Duration) *Link {
	l := &Link{BootTime: bootTime, port: port, lines: make(chan string, backlogLines), closed: make(chan struct{})}
	go l.read()
	return l
}

func (l *Link) read() {
	defer close(l.lines)
	reader, line := bufio.NewReader(l.port), make([]byte, 0, longestLine+1)
	for l.readErr == nil {
		if reader.Buffered() == 0 {
			l.unended.Store(string(line))
		}
		switch b, err := reader.ReadByte(); {
		case err != nil:
			l.readErr = err // half a line is dropped: "ok" may be the start of anything
		case b == '\n' || b == '\r':
			if len(line) <= longestLine {
				l.deliver(strings.TrimSpace(string(line)))
			}
			line = line[:0]
		case len(line) <= longestLine:
			if line = append(line, b); len(line) > longestLine {
				l.deliver(overlong)
			}
		}
	}
}

func (l *Link) deliver(line string) {
	if line == "" {
		return
	}
	select {
	case l.lines <- line:
	case <-l.closed:
		l.readErr = io.ErrClosedPipe
	}
}

// Read returns the next line that is not empty. It fails with ErrQuiet at the deadline, with ErrLost, or with the
// context's cause. A deadline that has passed wins over a waiting line, so that chatter cannot put it off.
func (l *Link) Read(ctx context.Context, deadline time.Time) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	wait := time.Until(deadline)
	if wait <= 0 {
		return "", ErrQuiet
	}
	select {
	case line, ok := <-l.lines:
		if !ok {
			return "", lost(l.readErr)
		}
		l.last = line
		return line, nil
	case <-time.After(wait):
		return "", ErrQuiet
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// Backlog returns the lines that have arrived and not been read, without waiting.
func (l *Link) Backlog() []string {
	lines := make([]string, len(l.lines))
	for i := range lines {
		lines[i] = <-l.lines
	}
	return lines
}

// Unended returns what has come since the last line end. At the wrong baud rate, that may be all that ever comes.
func (l *Link) Unended() string {
	text, _ := l.unended.Load().(string)
	return strings.TrimSpace(text)
}

// Unanswered explains why a port that has just been opened gave no reply that the named firmware would give.
func (l *Link) Unanswered(firmware string) error {
	if l.last == "" {
		return fmt.Errorf("%w; check backend.port and backend.baud, and that the controller is powered and runs %s",
			ErrQuiet, firmware)
	}
	return fmt.Errorf("the controller said %.60q, and does not answer as %s does; check backend.name and backend.baud",
		l.last, firmware)
}

// Write sends text as it is.
func (l *Link) Write(text string) error {
	if text == "" {
		return nil
	}
	err := bounded(func() error {
		_, err := io.WriteString(l.port, text)
		return err
	})
	if err != nil {
		return lost(err)
	}
	return nil
}

// SetBaud changes the rate of a serial port without opening it again, which would restart an Arduino. It reports
// whether the port has such a rate.
func (l *Link) SetBaud(baud int) bool {
	port, ok := l.port.(interface{ SetMode(*serial.Mode) error })
	return ok && port.SetMode(&serial.Mode{BaudRate: baud}) == nil
}

// Close closes the port. Call it once.
func (l *Link) Close() {
	close(l.closed)
	_ = bounded(l.port.Close)
}

// bounded gives up on a call that hangs. A serial port has no write deadline, and closing one waits for its unsent bytes.
func bounded(call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-time.After(writeLimit):
		return errors.New("it takes no more bytes")
	}
}

func lost(cause error) error {
	return fmt.Errorf("%w (%w); check its cable and power", ErrLost, cause)
}
