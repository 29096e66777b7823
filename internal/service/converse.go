package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"lodestone/internal/board"
	"lodestone/internal/rules"
)

// peer is the service's end of one connection. Requests take effect in order; those that block are answered from
// goroutines of their own.
type peer struct {
	service *Service
	session *board.Session // nil before Hello
	game    *rules.Game
	pending sync.Map // of context.CancelFunc by ID

	writing sync.Mutex
	out     *json.Encoder
}

func (s *Service) converse(conn net.Conn) {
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
		if err := p.obey(ctx, r); err != nil {
			p.send(r.ID, Reply{}, err)
		}
	}
	if p.session != nil {
		s.depart()
		p.session.Leave()
	}
	select {
	case <-s.stopping:
		<-s.closed // so that the client can tell when the board is free
	default:
	}
}

func (p *peer) obey(ctx context.Context, r Request) error {
	switch {
	case r.Op == Halt:
		go func(session *board.Session) { p.write(session, r.ID, Reply{}, p.service.Owner.Halt()) }(p.session)
		return nil
	case p.session == nil:
		return p.greet(ctx, r)
	}
	switch r.Op {
	case HandMoves:
		p.session.SetHandMoves(r.On)
	case NewGame:
		p.session.NewGame()
	case Follow:
		return p.withGame(r, p.session.Follow)
	case Take:
		return p.withGame(r, p.session.Take)
	case Think, Expect:
		return p.guess(r)
	case Cancel:
		if cancel, ok := p.pending.Load(r.ID); ok {
			cancel.(context.CancelFunc)()
		}
	default:
		ctx, cancel := context.WithCancel(ctx)
		p.pending.Store(r.ID, cancel)
		go func() {
			defer cancel()
			defer p.pending.Delete(r.ID)
			reply, err := p.answer(ctx, r)
			p.send(r.ID, reply, err)
		}()
	}
	return nil
}

func (p *peer) greet(ctx context.Context, r Request) (err error) {
	if r.Op != Hello {
		return errors.New("the client did not say hello")
	}
	if r.Version != Version {
		return fmt.Errorf("the board service is of version %d and this program of version %d: run `lodestone stop` first",
			Version, r.Version)
	}
	if p.session, err = p.service.Owner.Join(cmp.Or(r.Planner, p.service.options.Planner)); err != nil {
		return err
	}
	p.service.arrive()
	p.send(r.ID, Reply{Identity: &p.service.identity}, nil)
	go func() {
		for {
			select {
			case <-p.session.Noticed():
				p.send(0, Reply{}, nil)
			case <-ctx.Done():
				return
			}
		}
	}()
	return nil
}

func (p *peer) withGame(r Request, use func(*rules.Game)) (err error) {
	game := p.game
	if r.Game != "" || game == nil {
		if game, err = rules.ParseGame(r.Game, game); err != nil {
			return err
		}
	}
	for _, text := range r.Moves {
		move, err := rules.ParseUCI(text)
		if err != nil {
			return err
		}
		if game, err = game.Play(move); err != nil {
			return err
		}
	}
	p.game = game
	use(game)
	return nil
}

func (p *peer) guess(r Request) error {
	position, err := rules.ParseFEN(r.FEN)
	if err != nil {
		return err
	}
	if r.Op == Think {
		p.session.Think(position)
		return nil
	}
	move, err := rules.ParseUCI(strings.Join(r.Moves, " "))
	if err == nil {
		p.session.Expect(position, move)
	}
	return err
}

func (p *peer) answer(ctx context.Context, r Request) (Reply, error) {
	switch r.Op {
	case Wait:
		return Reply{}, p.session.Wait(ctx)
	case Plan:
		plan, err := p.session.Plan(ctx, r.From, r.To)
		return Reply{Plan: &plan}, err
	case Status:
		return Reply{Status: new(p.service.Owner.SteadyStatus(ctx))}, nil
	case Resume:
		return Reply{}, p.session.Resume(ctx)
	case Assume:
		return Reply{}, p.service.Owner.Assume(r.To)
	}
	return Reply{}, fmt.Errorf("the board service knows no request %.20q", r.Op)
}

func (p *peer) send(id int, reply Reply, err error) { p.write(p.session, id, reply, err) }

// write sends the waiting notices too, so that they always come before the answer that they led up to. A failure is
// ignored: what a dead client had sent is still read and obeyed.
func (p *peer) write(session *board.Session, id int, reply Reply, err error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if reply.ID = id; session != nil {
		reply.Notices = session.Notices()
	}
	if err != nil {
		reply.Error = err.Error()
	}
	_ = p.out.Encode(reply)
}
