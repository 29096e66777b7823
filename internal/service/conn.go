package service

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"
	"time"

	"lodestone/internal/rules"
)

// ErrGone marks a connection that has ended.
var ErrGone = errors.New("the board service has ended")

// patience is how long a service may take over what it does at once.
const patience = 10 * time.Second

// Conn is a client's end of a connection. It is safe for concurrent use.
type Conn struct {
	conn net.Conn
	gone chan struct{}

	writing sync.Mutex
	game    *rules.Game // the last one sent

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan Reply
	notice  func(string)
}

func newConn(conn net.Conn) *Conn {
	c := &Conn{conn: conn, gone: make(chan struct{}), waiting: map[int]chan Reply{}, notice: func(string) {}}
	go c.read()
	return c
}

func (c *Conn) read() {
	defer close(c.gone)
	defer c.conn.Close()
	for in := json.NewDecoder(c.conn); ; {
		var reply Reply
		if in.Decode(&reply) != nil {
			return
		}
		c.mu.Lock()
		notice, waiter := c.notice, c.waiting[reply.ID]
		delete(c.waiting, reply.ID)
		c.mu.Unlock()
		for _, text := range reply.Notices {
			notice(text)
		}
		if waiter != nil {
			waiter <- reply
		} else if reply.ID == 0 && reply.Error != "" {
			notice("error: " + reply.Error)
		}
	}
}

// Greet joins the board. From then on each notice is handed to a function, which must not block.
func (c *Conn) Greet(ctx context.Context, planner string, notice func(string)) (*Identity, error) {
	c.mu.Lock()
	c.notice = notice
	c.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the board service does not answer"))
	defer cancel()
	reply, err := c.Call(ctx, Request{Op: Hello, Version: Version, Planner: planner})
	if err == nil && reply.Identity == nil {
		err = errors.New("the board service is of another version: run `lodestone stop` first")
	}
	return reply.Identity, err
}

// Post sends a request that has no answer.
func (c *Conn) Post(r Request) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.write(r)
}

// PostGame sends a game with Follow or Take. Only the new moves travel, so a long game costs no more than a short one.
func (c *Conn) PostGame(op Op, game *rules.Game) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	r := Request{Op: op}
	if c.game != nil && game.Extends(c.game) {
		for _, step := range game.Since(c.game.Ply()) {
			r.Moves = append(r.Moves, step.Last().String())
		}
	} else {
		r.Game = game.String()
	}
	c.game = game
	return c.write(r)
}

func (c *Conn) write(r Request) error {
	_ = c.conn.SetWriteDeadline(time.Now().Add(patience))
	if json.NewEncoder(c.conn).Encode(r) != nil {
		c.Close()
		return ErrGone
	}
	return nil
}

// Call sends a request and waits for its answer.
func (c *Conn) Call(ctx context.Context, r Request) (Reply, error) {
	answer := make(chan Reply, 1)
	c.mu.Lock()
	c.lastID++
	r.ID, c.waiting[c.lastID] = c.lastID, answer
	c.mu.Unlock()
	if err := c.Post(r); err != nil {
		return Reply{}, err
	}
	var reply Reply
	select {
	case <-ctx.Done():
		go func() { _ = c.Post(Request{Op: Cancel, ID: r.ID}) }()
		return Reply{}, context.Cause(ctx)
	case <-c.gone:
		if len(answer) == 0 {
			return Reply{}, ErrGone
		}
		reply = <-answer
	case reply = <-answer:
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

// End sends Leave or Stop, and waits until the service has dealt with it.
func (c *Conn) End(ctx context.Context, op Op) error {
	defer context.AfterFunc(ctx, c.Close)()
	_ = c.Post(Request{Op: op})
	<-c.gone
	return context.Cause(ctx)
}

// Gone is closed when the connection has ended.
func (c *Conn) Gone() <-chan struct{} { return c.gone }

// Close ends the connection at once.
func (c *Conn) Close() { _ = c.conn.Close() }
