package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"

	"lodestone/internal/action"
	"lodestone/internal/game/modes/gui"
	"lodestone/internal/game/modes/remote"
)

// peer is the service's end of one connection. A request that is answered runs in a goroutine of its own.
type peer struct {
	service *Service
	client  *action.Client // nil before Hello
	pending sync.Map       // of context.CancelFunc by ID

	writing sync.Mutex
	out     *json.Encoder
}

func (s *Service) serveConnection(conn net.Conn) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	p := &peer{service: s, out: json.NewEncoder(conn)}
	for in := json.NewDecoder(conn); ; {
		var r Request
		if in.Decode(&r) != nil || r.Op == Leave {
			break
		}
		if r.Op == Stop {
			s.stop()
			break
		}
		if err := p.dispatch(ctx, r); err != nil {
			p.answer(r.ID, nil, err)
		}
	}
	if p.client != nil {
		s.removeClient()
		p.client.Leave()
	}
	if s.stopping.Err() != nil {
		<-s.closed // so that the client can tell when the board is free
	}
}

func (p *peer) dispatch(ctx context.Context, r Request) error {
	a, known := action.Table[r.Op]
	run := func(ctx context.Context) (any, error) {
		return a.Run(action.Call{Context: ctx, Host: &p.service.Host, Client: p.client}, bytes.NewReader(r.Body))
	}
	switch {
	case p.client == nil:
		return p.greet(ctx, r)
	case r.Op == Cancel:
		if cancel, ok := p.pending.Load(r.ID); ok {
			cancel.(context.CancelFunc)()
		}
	case !known:
		return fmt.Errorf("the board service knows no request %.20q", r.Op)
	case r.ID == 0:
		_, err := run(ctx)
		return err
	default:
		ctx, cancel := context.WithCancel(ctx)
		p.pending.Store(r.ID, cancel)
		go func() {
			defer cancel()
			defer p.pending.Delete(r.ID)
			reply, err := run(ctx)
			p.answer(r.ID, reply, err)
		}()
	}
	return nil
}

func (p *peer) greet(ctx context.Context, r Request) error {
	if r.Op != Hello {
		return errors.New("the client did not say hello")
	}
	if r.Version != Version {
		return fmt.Errorf("the board service is of version %d and this program of version %d: run `lodestone stop` first",
			Version, r.Version)
	}
	var planner string
	if err := json.Unmarshal(r.Body, &planner); err != nil {
		return err
	}
	session, err := gui.Join(p.service.Games, cmp.Or(planner, p.service.options.Planner))
	if err != nil {
		return err
	}
	p.client = &action.Client{Client: session, Note: p.note}
	p.service.addClient()
	identity := p.service.identity
	if p.service.page != nil {
		identity.View = p.service.page()
	}
	p.answer(r.ID, identity, nil)
	go func() {
		for {
			select {
			case <-session.Told():
				p.answer(0, nil, nil)
			case <-ctx.Done():
				return
			}
		}
	}()
	return nil
}

// answer sends the waiting notices too, so that they always come before the answer that they led up to. A failure to
// write is ignored: what a dead client had sent is still read and carried out.
func (p *peer) answer(id int, body any, err error) {
	reply := Reply{ID: id}
	if body != nil {
		reply.Body, err = json.Marshal(body)
	}
	if err != nil {
		reply.Refusal = newRefusal(err, p.service.Voice.Error(WithLoginHint(err)))
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.client != nil {
		reply.Notices = p.takeNotices()
	}
	_ = p.out.Encode(reply)
}

func (p *peer) note(text string) {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.out.Encode(Reply{Notices: []Notice{{Kind: remote.OnlineNews, Text: text}}})
}

// takeNotices takes the client's events, and puts them in words.
func (p *peer) takeNotices() (notices []Notice) {
	for _, e := range p.client.Events() {
		text, wrong := p.service.Voice.Event(e)
		if text != "" {
			notices = append(notices, Notice{Kind: e.Kind, Text: text, Wrong: wrong, Score: e.Result.Score})
		}
	}
	return notices
}
