package sketch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"lodestone/plugins/internal/link"
)

// Board is one controller, whose port the gantry and the sensor share. The port is open while either uses it, as
// opening it again would restart an Arduino.
type Board struct {
	mu      sync.Mutex
	current *connection
}

// connection is one opening of the port. Every line goes to every user.
type connection struct {
	link    *link.Link
	port    string
	booted  time.Time // until then, bytes could hold the controller in its boot loader
	alive   context.Context
	end     context.CancelCauseFunc
	closed  chan struct{}
	writing sync.Mutex

	polling sync.Mutex
	inCall  bool   // the gantry is talking, and a poll could delay its stop
	held    func() // a poll that waits for the end of the call

	mu    sync.Mutex
	users map[*user]bool
	last  string
}

// user is one side's hold on a connection.
type user struct {
	*connection
	board *Board
	hear  func(line string) // must not block
}

var errReopened = errors.New("the controller's port is being opened again")

// join opens the port unless it is open. With reopen it does so anyway, and the other user finds it lost.
func (b *Board) join(ctx context.Context, port string, dial link.Opener, reopen bool, hear func(string)) (*user, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c := b.current; c != nil && c.alive.Err() == nil && c.port != port {
		return nil, fmt.Errorf("backend.port and sensors.port differ (%s and %s); "+
			`for a sensor on a port of its own, set sensors.name = "lines"`, c.port, port)
	}
	if c := b.current; c != nil && (reopen || c.alive.Err() != nil) {
		c.close(errReopened)
		b.current = nil
	}
	u := &user{connection: b.current, board: b, hear: hear}
	if u.connection != nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.users[u] = true
		return u, nil
	}
	opened, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	u.connection = &connection{
		link: opened, port: port, booted: time.Now().Add(opened.BootTime),
		closed: make(chan struct{}), users: map[*user]bool{u: true},
	}
	u.alive, u.end = context.WithCancelCause(context.Background())
	b.current = u.connection
	go u.read()
	return u, nil
}

// leave closes the port after its last user.
func (u *user) leave() {
	u.board.mu.Lock()
	defer u.board.mu.Unlock()
	u.mu.Lock()
	delete(u.users, u)
	unused := len(u.users) == 0
	u.mu.Unlock()
	if unused {
		u.close(link.ErrLost)
	}
}

func (c *connection) close(cause error) {
	c.end(cause)
	<-c.closed
}

func (c *connection) read() {
	defer close(c.closed)
	defer c.link.Close()
	for {
		line, err := c.link.Read(c.alive, time.Now().Add(time.Hour))
		if errors.Is(err, link.ErrQuiet) {
			continue
		} else if err != nil {
			c.end(err)
			return
		}
		c.mu.Lock()
		c.last = line
		for u := range c.users {
			u.hear(line)
		}
		c.mu.Unlock()
	}
}

// holdPolls keeps the sensor from writing to the port, until the function that it returns is called.
func (c *connection) holdPolls() (release func()) {
	c.polling.Lock()
	defer c.polling.Unlock()
	c.inCall = true
	return func() {
		c.polling.Lock()
		defer c.polling.Unlock()
		if c.held != nil {
			c.held()
		}
		c.inCall, c.held = false, nil
	}
}

// poll writes a sensor's request, unless the gantry is in a call.
func (c *connection) poll(request string) (sent bool, err error) {
	c.polling.Lock()
	defer c.polling.Unlock()
	if c.inCall {
		return false, nil
	}
	return true, c.write(request)
}

// pollSoon writes a sensor's request now, or else before the gantry's next call, which may follow this one at once.
// A failure ends the connection.
func (c *connection) pollSoon(request string) (sent <-chan struct{}) {
	done := make(chan struct{})
	send := func() {
		_ = c.write(request)
		close(done)
	}
	c.polling.Lock()
	defer c.polling.Unlock()
	if c.inCall {
		c.held = send
	} else {
		send()
	}
	return done
}

func (c *connection) lastLine() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last
}

func (c *connection) write(text string) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.alive.Err() != nil {
		return context.Cause(c.alive)
	}
	err := c.link.Write(text)
	if err != nil {
		c.end(err)
	}
	return err
}
