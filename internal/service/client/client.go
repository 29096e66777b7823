// Package client reaches a board: through the service if one runs, else by starting one for a real board, else in
// this process.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"
	"time"

	"lodestone/internal/action"
	"lodestone/internal/game"
	"lodestone/internal/service"
)

// ErrGone marks a connection that has ended.
var ErrGone = errors.New("the board service has ended")

const (
	answerTimeout = 10 * time.Second // for what a service does at once
	leaveTimeout  = 2 * time.Second  // within what GUIs allow after quit
)

// Client is a connection to a board, over which any action can be run. It is safe for concurrent use.
type Client struct {
	Identity *service.Identity

	conn   net.Conn
	own    *service.Service // if the board is in this process
	notice func(service.Notice)
	gone   chan struct{}

	writing sync.Mutex

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan service.Reply
}

func newClient(conn net.Conn, notice func(service.Notice)) *Client {
	if notice == nil {
		notice = func(service.Notice) {}
	}
	c := &Client{conn: conn, notice: notice, gone: make(chan struct{}), waiting: map[int]chan service.Reply{}}
	go c.read()
	return c
}

func (c *Client) read() {
	defer close(c.gone)
	defer c.hangUp()
	for in := json.NewDecoder(c.conn); ; {
		var reply service.Reply
		if in.Decode(&reply) != nil {
			return
		}
		c.mu.Lock()
		waiter := c.waiting[reply.ID]
		delete(c.waiting, reply.ID)
		c.mu.Unlock()
		for _, notice := range reply.Notices {
			c.notice(notice)
		}
		if waiter != nil {
			waiter <- reply
		} else if reply.ID == 0 && reply.Text != "" {
			c.notice(service.Notice{Text: reply.Text, Wrong: true})
		}
	}
}

// Call runs an action, and reads its reply unless that is nil. The actions' own Do and Ask are its typed forms.
func (c *Client) Call(ctx context.Context, name string, body, reply any) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	r := service.Request{Op: name, Body: text}
	if name == service.Hello {
		r.Version = service.Version
	}
	answer, err := c.exchange(ctx, r)
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(answer.Body, reply)
}

// Status returns the state of the board and its game.
func (c *Client) Status(ctx context.Context) (game.Status, error) {
	return action.Status.Ask(ctx, c, action.None{})
}

// post runs an action in its turn, and waits for no answer.
func post[Body any](c *Client, a action.Command[Body], body Body) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.send(service.Request{Op: a.Name, Body: text})
}

func (c *Client) send(r service.Request) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.conn.SetWriteDeadline(time.Now().Add(answerTimeout))
	if json.NewEncoder(c.conn).Encode(r) != nil {
		c.hangUp()
		return ErrGone
	}
	return nil
}

// exchange sends a request and waits for its answer.
func (c *Client) exchange(ctx context.Context, r service.Request) (reply service.Reply, err error) {
	answer := make(chan service.Reply, 1)
	c.mu.Lock()
	c.lastID++
	r.ID, c.waiting[c.lastID] = c.lastID, answer
	c.mu.Unlock()
	if err := c.send(r); err != nil {
		return reply, err
	}
	select {
	case <-ctx.Done():
		go func() { _ = c.send(service.Request{Op: service.Cancel, ID: r.ID}) }()
		return reply, context.Cause(ctx)
	case <-c.gone:
		if len(answer) == 0 {
			return reply, ErrGone
		}
		reply = <-answer
	case reply = <-answer:
	}
	if reply.Text != "" {
		return reply, &reply.Refusal
	}
	return reply, nil
}

// end sends Leave or Stop, and waits until the service has dealt with it.
func (c *Client) end(ctx context.Context, op string) error {
	defer context.AfterFunc(ctx, c.hangUp)()
	_ = c.send(service.Request{Op: op})
	<-c.gone
	return context.Cause(ctx)
}

func (c *Client) hangUp() { _ = c.conn.Close() }

// Gone is closed when the connection has ended.
func (c *Client) Gone() <-chan struct{} { return c.gone }

// Served reports whether the board is another process's.
func (c *Client) Served() bool { return c.own == nil }

// Close leaves the board. A service carries on with what it was asked.
func (c *Client) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	if c.own != nil {
		defer c.own.Close()
		_, _ = c.Status(ctx) // lets an instant simulator finish, and report
	}
	_ = c.end(ctx, service.Leave)
}
